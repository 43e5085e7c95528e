
hook: quirks: bridge: {
	name:        "hermes"
	serverTool:  "mcp__{server}__{tool}"
	underscores: true
	input: {
		tool_response:          "extra.result"
		tool_use_id:            "extra.tool_call_id"
		prompt:                 "extra.user_message"
		last_assistant_message: "extra.assistant_response"
	}
	tools: [
		{name: "terminal", as: "Bash", arguments: {cwd: "workdir", run_in_background: "background"}},
		{name: "read_file", as: "Read", arguments: file_path: "path"},
		{name: "write_file", as: "Write", arguments: file_path: "path"},
		{name: "patch", when: mode: "patch", split: "patch", from: "patch"},
		{name: "patch", as: "Edit", arguments: file_path: "path"},
		{name: "search_files", as: "Glob", when: target: "files"},
		{name: "search_files", as: "Grep", arguments: glob: "file_glob"},
		{name: "web_extract", as: "WebFetch", split: "list", from: "urls", arguments: url: "urls"},
	]
	answers: [{
		events: ["PreToolUse"]
		block: {action: "block", message: "{text}"}
		rewrite: {action: "modify", args: "{input}"}
	}, {
		events: ["UserPromptSubmit"]
		context: context: "{text}"
	}]
}
