
permission: {
	project: ["opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"]
	local: _private
	user: ["~/.config/opencode/opencode.json", "~/.config/opencode/opencode.jsonc", "~/.config/opencode/config.json"]
	key: "permission"
	alsoReads: ["~/.opencode/opencode.json"]
	quirks: {
		style:     "map"
		keySuffix: " *"
		tools: {
			Bash:      "bash"
			Read:      "read"
			Edit:      "edit"
			Grep:      "grep"
			Glob:      "glob"
			LS:        "list"
			WebFetch:  "webfetch"
			WebSearch: "websearch"
			TodoWrite: "todowrite"
			Agent:     "task"
			Skill:     "skill"
		}
		serverRule: "{server}_{tool}"
	}
}
