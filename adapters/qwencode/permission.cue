
permission: {
	project: ".qwen/settings.json"
	user:    "~/.qwen/settings.json"
	key:     "permissions"
	quirks: {commands: "prefix", paths: "anchored", subdomains: true}
}
