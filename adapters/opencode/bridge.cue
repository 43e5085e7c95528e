
// The input comes from the generated plugin, which also reads the answers.
hook: quirks: bridge: {
	name: "opencode"
	tools: [
		{name: "bash", as: "Bash", arguments: cwd: "workdir"},
		{name: "read", as: "Read", arguments: file_path: "filePath"},
		{name: "write", as: "Write", arguments: file_path: "filePath"},
		{name: "edit", as: "Edit", arguments: _edit},
		{name: "multiedit", as: "Edit", split: "list", from: "edits", arguments: _edit},
		{name: "apply_patch", split: "patch", from: "patchText"},
		{name: "grep", as: "Grep", arguments: glob: "include"},
		{name: "skill", as: "Skill", arguments: skill: "name"},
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

_edit: {file_path: "filePath", old_string: "oldString", new_string: "newString", replace_all: "replaceAll"}
