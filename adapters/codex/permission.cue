
permission: {
	project: ".codex/rules"
	user:    "~/.codex/rules"
	step:    "start codex here and trust the project"
	quirks: {
		style:  "prefix"
		suffix: ".rules"
		decisions: {deny: "forbidden", ask: "prompt", allow: "allow"}
		tools: Bash: "prefix_rule"
		serverDeny: "disabled_tools"
		serverAsk: ["tools", "{tool}", "approval_mode"]
		profileKey: "default_permissions"
		profilePaths: ["permissions", "{profile}", "filesystem"]
		profileProject: ":workspace_roots"
	}
}
