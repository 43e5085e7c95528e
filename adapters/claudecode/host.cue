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
	quirks: forgives: [["colon", "brackets", "escapes", "fence", "bom"], ["escapes", "fence", "bom", "crlf"]]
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
	quirks: oneGroup: true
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

hook: {
	project: ".claude/settings.json"
	local:   ".claude/settings.local.json"
	user:    "~/.claude/settings.json"
	key:     "hooks"
	events: [
		"PreToolUse", "PostToolUse", "UserPromptSubmit", "Stop", "SessionStart", "SessionEnd",
		"PostToolUseFailure", "PostToolBatch", "Notification", "UserPromptExpansion", "StopFailure", "SubagentStart",
		"SubagentStop", "PreCompact", "PostCompact", "PreModelSwitch", "PostModelSwitch", "PermissionRequest",
		"PermissionDenied", "Setup", "TeammateIdle", "TaskCreated", "TaskCompleted", "Elicitation", "ElicitationResult",
		"ConfigChange", "WorktreeCreate", "WorktreeRemove", "InstructionsLoaded", "CwdChanged", "FileChanged",
		"DirectoryAdded", "MessageDisplay",
	]
	eventMatch: "pattern"
	fixed: type: "command"
	setsProjectDir: true
	addsContext:    true
	reading: quirks: once: true
	// On Windows it uses PowerShell where Git Bash is missing.
	quirks: {windowsShell: "powershell", defaultTimeout: 600, variable: "CLAUDECODE"}
}

// Only the hook that enforces rules is bridged here.
hook: quirks: bridge: {
	name:         "claude-code"
	bashVariable: "CLAUDE_CODE_GIT_BASH_PATH"
	tools: [{name: "Monitor", as: "Bash", when: command: "*"}]
	answers: [{
		events: ["PreToolUse"]
		block: hookSpecificOutput: {hookEventName: "{event}", permissionDecision: "deny", permissionDecisionReason: "{text}"}
	}, {
		notice: systemMessage: "{text}"
	}]
}

permission: {
	project: ".claude/settings.json"
	local:   ".claude/settings.local.json"
	user:    "~/.claude/settings.json"
	key:     "permissions"
	quirks: allowStep: "start claude here and trust the folder; until then it ignores the allow rules"
}

permission: quirks: enforcement: checked: {
	defaultMode: values: ["default", "manual", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions"]
	allow:                 "list"
	ask:                   "list"
	deny:                  "list"
	additionalDirectories: "list"
}
quirks: approvals: [{
	kinds: ["permission"]
	allowing: true
	place: {file: "~/.claude.json", key: ["projects", "{dir}", "hasTrustDialogAccepted"]}
	values: ["true"]
	step: "start claude here and trust the folder"
}]

setting: {
	project: ".claude/settings.json"
	local:   ".claude/settings.local.json"
	user:    "~/.claude/settings.json"

	quirks: {
		effects: [
			{key: "disableAllHooks", change: "hooksOff", text: "switches off every hook"},
			{
				key: ["permissions", "defaultMode"], values: ["bypassPermissions"]
				change: "guardsOff", text: "runs tools without asking"
			},
			{
				key: ["permissions", "defaultMode"], values: ["acceptEdits", "auto"]
				change: "widens", text: "edits files without asking"
			},
			{
				key: ["permissions", "defaultMode"], values: ["plan", "dontAsk"]
				change: "narrows", text: "refuses what is not allowed"
			},
			{key: ["permissions", "additionalDirectories"], change: "widens", text: "opens a further folder"},
			{
				key: ["permissions", "disableBypassPermissionsMode"]
				change: "narrows", text: "forbids bypassing permissions"
			},
			{key: ["sandbox", "enabled"], values: [true], change: "narrows", text: "confines commands to a sandbox"},
			{key: ["sandbox", "enabled"], values: [false], change: "widens", text: "switches off the sandbox"},
			{
				key: ["sandbox", "allowUnsandboxedCommands"], values: [false]
				change: "narrows", text: "keeps every command in the sandbox"
			},
			{key: ["sandbox", "excludedCommands"], change: "widens", text: "runs a command outside the sandbox"},
			{key: ["sandbox", "filesystem", "allowWrite"], change: "widens", text: "opens a further folder"},
			{key: ["sandbox", "filesystem", "denyRead"], change: "narrows", text: "hides a path from commands"},
			{
				key: ["sandbox", "filesystem", "denyWrite"]
				change: "narrows", text: "keeps commands from writing a path"
			},
			{key: ["sandbox", "network", "allowedDomains"], change: "widens", text: "opens the network"},
			{key: "disabledMcpjsonServers", change: "narrows", text: "switches off a server"},
			{key: "enableAllProjectMcpServers", change: "trust", text: "approves every server of the project"},
			{key: "enabledMcpjsonServers", change: "trust", text: "approves a server"},
			{key: "skipDangerousModePermissionPrompt", change: "trust", text: "accepts bypassing permissions"},
			{key: "skipAutoPermissionPrompt", change: "trust", text: "accepts the automatic mode"},
		]
		runs: ["apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh", "otelHeadersHelper"]
		rootOnly: [{kind: "hook", text: "hooks"}, {kind: "permission", text: "permission rules"}]
	}
}
