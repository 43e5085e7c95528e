
permission: {
	project: ".claude/settings.json"
	local:   ".claude/settings.local.json"
	user:    "~/.claude/settings.json"
	key:     "permissions"
	quirks: allowStep: "start claude here and trust the folder; until then it ignores the allow rules"
}
