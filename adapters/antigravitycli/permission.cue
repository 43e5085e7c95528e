
permission: {
	user: "~/.gemini/antigravity-cli/settings.json"
	key:  "permissions"
	quirks: {
		tools: {Bash: "command", Read: "read_file", Edit: "write_file", WebFetch: "read_url"}
		serverRule: "mcp({server}/{tool})"
		commands:   "words"
		paths:      "literal"
		subdomains: true
	}
}
