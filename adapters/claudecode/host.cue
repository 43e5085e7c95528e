// Claude Code, whose form is the canonical one.

version: 1
title:   "Claude Code"
program: "claude"
markers: [".claude", "CLAUDE.md", ".mcp.json", "~/.claude"]
homes: CLAUDE_CONFIG_DIR: {"~/.claude": "", "~/.claude.json": ".claude.json"}
quirks: {name: "claude-code", proven: "2.1.328", canonical: true}

// Other hosts' display names and provider/model pairs fail when called, so they are refused.
_model: pattern: #"^(arn:\S+|[^\s/]+)$"#

skill: {
	project:  ".claude/skills"
	user:     "~/.claude/skills"
	sameName: "one"
	disable: {files: ".claude/settings.local.json", key: ["skillOverrides", "{name}"], value: "off"}
	manualInvocation: true
	reading: quirks: {dotted: true, reserved: ["synced"]}
}

agent: {
	project:  ".claude/agents"
	user:     "~/.claude/agents"
	sameName: "one"
	disable: {files: ".claude/settings.local.json", key: ["permissions", "deny"], element: "Agent({name})"}
	statesName: true
	fields: {
		model: _model
		hooks: {type: "map", restricts: ["PreToolUse", "PermissionRequest"]}
		permissionMode: restricts: ["plan", "dontAsk"]
	}
	toolStyle: "text"
	reading: {subfolders: true, requiredKeys: ["name"], quirks: dotted: true}
}

rule: {
	project: ".claude/rules"
	user:    "~/.claude/rules"
	nested:  true
	globKey: "paths"
	reading: {ignoredKeys: ["globs"], quirks: dotted: true}
}

command: {
	project:  ".claude/commands"
	user:     "~/.claude/commands"
	sameName: "one"
	nested:   true
	fields: model: _model
	arguments:  "$ARGUMENTS"
	positional: true
	shell: {open: "!`", close: "`"}
	reading: quirks: dotted: true
}

memory: {
	project: "AGENTS.md"
	local:   "CLAUDE.local.md"
	user:    "~/.claude/CLAUDE.md"
	alsoReads: ["CLAUDE.md", ".claude/CLAUDE.md", ".claude/AGENTS.md"]
	loads: [["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"], ["AGENTS.md", ".claude/AGENTS.md"]]
	imports:    true
	importFile: ".claude/CLAUDE.md"
	// Started in a subfolder, it takes any import from above for an external one.
	importStep: "when claude starts in a subfolder, allow it to import AGENTS.md; until then it skips that file there"

	fallbackImportFile: ".claude/rules/dotpack-memory.md"
}

"mcp-server": {
	project:  ".mcp.json"
	user:     "~/.claude.json"
	key:      "mcpServers"
	sameName: "one"
	step:     "start claude here and approve the project's MCP servers"
	disable: {files: ".claude/settings.local.json", key: "disabledMcpjsonServers", element: "{name}"}
	stdio: {command: "command", args: "args", env: "env"}
	http: {fixed: type: "http", url: "url", headers: "headers"}
	sse: {fixed: type: "sse", url: "url", headers: "headers"}
	toolName: "mcp__{server}__{tool}"
	reference: {open: "${", close: "}"}
	referenceAllows: ["default"]
	quirks: {
		milliseconds: true
		deniesByRule: true
		oauth: {
			clientId: native: "oauth.clientId"
			scopes: native:   "oauth.scopes"
			callbackPort: {type: "count", native: "oauth.callbackPort"}
		}
	}
	reading: {
		ignoredKeys: ["disabled", "enabled"]
		quirks: needsFixed: true
	}
}
