
hook: {
	project: ".opencode/plugins"
	user:    "~/.config/opencode/plugins"
	alsoReads: [
		".opencode/plugins", ".opencode/plugin",
		"~/.config/opencode/plugins", "~/.config/opencode/plugin", "~/.opencode/plugins", "~/.opencode/plugin",
	]
	suffix: ".js"
	events: ["PreToolUse", "PostToolUse", "UserPromptSubmit", "SessionStart", "Stop", "PreCompact", "PostCompact"]
	tools: [
		{Bash: "bash", Read: "read", Edit: "edit", Write: "write", MultiEdit: "multiedit"},
		{Edit: "apply_patch", Write: "apply_patch"},
		{Grep: "grep", Glob: "glob", LS: "list", WebFetch: "webfetch", WebSearch: "websearch"},
		{TodoWrite: "todowrite", Agent: "task", Task: "task", Skill: "skill"},
	]
	eventMatch:     "pattern"
	setsProjectDir: true
	addsContext:    true
	quirks: {plugin: "plugin.js", bridgedPlugin: "bridged.js"}
	reading: alsoSuffixes: [".ts"]
}
