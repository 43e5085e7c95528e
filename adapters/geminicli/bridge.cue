
// Its decision "ask" is not used, since it would turn a policy's denial into a question.
hook: quirks: bridge: {
	name: "gemini-cli"
	input: {
		tool_response:          "tool_response.llmContent"
		last_assistant_message: "prompt_response"
		mcp_server:             "mcp_context.server_name"
		mcp_tool:               "mcp_context.tool_name"
	}
	pathPrefixes: ["@"]
	tools: [
		{name: "run_shell_command", as: "Bash", arguments: {cwd: "dir_path", run_in_background: "is_background"}},
		{name: "read_many_files", as: "Read", split: "list", from: "include", arguments: file_path: "include"},
		{name: "replace", as: "Edit", arguments: replace_all: "allow_multiple"},
		{name: "grep_search", as: "Grep", arguments: {path: "dir_path", glob: "include_pattern"}},
		{name: "glob", as: "Glob", arguments: path: "dir_path"},
		{name: "list_directory", as: "LS", arguments: path: "dir_path"},
		{name: "web_fetch", as: "WebFetch", split: "urls", from: "prompt"},
		{name: "activate_skill", as: "Skill", arguments: skill: "name"},
		{name: "invoke_agent", as: "Agent", arguments: subagent_type: "agent_name"},
	]
	answers: [{
		events: ["PreToolUse"]
		rewrite: hookSpecificOutput: {hookEventName: "BeforeTool", tool_input: "{input}"}
	}, {
		events: ["PreToolUse", "UserPromptSubmit", "Stop"]
		block: {decision: "deny", reason: "{text}"}
	}, {
		// A decision would hide the tool's result.
		events: ["PostToolUse"]
		block: hookSpecificOutput: additionalContext: "{text}"
	}, {
		events: ["PreToolUse", "PostToolUse", "UserPromptSubmit"]
		halt: {continue: false, stopReason: "{text}"}
	}, {
		events: ["PostToolUse", "UserPromptSubmit", "SessionStart"]
		context: hookSpecificOutput: additionalContext: "{text}"
	}, {
		notice: systemMessage: "{text}"
	}]
}
