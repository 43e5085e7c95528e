// Hermes Agent, from its documents. It has servers and hooks only in the user scope.

version: 1
title:   "Hermes Agent"
program: "hermes"
markers: [".hermes", ".hermes.md", "HERMES.md", "~/.hermes"]
homes: HERMES_HOME: "~/.hermes"

skill: {
	project: ".agents/skills"
	user:    "~/.hermes/skills"
	alsoReads: [".hermes/skills"]
	step: "run `hermes skills trust` here"
	requires: ["name", "description"]
	reading: subfolders: true
}

command: {
	project: ".hermes/skills"
	user:    "~/.hermes/skills"
	reuses: [".agents/skills"]
	step: "run `hermes skills trust` here"
	form: "skill"
}

memory: {
	project: "AGENTS.md"
	user:    "~/.hermes/SOUL.md"
	alsoReads: [".hermes.md", "HERMES.md", "AGENTS.override.md", "CLAUDE.md", ".cursorrules"]
	loads: [[".hermes.md"], ["HERMES.md"], ["AGENTS.override.md"], ["AGENTS.md"], ["CLAUDE.md"], [".cursorrules"]]
	// For the smallest models.
	limit:   20000
	limitOn: "eachFile"
	quirks: persona: true
}

"mcp-server": {
	user: "~/.hermes/config.yaml"
	key:  "mcp_servers"
	stdio: {command: "command", args: "args", env: "env"}
	http: {url: "url", headers: "headers"}
	sse: {fixed: transport: "sse", url: "url", headers: "headers"}
	fields: {
		enabled:         "boolean"
		tools:           "map"
		connect_timeout: "number"
		tool_timeout_sec: {type: "number", native: "timeout"}
	}
	reference: {open: "${", close: "}"}
}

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

hook: quirks: bridge: {
	name:        "hermes"
	serverTool:  "mcp__{server}__{tool}"
	underscores: true
	input: {
		tool_response:          "extra.result"
		tool_use_id:            "extra.tool_call_id"
		prompt:                 "extra.user_message"
		last_assistant_message: "extra.assistant_response"
	}
	tools: [
		{name: "terminal", as: "Bash", arguments: {cwd: "workdir", run_in_background: "background"}},
		{name: "read_file", as: "Read", arguments: file_path: "path"},
		{name: "write_file", as: "Write", arguments: file_path: "path"},
		{name: "patch", when: mode: "patch", split: "patch", from: "patch"},
		{name: "patch", as: "Edit", arguments: file_path: "path"},
		{name: "search_files", as: "Glob", when: target: "files"},
		{name: "search_files", as: "Grep", arguments: glob: "file_glob"},
		{name: "web_extract", as: "WebFetch", split: "list", from: "urls", arguments: url: "urls"},
	]
	answers: [{
		events: ["PreToolUse"]
		block: {action: "block", message: "{text}"}
		rewrite: {action: "modify", args: "{input}"}
	}, {
		events: ["UserPromptSubmit"]
		context: context: "{text}"
	}]
}

permission: {
	user: "~/.hermes/config.yaml"
	key:  "approvals"
	quirks: {
		decisions: ["deny"]
		tools: Bash: "terminal"
		commands: "glob"
	}
}

permission: quirks: enforcement: {
	spellings: ["line"]
}

setting: {
	user: "~/.hermes/config.yaml"

	quirks: {
		effects: [
			{
				key: ["approvals", "mode"], values: ["off", false]
				change: "guardsOff", text: "runs tools without asking"
			},
			{key: "command_allowlist", change: "widens", text: "runs a command without asking"},
			{key: "hooks_auto_accept", change: "trust", text: "approves every hook"},
			{key: ["skills", "trusted_project_dirs"], change: "trust", text: "trusts a project's skills"},
		]
	}
}
