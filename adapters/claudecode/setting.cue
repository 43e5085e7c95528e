
setting: {
	project: ".claude/settings.json"
	local:   ".claude/settings.local.json"
	user:    "~/.claude/settings.json"

	quirks: {
		effects: [
			{key: "disableAllHooks", change: "hooksOff", text: "switches off every hook"},
			{
				key: ["permissions", "defaultMode"], values: ["bypassPermissions"]
				change: "guardsOff", text: "runs tools without asking"
			},
			{
				key: ["permissions", "defaultMode"], values: ["acceptEdits", "auto"]
				change: "widens", text: "edits files without asking"
			},
			{
				key: ["permissions", "defaultMode"], values: ["plan", "dontAsk"]
				change: "narrows", text: "refuses what is not allowed"
			},
			{key: ["permissions", "additionalDirectories"], change: "widens", text: "opens a further folder"},
			{
				key: ["permissions", "disableBypassPermissionsMode"]
				change: "narrows", text: "forbids bypassing permissions"
			},
			{key: ["sandbox", "enabled"], values: [true], change: "narrows", text: "confines commands to a sandbox"},
			{key: ["sandbox", "enabled"], values: [false], change: "widens", text: "switches off the sandbox"},
			{
				key: ["sandbox", "allowUnsandboxedCommands"], values: [false]
				change: "narrows", text: "keeps every command in the sandbox"
			},
			{key: ["sandbox", "excludedCommands"], change: "widens", text: "runs a command outside the sandbox"},
			{key: ["sandbox", "filesystem", "allowWrite"], change: "widens", text: "opens a further folder"},
			{key: ["sandbox", "filesystem", "denyRead"], change: "narrows", text: "hides a path from commands"},
			{
				key: ["sandbox", "filesystem", "denyWrite"]
				change: "narrows", text: "keeps commands from writing a path"
			},
			{key: ["sandbox", "network", "allowedDomains"], change: "widens", text: "opens the network"},
			{key: "disabledMcpjsonServers", change: "narrows", text: "switches off a server"},
			{key: "enableAllProjectMcpServers", change: "trust", text: "approves every server of the project"},
			{key: "enabledMcpjsonServers", change: "trust", text: "approves a server"},
			{key: "skipDangerousModePermissionPrompt", change: "trust", text: "accepts bypassing permissions"},
			{key: "skipAutoPermissionPrompt", change: "trust", text: "accepts the automatic mode"},
		]
		runs: ["apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh", "otelHeadersHelper"]
		rootOnly: [{kind: "hook", text: "hooks"}, {kind: "permission", text: "permission rules"}]
	}
}
