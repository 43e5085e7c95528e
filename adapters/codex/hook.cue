
hook: {
	project: ".codex/hooks.json"
	user:    "~/.codex/hooks.json"
	key:     "hooks"
	alsoReads: [".codex/config.toml", "~/.codex/config.toml"]
	step:     "start codex and approve each new or changed hook; until then it is skipped silently"
	userStep: "start codex and approve each new or changed hook; until then it is skipped silently"
	events: [
		"PreToolUse", "PostToolUse", "UserPromptSubmit", "Stop", "SessionStart", "SessionEnd",
		"PermissionRequest", "PreCompact", "PostCompact", "SubagentStart", "SubagentStop", "Interrupt",
	]
	tools: ["Bash", "Edit", "Write", {MultiEdit: "Edit", Edit: "apply_patch"}]
	eventMatch: "pattern"
	fixed: type:           "command"
	fields: statusMessage: "text"
	addsContext: true
	quirks: {
		onlyKeys: ["hooks", "description"]
		positional:     true
		windowsShell:   "cmd"
		windowsKey:     "commandWindows"
		defaultTimeout: 600
	}
}
