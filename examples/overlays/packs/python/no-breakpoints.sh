#!/bin/sh
# Exit code 2 hands what is on stderr back to the agent.
if git grep -n --untracked 'breakpoint()' -- ':/*.py' >&2; then
	echo "Take these breakpoints out before you finish." >&2
	exit 2
fi
