
permission: {
	user: "~/.hermes/config.yaml"
	key:  "approvals"
	quirks: {
		decisions: ["deny"]
		tools: Bash: "terminal"
		commands: "glob"
	}
}
