// Google's Gemini CLI.

version: 1
title:   "Gemini CLI"
program: "gemini"
markers: [".gemini", "GEMINI.md", "~/.gemini/settings.json"]
homes: GEMINI_CLI_HOME: "~"
jsonAllows: ["comments"]
quirks: {
	name:   "gemini-cli"
	proven: "0.61.0"
	approvals: [{
		kinds: ["skill", "agent", "rule", "command", "memory", "mcp-server", "hook", "permission", "setting"]
		place: {file: "~/.gemini/trustedFolders.json", key: "{dir}"}
		values: ["TRUST_FOLDER", "TRUST_PARENT"]
		inherited: true
		variable:  "GEMINI_CLI_TRUST_WORKSPACE"
		step:      _trust
	}, {
		kinds: ["agent"]
		place: {file: "~/.gemini/acknowledgments/agents.json", key: ["{dir}", "{name}"]}
		values: ["{sha256}"]
		step: "start gemini here and acknowledge each agent"
	}]
}

_trust: "start gemini here and trust the folder"

_tools: {
	Bash:      "run_shell_command"
	Read:      "read_file"
	Write:     "write_file"
	Edit:      "replace"
	Grep:      "grep_search"
	Glob:      "glob"
	LS:        "list_directory"
	WebFetch:  "web_fetch"
	WebSearch: "google_web_search"
	TodoWrite: "write_todos"
	Skill:     "activate_skill"
	MultiEdit: "replace"
}

skill: {
	project: ".agents/skills"
	user:    "~/.agents/skills"
	alsoReads: [".gemini/skills", "~/.gemini/skills"]
	sameName: "one"
	step:     _trust
	disable: {files: ".gemini/settings.json", key: ["skills", "disabled"], element: "{name}"}
	requires: ["name", "description", "noBOM"]
}

agent: {
	project:    ".gemini/agents"
	user:       "~/.gemini/agents"
	sameName:   "one"
	step:       "start gemini here and acknowledge each new or changed agent; until then it is absent"
	statesName: true
	fields: {
		model: {values: inherit: "", pattern: #"^gemini-\S+$"#}
		display_name: "text"
		temperature:  "number"
		maxTurns: {type: "count", native: "max_turns"}
		timeout_mins: "count"
	}
	tools: [_tools, {Read: "read_many_files"}]
	toolStyle: "list"
	quirks: minBody: 1
	reading: {
		requiredKeys: ["name", "description"]
		quirks: {
			noLinks: true
			only: ["kind", "tools", "mcp_servers", "agent_card_url", "agent_card_json", "auth"]
			fields: tools: {
				type:    "list"
				pattern: #"^(\*|mcp_[^_]\S*|discovered_tool_\S+|[a-z]+(_[a-z]+)+|glob|replace)$"#
			}
		}
	}
}

command: {
	project:   ".gemini/commands"
	user:      "~/.gemini/commands"
	sameName:  "one"
	step:      _trust
	suffix:    ".toml"
	bodyKey:   "prompt"
	nested:    true
	arguments: "{{args}}"
	shell: {open: "!{", close: "}"}
	escapes: {"{{args}}": #"{\{args}}"#, "!{": #"!\{"#, "@{": #"@\{"#}
	reading: requiredKeys: ["prompt"]
}

memory: {
	project: "AGENTS.md"
	user:    "~/.gemini/GEMINI.md"
	alsoReads: ["GEMINI.md"]
	step: _trust
	loads: [["GEMINI.md"]]
	imports:    true
	importFile: "GEMINI.md"
	namesSetting: {file: ".gemini/settings.json", key: ["context", "fileName"]}
}

"mcp-server": {
	project:  ".gemini/settings.json"
	user:     "~/.gemini/settings.json"
	key:      "mcpServers"
	sameName: "one"
	step:     _trust
	disable: {files: ".gemini/settings.json", key: ["mcp", "excluded"], element: "{name}"}
	// No transport has a type key, which some versions refuse.
	stdio: {command: "command", args: "args", env: "env"}
	http: {url: "httpUrl", headers: "headers"}
	sse: {url: "url", headers: "headers"}
	fields: {cwd: "text", timeout: "count", description: "text", includeTools: "list", excludeTools: "list"}
	toolName: "mcp_{server}_{tool}"
	reference: {open: "${", close: "}"}
	referenceAllows: ["default", "unbraced"]
	quirks: {
		milliseconds: true
		oauth: {
			enabled: {type: "boolean", native: "oauth.enabled"}
			clientId: native:         "oauth.clientId"
			clientSecret: native:     "oauth.clientSecret"
			redirectUri: native:      "oauth.redirectUri"
			authorizationUrl: native: "oauth.authorizationUrl"
			tokenUrl: native:         "oauth.tokenUrl"
			tokenParamName: native:   "oauth.tokenParamName"
			scopes: {type: "list", native: "oauth.scopes"}
			audiences: {type: "list", native: "oauth.audiences"}
		}
	}
	reading: ignoredKeys: ["disabled", "enabled"]
}
