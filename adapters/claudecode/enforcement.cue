
permission: quirks: enforcement: checked: defaultMode: values: [
	"default", "manual", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions",
]
quirks: approvals: [{
	kinds: ["permission"]
	allowing: true
	place: {file: "~/.claude.json", key: ["projects", "{dir}", "hasTrustDialogAccepted"]}
	values: ["true"]
	step: "start claude here and trust the folder"
}]
