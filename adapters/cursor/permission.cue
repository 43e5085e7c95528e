
permission: {
	project: ".cursor/cli.json"
	user:    "~/.cursor/cli-config.json"
	key:     "permissions"
	quirks: {
		decisions: ["deny", "allow"]
		tools: {Bash: "Shell", Read: "Read", Edit: "Write", WebFetch: "WebFetch"}
		serverRule: "Mcp({server}:{tool})"
		commands:   "split"
		paths:      "glob"
		filler:     "Mcp(dotpack:none)"
		ignoreFile: ".cursorignore"
	}
}
