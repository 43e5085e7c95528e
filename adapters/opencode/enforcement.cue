
permission: quirks: enforcement: {
	spellings: ["chained", "nested"]
	aliases: [{Edit: "write"}, {Edit: "patch"}]
	ownKeys: ["external_directory", "doom_loop", "plan_enter", "plan_exit"]
	loadOrder: [
		"~/.config/opencode/config.json", "~/.config/opencode/opencode.json", "~/.config/opencode/opencode.jsonc",
		"opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc",
		"~/.opencode/opencode.json",
	]
	switches: "tools"
	agentKey: ["agent", "build", "permission"]
	builtIn: read: {"*.env": "ask", "*.env.*": "ask", "*.env.example": "allow"}
}
