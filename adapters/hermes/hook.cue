
hook: {
	user:     "~/.hermes/config.yaml"
	key:      "hooks"
	userStep: "start hermes and approve each new or changed hook; until then it is skipped"
	events: {
		PreToolUse:        "pre_tool_call"
		PostToolUse:       "post_tool_call"
		UserPromptSubmit:  "pre_llm_call"
		Stop:              "post_llm_call"
		SessionStart:      "on_session_start"
		SessionEnd:        "on_session_finalize"
		SubagentStart:     "subagent_start"
		SubagentStop:      "subagent_stop"
		PermissionRequest: "pre_approval_request"
	}
	tools: {
		Bash:      "terminal"
		Read:      "read_file"
		Write:     "write_file"
		Edit:      "patch"
		MultiEdit: "patch"
		Grep:      "search_files"
		Glob:      "search_files"
		WebSearch: "web_search"
		WebFetch:  "web_extract"
		Agent:     "delegate_task"
		Task:      "delegate_task"
	}
	layout: "flat"
	fields: fail_closed: "boolean"
	maxTimeout: 300
	quirks: noShell: true
}
