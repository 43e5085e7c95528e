#!/bin/sh
# Exit code 2 refuses the call, and hands what is on stderr back to the agent.
if grep -q 'deploy[^"]*--production'; then
	echo "Production is deployed by the pipeline of the team $1, not by an agent." >&2
	exit 2
fi
