
permission: quirks: enforcement: {
	spellings: ["chained", "quoted"]
	plainOnly:   true
	serverAllow: "approve"
	lacks: ["Read", "Grep", "Glob", "LS"]
}
