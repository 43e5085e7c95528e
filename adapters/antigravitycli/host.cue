// Google's Antigravity CLI, from its documents.

version: 1
title:   "Antigravity CLI"
program: "agy"
markers: [".agents/mcp_config.json", ".agents/hooks.json", "~/.gemini/antigravity-cli"]
quirks: name: "antigravity-cli"

_tools: {
	Bash:      "run_command"
	Read:      "view_file"
	Write:     "write_to_file"
	Edit:      "replace_file_content"
	Grep:      "grep_search"
	Glob:      "find_by_name"
	WebFetch:  "read_url_content"
	WebSearch: "search_web"
	Agent:     "invoke_subagent"
	Task:      "invoke_subagent"
	MultiEdit: "replace_file_content"
}

skill: {
	project: ".agents/skills"
	user:    "~/.gemini/config/skills"
	alsoReads: ["~/.gemini/antigravity-cli/skills", "~/.gemini/skills"]
	requires: ["description"]
	manualInvocation: true
}

agent: {
	project:    ".agents/agents"
	user:       "~/.gemini/config/agents"
	statesName: true
	fields: {
		model: {values: {inherit: "", haiku: "flash", opus: "pro", sonnet: "pro"}, pattern: "^(flash|pro)$"}
		subagent:               "boolean"
		mainAgent:              "boolean"
		commandExecutionPolicy: "text"
	}
	tools:     _tools
	toolStyle: "requiredList"
	reading: {
		subfolders: true
		requiredKeys: ["name", "description"]
		quirks: fields: {tools: "list", model: values: ["inherit", "flash", "pro"]}
	}
}

rule: {
	project: ".agents/rules"
	user:    "~/.gemini/config/rules"
	fields: description: "text"
	globKey:   "globs"
	globStyle: "text"
	scopedFields: trigger: "glob"
	alwaysFields: trigger: "always_on"
	reading: {
		requiredKeys: ["trigger"]
		quirks: fields: trigger: values: ["always_on", "glob", "model_decision", "manual"]
	}
}

command: {
	project: ".agents/skills"
	user:    "~/.gemini/config/skills"
	alsoReads: ["~/.gemini/antigravity-cli/skills", "~/.gemini/skills"]
	form: "skill"
}

memory: {
	project: "AGENTS.md"
	user:    "~/.gemini/GEMINI.md"
	alsoReads: ["GEMINI.md"]
	loads: [["AGENTS.md", "GEMINI.md"]]
	limit:   24000
	limitOn: "eachFile"
}

"mcp-server": {
	project: ".agents/mcp_config.json"
	user:    "~/.gemini/config/mcp_config.json"
	key:     "mcpServers"
	stdio: {command: "command", args: "args", env: "env"}
	http: {url: "serverUrl", headers: "headers"}
	sse: {url: "serverUrl", headers: "headers"}
	fields: {cwd: "text", disabled: "boolean", disabledTools: "list"}
	quirks: oauth: {clientId: native: "oauth.clientId", clientSecret: native: "oauth.clientSecret"}
}
