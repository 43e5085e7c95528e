
hook: quirks: bridge: {
	name: "cursor"
	input: [
		"session_id", "cwd",
		{session_id: "conversation_id", cwd: "workspace_roots.0"},
		{tool_response: "tool_output", error: "error_message", stop_hook_active: "loop_count", agent_type: "subagent_type"},
	]
	tools: [
		{name: "Shell", as: "Bash", arguments: cwd: "working_directory"},
		{name: "Read", as: "Read", arguments: file_path: "path"},
		{name: "Write", as: "Edit", when: new_string: "*", arguments: file_path: "path"},
		{name: "Write", as: "Write", arguments: {file_path: "path", content: "contents"}},
		{name: "Delete", as: "Write", arguments: file_path: "path"},
		{name: "Grep", as: "Grep", arguments: path: "file_path"},
		{name: "Task", as: "Agent"},
	]
	answers: [{
		// It needs a permission in every answer here. After "allow" it still asks as it would without the hook.
		events: ["PreToolUse", "SubagentStart"]
		pass: permission: "allow"
	}, {
		events: ["PreToolUse"]
		block: {permission: "deny", user_message: "{text}", agent_message: "{text}"}
		rewrite: {permission: "allow", updated_input: "{input}"}
	}, {
		events: ["PostToolUse", "PostToolUseFailure"]
		block: additional_context: "{text}"
	}, {
		events: ["PostToolUse", "PostToolUseFailure", "SessionStart"]
		context: additional_context: "{text}"
	}, {
		events: ["UserPromptSubmit"]
		pass: continue: true
		block: {continue: false, user_message: "{text}"}
		halt: {continue: false, user_message: "{text}"}
	}, {
		events: ["Stop", "SubagentStop"]
		block: followup_message: "{text}"
	}, {
		events: ["PreCompact"]
		notice: user_message: "{text}"
	}]
}
