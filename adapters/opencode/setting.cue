
setting: {
	project: ["opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"]
	local: _private
	user: ["~/.config/opencode/opencode.json", "~/.config/opencode/opencode.jsonc", "~/.config/opencode/config.json"]
	alsoReads: ["~/.opencode/opencode.json"]

	quirks: {
		effects: [
			{key: "permission", values: ["allow"], change: "widens", text: "runs tools without asking"},
			{
				key: ["agent", "*", "permission"], values: ["allow"]
				change: "widens", text: "lets that agent run tools without asking, whatever the other rules say"
			},
			{key: ["agent", "*", "permission"], values: ["deny", "ask"], change: "narrows", text: "limits that agent"},
			{key: "tools", values: [false], change: "narrows", text: "withholds a tool"},
		]
		plugins: ["plugin"]
		ordered: ["permission", "tools", ["agent", "*", "permission"], ["agent", "*", "tools"]]
	}
}
