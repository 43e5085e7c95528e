
hook: {
	project: ".gemini/settings.json"
	user:    "~/.gemini/settings.json"
	key:     "hooks"
	step:    _trust
	events: [
		{PreToolUse: "BeforeTool", PostToolUse: "AfterTool", UserPromptSubmit: "BeforeAgent", Stop: "AfterAgent"},
		"SessionStart", "SessionEnd", "Notification",
		{PreCompact: "PreCompress"},
		"BeforeModel", "AfterModel", "BeforeToolSelection",
	]
	tools: [{Agent: "invoke_agent", Task: "invoke_agent"}, _tools, {Read: "read_many_files"}]
	toolMatch:  "substring"
	eventMatch: "exact"
	fixed: type: "command"
	fields: {name: "text", description: "text"}
	timeoutUnit:    "milliseconds"
	setsProjectDir: true
	addsContext:    true
	reading: quirks: once: true
	quirks: windowsShell: "powershell"
}
