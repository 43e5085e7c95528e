
hook: {
	project: ".agents/hooks.json"
	user:    "~/.gemini/config/hooks.json"
	events: ["PreToolUse", "PostToolUse", "Stop", "SessionStart", "PreInvocation", "PostInvocation"]
	tools: _tools
	fixed: type: "command"
	quirks: {
		named: true
		flatEvents: ["Stop", "SessionStart", "PreInvocation", "PostInvocation"]
		startsAside:  true
		windowsShell: "cmd"
	}
}
