
hook: {
	project: ".claude/settings.json"
	local:   ".claude/settings.local.json"
	user:    "~/.claude/settings.json"
	key:     "hooks"
	events: [
		"PreToolUse", "PostToolUse", "UserPromptSubmit", "Stop", "SessionStart", "SessionEnd",
		"PostToolUseFailure", "PostToolBatch", "Notification", "UserPromptExpansion", "StopFailure", "SubagentStart",
		"SubagentStop", "PreCompact", "PostCompact", "PreModelSwitch", "PostModelSwitch", "PermissionRequest",
		"PermissionDenied", "Setup", "TeammateIdle", "TaskCreated", "TaskCompleted", "Elicitation", "ElicitationResult",
		"ConfigChange", "WorktreeCreate", "WorktreeRemove", "InstructionsLoaded", "CwdChanged", "FileChanged",
		"DirectoryAdded", "MessageDisplay",
	]
	eventMatch: "pattern"
	fixed: type: "command"
	setsProjectDir: true
	addsContext:    true
	reading: quirks: once: true
	// On Windows it uses PowerShell where Git Bash is missing.
	quirks: {windowsShell: "powershell", defaultTimeout: 600, variable: "CLAUDECODE"}
}
