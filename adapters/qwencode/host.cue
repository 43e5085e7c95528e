// Qwen Code.

version: 1
title:   "Qwen Code"
program: "qwen"
markers: [".qwen", "QWEN.md", "~/.qwen"]
homes: QWEN_HOME: "~/.qwen"
jsonAllows: ["comments"]
quirks: {
	name:   "qwen-code"
	proven: "0.24.4"
	approvals: [{
		kinds: ["mcp-server"]
		place: {file: "~/.qwen/mcpApprovals.json", key: ["{dir}", "{name}", "status"]}
		values: ["approved"]
		step: "run `qwen mcp approve` here for each server"
	}]
}

_tools: {
	Bash:      "run_shell_command"
	Read:      "read_file"
	Write:     "write_file"
	Edit:      "edit"
	Grep:      "grep_search"
	Glob:      "glob"
	LS:        "list_directory"
	WebFetch:  "web_fetch"
	WebSearch: "web_search"
	TodoWrite: "todo_write"
	Skill:     "skill"
	Agent:     "agent"
	Task:      "agent"
	MultiEdit: "edit"
}

skill: {
	project: ".agents/skills"
	user:    "~/.agents/skills"
	alsoReads: [".qwen/skills", "~/.qwen/skills"]
	sameName: "one"
	requires: ["name", "description", "plainName"]
	manualInvocation: true
	quirks: runsHooks: true
	reading: quirks: dotted: true
}

agent: {
	project:    ".qwen/agents"
	user:       "~/.qwen/agents"
	sameName:   "one"
	statesName: true
	fields: {
		model: {values: inherit: "", pattern: #"^qwen\S+$"#}
		color: values: ["red", "orange", "yellow", "green", "cyan", "blue", "purple", "pink"]
	}
	tools:     _tools
	toolStyle: "list"
	quirks: {
		minName: 2
		minBody: 10
		reserved: ["self", "system", "user", "model", "tool", "config", "default", "main"]
	}
	reading: requiredKeys: ["name"]
}

rule: {
	project: ".qwen/rules"
	user:    "~/.qwen/rules"
	nested:  true
	fields: description: "text"
	globKey: "paths"
	reading: quirks: noLinks: true
}

command: {
	project:  ".qwen/commands"
	user:     "~/.qwen/commands"
	sameName: "one"
	bodyKey:  "prompt"
	nested:   true
	fields: "argument-hint": "text"
	arguments: "{{args}}"
	shell: {open: "!{", close: "}"}
	escapes: {"{{args}}": #"{\{args}}"#, "!{": #"!\{"#, "@{": #"@\{"#}
	reading: alsoSuffixes: [".toml"]
}

memory: {
	project: "AGENTS.md"
	user:    "~/.qwen/QWEN.md"
	alsoReads: ["QWEN.md", "~/.qwen/AGENTS.md"]
	loads: [["QWEN.md", "AGENTS.md"]]
	userLoads: [["~/.qwen/QWEN.md", "~/.qwen/AGENTS.md"]]
	imports: true
}

"mcp-server": {
	project: ".qwen/settings.json"
	user:    "~/.qwen/settings.json"
	key:     "mcpServers"
	reuses: [".mcp.json"]
	sameName: "one"
	step:     "run `qwen mcp approve` here for each new or changed server"
	disable: {files: ".qwen/settings.json", key: ["mcp", "excluded"], element: "{name}"}
	stdio: {command: "command", args: "args", env: "env"}
	http: {url: "httpUrl", headers: "headers"}
	sse: {url: "url", headers: "headers"}
	fields: {
		cwd:                "text"
		timeout:            "count"
		discoveryTimeoutMs: "count"
		description:        "text"
		includeTools:       "list"
		excludeTools:       "list"
	}
	toolName: "mcp__{server}__{tool}"
	reference: {open: "${", close: "}"}
	referenceAllows: ["unbraced"]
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
