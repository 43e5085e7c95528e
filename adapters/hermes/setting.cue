
setting: {
	user: "~/.hermes/config.yaml"

	quirks: {
		effects: [
			{
				key: ["approvals", "mode"], values: ["off", false]
				change: "guardsOff", text: "runs tools without asking"
			},
			{key: "command_allowlist", change: "widens", text: "runs a command without asking"},
			{key: "hooks_auto_accept", change: "trust", text: "approves every hook"},
			{key: ["skills", "trusted_project_dirs"], change: "trust", text: "trusts a project's skills"},
		]
	}
}
