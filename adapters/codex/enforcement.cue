
permission: quirks: enforcement: {
	spellings: ["chained", "quoted"]
	plainOnly: true
	lacks: ["Read", "Grep", "Glob", "LS"]
}
