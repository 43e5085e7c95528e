
// The project's .cursor/cli.json takes only permissions.
setting: {
	user: "~/.cursor/cli-config.json"

	quirks: {
		effects: [
			{key: "approvalMode", values: ["unrestricted"], change: "guardsOff", text: "runs tools without asking"},
			{key: ["sandbox", "mode"], values: ["disabled"], change: "widens", text: "switches off the sandbox"},
			{key: ["sandbox", "mode"], values: ["enabled"], change: "narrows", text: "confines commands to a sandbox"},
		]
	}
}
