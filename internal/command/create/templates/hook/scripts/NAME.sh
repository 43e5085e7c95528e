#!/bin/sh
# The tool call arrives as JSON on stdin. Exit code 2 refuses it, and the agent is shown stderr.
if grep -q 'git push --force'; then
	echo "Do not push with force." >&2
	exit 2
fi
