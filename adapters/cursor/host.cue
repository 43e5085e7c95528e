// Cursor, from its documents.

version: 1
title:   "Cursor"
program: "cursor-agent"
markers: [".cursor", ".cursorrules", "~/.cursor"]

skill: {
	project: ".agents/skills"
	user:    "~/.agents/skills"
	alsoReads: [
		".cursor/skills", ".claude/skills", ".codex/skills", "~/.cursor/skills", "~/.claude/skills", "~/.codex/skills",
	]
	requires: ["name", "description", "nameIsFolder"]
	manualInvocation: true
}

agent: {
	project: ".cursor/agents"
	user:    "~/.cursor/agents"
	// These are not reused: its own copy of an agent wins over them, and only that one can hold a limit on tools.
	alsoReads: [".claude/agents", ".codex/agents", "~/.claude/agents", "~/.codex/agents"]
	sameName:   "one"
	statesName: true
	fields: {
		model: {values: inherit: "", pattern: #"^(claude|gpt|gemini|composer)-\S+$"#}
		readonly: {type: "boolean", restricts: [true]}
		background: {type: "boolean", native: "is_background"}
	}
	quirks: {readOnly: readonly: true, readOnlyHolds: true}
}

rule: {
	project: ".cursor/rules"
	suffix:  ".mdc"
	nested:  true
	fields: description: "text"
	globKey:   "globs"
	globStyle: "unquotedText"
	scopedFields: alwaysApply: false
	alwaysFields: alwaysApply: true
}

command: {
	project: ".cursor/commands"
	user:    "~/.cursor/commands"
	reuses: [".agents/skills", ".codex/skills", "~/.agents/skills", "~/.codex/skills"]
	form: "body"
}

memory: project: "AGENTS.md"

"mcp-server": {
	project: ".cursor/mcp.json"
	user:    "~/.cursor/mcp.json"
	key:     "mcpServers"
	stdio: {fixed: type: "stdio", command: "command", args: "args", env: "env"}
	http: {url: "url", headers: "headers"}
	sse: {url: "url", headers: "headers"}
	fields: {envFile: "text", auth: "map"}
	toolName: "MCP:{tool}"
	reference: {open: "${env:", close: "}"}
	projectDir: "${workspaceFolder}"
	quirks: oauth: {
		clientId: native:     "auth.CLIENT_ID"
		clientSecret: native: "auth.CLIENT_SECRET"
		scopes: {type: "list", native: "auth.scopes"}
	}
}
