
hook: {
	project: ".pi/extensions"
	user:    "~/.pi/agent/extensions"
	suffix:  ".js"
	events: [
		"PreToolUse", "PostToolUse", "UserPromptSubmit", "SessionStart", "SessionEnd", "Stop",
		"PreCompact", "PostCompact",
	]
	tools: {
		Bash:      "bash"
		Read:      "read"
		Edit:      "edit"
		Write:     "write"
		MultiEdit: "edit"
		Grep:      "grep"
		Glob:      "find"
		LS:        "ls"
	}
	eventMatch:     "pattern"
	setsProjectDir: true
	addsContext:    true
	quirks: {plugin: "plugin.js", bridgedPlugin: "bridged.js"}
	reading: alsoSuffixes: [".ts"]
}
