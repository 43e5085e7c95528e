
setting: {
	project: ".qwen/settings.json"
	user:    "~/.qwen/settings.json"

	quirks: {
		effects: [
			{key: "disableAllHooks", change: "hooksOff", text: "switches off every hook"},
			{
				key: ["tools", "approvalMode"], values: ["yolo"]
				change: "guardsOff", text: "runs tools without asking, even those under ask"
			},
			{
				key: ["tools", "approvalMode"], values: ["auto-edit"]
				change: "widens", text: "edits files without asking"
			},
			{
				key: ["tools", "approvalMode"], values: ["plan", "default"]
				change: "narrows", text: "runs no edit or command unasked"
			},
			{key: ["tools", "disabled"], change: "narrows", text: "withholds a tool"},
			{key: ["tools", "allowed"], change: "widens", text: "runs a tool without asking"},
			{key: ["tools", "exclude"], change: "narrows", text: "withholds a tool"},
			{key: ["tools", "sandbox"], values: [false], change: "widens", text: "switches off the sandbox"},
			{key: ["tools", "sandbox"], change: "narrows", text: "confines commands to a sandbox"},
			{key: ["context", "includeDirectories"], change: "widens", text: "opens a further folder"},
			{key: ["mcp", "excluded"], change: "narrows", text: "switches off a server"},
			{key: ["mcpServers", "*", "trust"], change: "trust", text: "approves all of a server's tools"},
			{
				key: ["security", "folderTrust", "enabled"], values: [true]
				change: "narrows", text: "makes folders need trust"
			},
			{key: "trustedFolders", change: "trust", text: "trusts a folder"},
		]
		runs: [["tools", "discoveryCommand"], ["tools", "callCommand"], ["mcp", "serverCommand"]]
		rootOnly: [{kind: "hook", text: "hooks"}, {kind: "permission", text: "permission rules"}]
	}
}
