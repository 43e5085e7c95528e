
setting: {
	user: "~/.gemini/antigravity-cli/settings.json"

	quirks: {
		effects: [
			{key: "toolPermission", values: ["always-proceed"], change: "guardsOff", text: "runs tools without asking"},
			{key: "allowNonWorkspaceAccess", change: "widens", text: "opens files outside the workspace"},
			{key: "enableTerminalSandbox", change: "narrows", text: "confines commands to a sandbox"},
			{key: "trustedWorkspaces", change: "trust", text: "trusts a folder"},
		]
	}
}
