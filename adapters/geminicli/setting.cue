
setting: {
	project: ".gemini/settings.json"
	user:    "~/.gemini/settings.json"
	step:    _trust

	quirks: {
		effects: [
			{key: ["hooksConfig", "enabled"], values: [false], change: "hooksOff", text: "switches off every hook"},
			{key: ["hooksConfig", "disabled"], change: "guardsOff", text: "switches off a hook"},
			{
				key: ["general", "defaultApprovalMode"], values: ["auto_edit"]
				change: "widens", text: "edits files without asking"
			},
			{
				key: ["general", "defaultApprovalMode"], values: ["plan"]
				change: "narrows", text: "keeps agents from writing"
			},
			{
				key: ["security", "disableYoloMode"]
				change: "narrows", text: "forbids running every tool without asking"
			},
			{key: ["tools", "confirmationRequired"], change: "narrows", text: "asks before a tool"},
			{key: ["tools", "sandboxAllowedPaths"], change: "widens", text: "opens a further folder"},
			{key: ["tools", "sandboxNetworkAccess"], change: "widens", text: "opens the network"},
			{key: ["tools", "allowed"], change: "widens", text: "runs a tool without asking"},
			{key: ["tools", "exclude"], change: "narrows", text: "withholds a tool"},
			{key: ["tools", "sandbox"], values: [false], change: "widens", text: "switches off the sandbox"},
			{key: ["tools", "sandbox"], change: "narrows", text: "confines commands to a sandbox"},
			{key: ["context", "includeDirectories"], change: "widens", text: "opens a further folder"},
			{key: ["mcp", "excluded"], change: "narrows", text: "switches off a server"},
			{key: ["mcpServers", "*", "trust"], change: "trust", text: "approves all of a server's tools"},
			{key: ["security", "folderTrust", "enabled"], values: [false], change: "guardsOff", text: "trusts every folder"},
			{key: "trustedFolders", change: "trust", text: "trusts a folder"},
		]
		runs: [["tools", "discoveryCommand"], ["tools", "callCommand"], ["mcp", "serverCommand"]]
		rootOnly: [{kind: "hook", text: "hooks"}, {kind: "permission", text: "permission rules"}]
	}
}
