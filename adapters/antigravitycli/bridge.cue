
// A hook with nothing to say prints nothing, since {} denies a call.
hook: quirks: bridge: {
	name:       "antigravity-cli"
	serverTool: "mcp_{server}_{tool}"
	input: {
		session_id:       "conversationId"
		transcript_path:  "transcriptPath"
		cwd:              "workspacePaths.0"
		tool_name:        "toolCall.name"
		tool_input:       "toolCall.args"
		mcp_server:       "toolCall.args.ServerName"
		mcp_tool:         "toolCall.args.ToolName"
		stop_hook_active: "executionNum"
	}
	tools: [
		{name: "run_command", as: "Bash", arguments: {command: "CommandLine", cwd: "Cwd"}},
		{name: "view_file", as: "Read", arguments: file_path: "AbsolutePath"},
		{name: "write_to_file", as: "Write", arguments: {file_path: "TargetFile", content: "CodeContent"}},
		{name: "replace_file_content", as: "Edit", arguments: _edit},
		{name: "multi_replace_file_content", as: "Edit", split: "list", from: "ReplacementChunks", arguments: _edit},
		{name: "grep_search", as: "Grep", arguments: {pattern: "Query", path: "SearchPath"}},
		{name: "find_by_name", as: "Glob", arguments: {pattern: "Pattern", path: "SearchDirectory"}},
		{name: "list_dir", as: "LS", arguments: path: "DirectoryPath"},
		{name: "read_url_content", as: "WebFetch", arguments: url: "Url"},
		{name: "call_mcp_tool", split: "server", from: "Arguments"},
	]
	answers: [{
		events: ["PreToolUse"]
		block: {decision: "deny", reason: "{text}"}
		// After "allow" it still asks as it would without the hook.
		rewrite: {decision: "allow", overwrite: "{input}"}
	}, {
		events: ["Stop"]
		block: {decision: "continue", reason: "{text}"}
	}, {
		events: ["SessionStart"]
		context: injectSteps: [{ephemeralMessage: "{text}"}]
	}]
}

_edit: {
	file_path:   "TargetFile"
	old_string:  "TargetContent"
	new_string:  "ReplacementContent"
	replace_all: "AllowMultiple"
}
