
hook: {
	project: ".cursor/hooks.json"
	user:    "~/.cursor/hooks.json"
	key:     "hooks"
	reuses: [".claude/settings.json", ".claude/settings.local.json", "~/.claude/settings.json"]
	step: "open the project in Cursor and trust it"
	events: [
		{
			PreToolUse:         "preToolUse"
			PostToolUse:        "postToolUse"
			PostToolUseFailure: "postToolUseFailure"
			UserPromptSubmit:   "beforeSubmitPrompt"
			Stop:               "stop"
			SessionStart:       "sessionStart"
			SessionEnd:         "sessionEnd"
			SubagentStart:      "subagentStart"
			SubagentStop:       "subagentStop"
			PreCompact:         "preCompact"
		},
		"beforeShellExecution", "afterShellExecution", "beforeMCPExecution", "afterMCPExecution",
		"beforeReadFile", "afterFileEdit", "afterAgentResponse", "afterAgentThought", "beforeTabFileRead",
		"afterTabFileEdit", "workspaceOpen",
	]
	tools: {
		Bash:      "Shell"
		Read:      "Read"
		Write:     "Write"
		Edit:      "Write"
		MultiEdit: "Write"
		Grep:      "Grep"
		Task:      "Task"
		Agent:     "Task"
		Delete:    "Delete"
	}
	layout: "flat"
	fileFields: version: 1
	fields: {failClosed: "boolean", loop_limit: "count"}
	setsProjectDir: true
	quirks: {windowsShell: "powershell", inputAsText: true, variable: "CURSOR_PROJECT_DIR"}
}
