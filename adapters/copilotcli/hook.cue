
hook: {
	project: ".github/hooks"
	user:    "~/.copilot/hooks"
	key:     "hooks"
	reuses: [".claude/settings.json", ".claude/settings.local.json"]
	step:   "start copilot here and trust the folder"
	suffix: ".json"
	// The capitalised spellings come first: they get the canonical shape on stdin, and canonical tool names.
	events: [
		"PreToolUse", "PostToolUse", "UserPromptSubmit", "Stop", "SessionStart", "SessionEnd",
		"PostToolUseFailure", "PreCompact", "SubagentStart", "SubagentStop",
		{
			PreToolUse:         "preToolUse"
			PostToolUse:        "postToolUse"
			UserPromptSubmit:   "userPromptSubmitted"
			Stop:               "agentStop"
			SessionStart:       "sessionStart"
			SessionEnd:         "sessionEnd"
			PostToolUseFailure: "postToolUseFailure"
			PreCompact:         "preCompact"
			SubagentStart:      "subagentStart"
			SubagentStop:       "subagentStop"
		},
	]
	layout: "flat"
	fileFields: version: 1
	fixed: type:         "command"
	timeoutKey:     "timeoutSec"
	setsProjectDir: true
	addsContext:    true
	quirks: {
		types: ["command", "http"]
		bareContext:  "COPILOT_CLI"
		windowsShell: "powershell"
		windowsKey:   "powershell"
		preferredKeys: ["bash", "powershell"]
	}
}
