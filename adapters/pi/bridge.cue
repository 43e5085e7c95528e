
// The input comes from the generated extension, which also reads the answers.
hook: quirks: bridge: {
	name: "pi"
	pathPrefixes: ["@", "file://"]
	tools: [
		{name: "read", as: "Read", arguments: file_path: "path"},
		{name: "write", as: "Write", arguments: file_path: "path"},
		{
			name:  "edit"
			as:    "Edit"
			split: "list"
			from:  "edits"
			arguments: {file_path: "path", old_string: "oldText", new_string: "newText"}
		},
	]
	answers: [{
		events: ["PreToolUse"]
		rewrite: hookSpecificOutput: updatedInput: "{input}"
	}, {
		events: ["PreToolUse", "PostToolUse", "UserPromptSubmit", "Stop"]
		block: {decision: "block", reason: "{text}"}
		halt: {continue: false, stopReason: "{text}"}
	}, {
		context: hookSpecificOutput: additionalContext: "{text}"
		notice: systemMessage:                          "{text}"
	}]
}
