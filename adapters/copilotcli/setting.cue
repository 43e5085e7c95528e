
setting: {
	project: ".github/copilot/settings.json"
	local:   ".github/copilot/settings.local.json"
	user:    "~/.copilot/settings.json"
	step:    "start copilot here and trust the folder"

	quirks: {
		effects: [
			{key: "disableAllHooks", change: "hooksOff", text: "switches off every hook"},
			{
				key: "defaultPermissionMode", values: ["allow-all"]
				change: "guardsOff", text: "runs tools without asking"
			},
			{key: "allowedUrls", change: "widens", text: "fetches an address without asking"},
			{key: "deniedUrls", change: "narrows", text: "refuses an address"},
			{key: "disabledMcpServers", change: "narrows", text: "switches off a server"},
			{key: "trustedFolders", change: "trust", text: "trusts a folder"},
			{key: "trusted_folders", change: "trust", text: "trusts a folder"},
		]
		runs: [["hooks", "*", "bash"], ["hooks", "*", "powershell"]]
	}
}
