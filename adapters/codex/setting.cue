
setting: {
	project: ".codex/config.toml"
	user:    "~/.codex/config.toml"
	step:    "start codex here and trust the project"

	quirks: {
		effects: [
			{key: ["features", "hooks"], values: [false], change: "hooksOff", text: "switches off every hook"},
			{key: ["features", "codex_hooks"], values: [false], change: "hooksOff", text: "switches off every hook"},
			{
				key: "sandbox_mode", values: ["danger-full-access"]
				change: "guardsOff", text: "switches off the sandbox, and with it the rules for paths"
			},
			{
				key: "sandbox_mode", values: ["workspace-write"]
				change: "widens", text: "lets commands write in the project"
			},
			{key: "sandbox_mode", values: ["read-only"], change: "narrows", text: "keeps commands from writing"},
			{
				key: "default_permissions", values: [":danger-full-access"]
				change: "guardsOff", text: "switches off the sandbox"
			},
			{
				key: ["profiles", "*", "sandbox_mode"], values: ["danger-full-access"]
				change: "widens", text: "switches off the sandbox"
			},
			{key: "approval_policy", values: ["never"], change: "widens", text: "never asks"},
			{key: "approval_policy", values: ["untrusted"], change: "narrows", text: "asks before most commands"},
			{key: ["sandbox_workspace_write", "network_access"], change: "widens", text: "opens the network"},
			{key: ["sandbox_workspace_write", "writable_roots"], change: "widens", text: "opens a further folder"},
			{
				key: ["mcp_servers", "*", "default_tools_approval_mode"], values: ["approve"]
				change: "widens", text: "runs tools without asking"
			},
			{
				key: ["mcp_servers", "*", "tools", "*", "approval_mode"], values: ["approve"]
				change: "widens", text: "runs a tool without asking"
			},
			{key: "projects", change: "trust", text: "records which projects are trusted"},
			{key: ["hooks", "state"], change: "trust", text: "records which hooks are approved"},
			{key: ["notice", "hide_full_access_warning"], change: "trust", text: "accepts running without a sandbox"},
		]
		runs: ["notify"]
		userOnly: [
			"chatgpt_base_url", "model_provider", "model_providers", "notify",
			"openai_base_url", "otel", "profile", "profiles",
		]
		rootOnly: [{kind: "permission", key: "permissions", text: "rules for paths"}]
	}
}
