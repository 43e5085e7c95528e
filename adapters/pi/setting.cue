
setting: {
	project: ".pi/settings.json"
	user:    "~/.pi/agent/settings.json"

	quirks: {
		runs: ["shellPath", "shellCommandPrefix", "npmCommand"]
		plugins: ["extensions", "packages"]
		rootOnly: [{kind: "hook", text: "hooks"}, {kind: "permission", text: "permission rules"}]
	}
}
