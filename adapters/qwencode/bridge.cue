
hook: quirks: bridge: {
	name: "qwen-code"
	input: tool_response: "tool_response.llmContent"
	words: {acceptEdits: "auto_edit", bypassPermissions: "yolo"}
	tools: [
		{name: "run_shell_command", as: "Bash", arguments: {cwd: "directory", run_in_background: "is_background"}},
		{name: "monitor", as: "Bash", arguments: cwd: "directory"},
		{name: "zoom_image", as: "Read"},
		{name: "notebook_edit", as: "NotebookEdit"},
	]
	answers: [{
		events: ["PreToolUse"]
		block: hookSpecificOutput: {hookEventName: "{event}", permissionDecision: "deny", permissionDecisionReason: "{text}"}
		ask: hookSpecificOutput: {hookEventName: "{event}", permissionDecision: "ask", permissionDecisionReason: "{text}"}
	}, {
		events: ["PermissionRequest"]
		block: hookSpecificOutput: {hookEventName: "{event}", decision: {behavior: "deny", message: "{text}"}}
		allow: hookSpecificOutput: {hookEventName: "{event}", decision: behavior: "allow"}
	}, {
		// It ignores a decision here.
		events: ["PostToolUse", "PostToolUseFailure"]
		block: hookSpecificOutput: {hookEventName: "{event}", additionalContext: "{text}"}
	}, {
		events: ["UserPromptSubmit", "UserPromptExpansion", "PostToolBatch", "Stop", "SubagentStop"]
		block: {decision: "block", reason: "{text}"}
	}, {
		events: ["UserPromptSubmit", "UserPromptExpansion"]
		halt: {continue: false, stopReason: "{text}"}
	}, {
		events: [
			"PostToolUse", "PostToolUseFailure", "PostToolBatch", "UserPromptSubmit", "UserPromptExpansion",
			"SessionStart", "SubagentStart",
		]
		context: hookSpecificOutput: {hookEventName: "{event}", additionalContext: "{text}"}
	}, {
		// On other events the text reaches only its debug log.
		events: ["Stop"]
		notice: systemMessage: "{text}"
	}]
}
