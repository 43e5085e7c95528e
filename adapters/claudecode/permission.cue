
permission: {
	project: ".claude/settings.json"
	local:   ".claude/settings.local.json"
	user:    "~/.claude/settings.json"
	key:     "permissions"
}
