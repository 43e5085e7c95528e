// GitHub's Copilot CLI, which also reads many of Claude Code's files.

version: 1
title:   "Copilot CLI"
program: "copilot"
markers: [
	".github/copilot-instructions.md", ".github/instructions", ".github/agents", ".github/skills", ".github/hooks",
	".github/mcp.json", "~/.copilot",
]
homes: COPILOT_HOME: {"~/.copilot": "", "~/.agents/skills": "skills"}
jsonAllows: ["comments"]
quirks: {name: "copilot-cli", proven: "1.0.102"}

skill: {
	project: ".agents/skills"
	user:    "~/.agents/skills"
	alsoReads: [".github/skills", ".claude/skills", "~/.copilot/skills"]
	sameName: "one"
	requires: ["plainName", "strictYAML"]
	maxDescription:   1024
	manualInvocation: true
	reading: subfolders: true
}

agent: {
	project: ".github/agents"
	user:    "~/.copilot/agents"
	reuses: [".claude/agents"]
	sameName:   "one"
	suffix:     ".agent.md"
	statesName: true
	fields: {
		model: {values: inherit: "", pattern: #"^(gpt-\S+|gemini-\S+|claude-[a-z]+-\d+(\.\d+)?)$"#}
		"user-invocable":           "boolean"
		"disable-model-invocation": "boolean"
		target:                     "text"
		"mcp-servers":              "map"
	}
	tools: {
		Bash:      "execute"
		Read:      "read"
		Edit:      "edit"
		Write:     "edit"
		MultiEdit: "edit"
		Grep:      "search"
		Glob:      "search"
		Agent:     "agent"
		Task:      "agent"
		WebFetch:  "web"
		WebSearch: "web"
		TodoWrite: "todo"
	}
	toolStyle: "list"
	quirks: {checked: skills: "list", serverTool: "{server}/{tool}"}
	reading: {subfolders: true, alsoSuffixes: [".md"]}
}

rule: {
	project: ".github/instructions"
	user:    "~/.copilot/instructions"
	reuses: [".claude/rules"]
	suffix: ".instructions.md"
	fields: description: "text"
	globKey:   "applyTo"
	globStyle: "text"
	alwaysFields: applyTo: "**"
	reading: subfolders:   true
}

command: {
	project: ".github/skills"
	user:    "~/.copilot/skills"
	reuses: [".claude/commands", ".agents/skills", "~/.agents/skills"]
	sameName:   "one"
	form:       "skill"
	arguments:  "$ARGUMENTS"
	positional: true
}

memory: {
	project: "AGENTS.md"
	user:    "~/.copilot/copilot-instructions.md"
	alsoReads: ["CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md"]
	loads: [["AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md"]]
	imports: true
	reading: quirks: once: true
}

"mcp-server": {
	project: [".mcp.json", ".github/mcp.json"]
	user:     "~/.copilot/mcp-config.json"
	key:      "mcpServers"
	sameName: "one"
	step:     "start copilot here and trust the folder"
	stdio: {command: "command", args: "args", env: "env"}
	http: {fixed: type: "http", url: "url", headers: "headers"}
	sse: {fixed: type: "sse", url: "url", headers: "headers"}
	fields: {cwd: "text", tools: "list", excludeTools: "list", disabled: "boolean", timeout: "count"}
	toolName: "{server}-{tool}"
	reference: {open: "${", close: "}"}
	referenceAllows: ["default", "unbraced"]
	quirks: {
		exclusive:    true
		milliseconds: true
		oauth: {
			clientId: native: "oauthClientId"
			scopes: {type: "list", native: "oauthScopes"}
			callbackPort: {type: "count", native: "auth.redirectPort"}
		}
	}
}
