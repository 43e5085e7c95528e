
hook: {
	project: ".qwen/settings.json"
	user:    "~/.qwen/settings.json"
	key:     "hooks"
	events: [
		"PreToolUse", "PostToolUse", "UserPromptSubmit", "Stop", "SessionStart", "SessionEnd",
		"PostToolUseFailure", "PostToolBatch", "Notification", "UserPromptExpansion", "StopFailure", "SubagentStart",
		"SubagentStop", "PreCompact", "PostCompact", "PermissionRequest", "PermissionDenied", "InstructionsLoaded",
		"MessageDisplay", "SessionDelete", "TodoCreated", "TodoCompleted",
	]
	tools:      _tools
	toolMatch:  "substring"
	eventMatch: "pattern"
	fixed: type: "command"
	fields: {name: "text", description: "text", statusMessage: "text", async: "boolean"}
	// From 1000 up, a timeout would be taken for milliseconds.
	maxTimeout:     999
	setsProjectDir: true
	addsContext:    true
	quirks: windowsShell: "cmd"
}
