
// An answer with a key that the event does not support is dropped whole, and the call runs.
hook: quirks: bridge: {
	name:        "codex"
	underscores: true
	tools: [
		{name: "Bash", as: "Bash", split: "shell", from: "command"},
		{name: "apply_patch", split: "patch", from: "command"},
		{name: "view_image", as: "Read", arguments: file_path: "path"},
		{name: "spawn_agent", as: "Agent", arguments: {subagent_type: "agent_type", prompt: "message"}},
	]
	answers: [{
		events: ["PreToolUse"]
		block: hookSpecificOutput: {hookEventName: "{event}", permissionDecision: "deny", permissionDecisionReason: "{text}"}
		// It takes updatedInput only beside "allow", which lifts neither its rules nor its sandbox.
		rewrite: hookSpecificOutput: {hookEventName: "{event}", permissionDecision: "allow", updatedInput: "{input}"}
	}, {
		events: ["PermissionRequest"]
		block: hookSpecificOutput: {hookEventName: "{event}", decision: {behavior: "deny", message: "{text}"}}
		allow: hookSpecificOutput: {hookEventName: "{event}", decision: behavior: "allow"}
	}, {
		// A decision would take the place of the tool's result.
		events: ["PostToolUse"]
		block: hookSpecificOutput: {hookEventName: "{event}", additionalContext: "{text}"}
	}, {
		events: ["UserPromptSubmit", "Stop", "SubagentStop"]
		block: {decision: "block", reason: "{text}"}
	}, {
		events: ["UserPromptSubmit"]
		halt: {continue: false, stopReason: "{text}"}
	}, {
		events: ["PreToolUse", "PostToolUse", "UserPromptSubmit", "SessionStart", "SubagentStart"]
		context: hookSpecificOutput: {hookEventName: "{event}", additionalContext: "{text}"}
	}, {
		notice: systemMessage: "{text}"
	}]
}
