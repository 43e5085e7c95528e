#!/bin/sh
# Exit code 2 refuses the call, and hands what is on stderr back to the agent.
file=$(jq -r .tool_input.file_path) || exit 2
if grep -qs '^// Code generated .* DO NOT EDIT' "$file"; then
	echo "$file is generated. Change its source instead." >&2
	exit 2
fi
