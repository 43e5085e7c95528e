// OpenCode. It takes the name of each kind's folder in the singular or the plural.

version: 1
title:   "OpenCode"
program: "opencode"
markers: [".opencode", "opencode.json", "opencode.jsonc", "~/.config/opencode"]
homes: {
	OPENCODE_CONFIG_DIR: "~/.config/opencode/AGENTS.md": "AGENTS.md"
	XDG_CONFIG_HOME: "~/.config"
}
jsonAllows: ["comments", "trailingCommas"]
quirks: proven: "1.18.33"

_private: [".opencode/opencode.json", ".opencode/opencode.jsonc"]
_model: {values: inherit: "", pattern: #"^[^\s/]+/\S+$"#}
_color: "^(#[0-9a-fA-F]{6}|primary|secondary|accent|success|warning|error|info)$"

skill: {
	project: ".agents/skills"
	user:    "~/.agents/skills"
	alsoReads: [
		".opencode/skills", ".opencode/skill",
		"~/.config/opencode/skills", "~/.config/opencode/skill", "~/.opencode/skills", "~/.opencode/skill",
		".claude/skills", "~/.claude/skills",
	]
	sameName: "one"
	disable: {files: _private, key: ["permission", "skill", "{name}"], value: "deny"}
	requires: ["name", "description"]
	quirks: {
		overriding: [".opencode/skills", "~/.config/opencode/skills"]
		forgives: [["colon", "crlf"], ["escapes", "fence", "bom", "crlf"]]
	}
	reading: {subfolders: true, quirks: inner: true}
}

agent: {
	project: ".opencode/agents"
	user:    "~/.config/opencode/agents"
	alsoReads: [
		".opencode/agents", ".opencode/agent",
		"~/.config/opencode/agents", "~/.config/opencode/agent", "~/.opencode/agents", "~/.opencode/agent",
	]
	sameName: "one"
	disable: {files: _private, key: ["agent", "{name}", "disable"], value: true}
	fields: {
		mode: values: ["subagent", "primary", "all"]
		model:       _model
		variant:     "text"
		temperature: "number"
		top_p:       "number"
		maxTurns: {type: "count", native: "steps"}
		maxSteps: "count"
		hidden:   "boolean"
		disable:  "boolean"
		permission: {type: "map", restricts: ["deny", "ask"]}
		options: "map"
		color: {
			pattern: _color
			values: {
				red:    "#ef4444"
				orange: "#f97316"
				yellow: "#eab308"
				green:  "#22c55e"
				cyan:   "#06b6d4"
				blue:   "#3b82f6"
				purple: "#a855f7"
				pink:   "#ec4899"
			}
		}
	}
	defaults: mode: "subagent"
	// One switch governs all writing.
	tools: {
		Bash:      "bash"
		Read:      "read"
		Edit:      "edit"
		Write:     "edit"
		MultiEdit: "edit"
		Grep:      "grep"
		Glob:      "glob"
		LS:        "list"
		WebFetch:  "webfetch"
		WebSearch: "websearch"
		TodoWrite: "todowrite"
		Agent:     "task"
		Task:      "task"
		Skill:     "skill"
	}
	toolStyle:  "switches"
	otherTools: "*_*"
	reading: {
		subfolders: true
		quirks: {
			fatal: true
			fields: {tools: "map", mode: values: ["subagent", "primary", "all"], color: pattern: _color}
		}
	}
}

command: {
	project: ".opencode/commands"
	user:    "~/.config/opencode/commands"
	alsoReads: [
		".opencode/commands", ".opencode/command",
		"~/.config/opencode/commands", "~/.config/opencode/command", "~/.opencode/commands", "~/.opencode/command",
	]
	sameName: "one"
	nested:   true
	fields: {agent: "text", model: _model, variant: "text", subtask: "boolean"}
	arguments:     "$ARGUMENTS"
	positional:    true
	firstPosition: 1
	shell: {open: "!`", close: "`"}
	quirks: greedy: true
}

memory: {
	project: "AGENTS.md"
	local:   ".opencode/AGENTS.local.md"
	user:    "~/.config/opencode/AGENTS.md"
	alsoReads: ["CLAUDE.md", "~/.claude/CLAUDE.md"]
	loads: [["AGENTS.md"], ["CLAUDE.md"]]
	userLoads: [["~/.config/opencode/AGENTS.md"], ["~/.claude/CLAUDE.md"]]
	quirks: {extra: "instructions", oneGroup: true}
}

"mcp-server": {
	project: ["opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"]
	local: _private
	user: ["~/.config/opencode/opencode.json", "~/.config/opencode/opencode.jsonc", "~/.config/opencode/config.json"]
	key: "mcp"
	alsoReads: ["~/.opencode/opencode.json"]
	sameName: "one"
	disable: {files: _private, key: ["mcp", "{name}", "enabled"], value: false}
	stdio: {fixed: type: "local", command: "command", env: "environment"}
	http: {fixed: type: "remote", url: "url", headers: "headers"}
	sse: {fixed: type: "remote", url: "url", headers: "headers"}
	fields: {enabled: "boolean", timeout: "count", cwd: "text"}
	toolName: "{server}_{tool}"
	reference: {open: "{env:", close: "}"}
	quirks: {
		active: ["{env:", "{file:"]
		milliseconds: true
		deniesByRule: true
		oauth: {
			clientId: native:     "oauth.clientId"
			clientSecret: native: "oauth.clientSecret"
			redirectUri: native:  "oauth.redirectUri"
			scopes: native:       "oauth.scope"
			callbackPort: {type: "count", native: "oauth.callbackPort"}
		}
	}
	reading: {
		ignoredKeys: ["env"]
		quirks: {
			merges:     true
			needsFixed: true
			fatal:      true
			fields: {type: values: ["local", "remote"], command: "list"}
		}
	}
}

hook: {
	project: ".opencode/plugins"
	user:    "~/.config/opencode/plugins"
	alsoReads: [
		".opencode/plugins", ".opencode/plugin",
		"~/.config/opencode/plugins", "~/.config/opencode/plugin", "~/.opencode/plugins", "~/.opencode/plugin",
	]
	suffix: ".js"
	events: ["PreToolUse", "PostToolUse", "UserPromptSubmit", "SessionStart", "Stop", "PreCompact", "PostCompact"]
	tools: [
		{Bash: "bash", Read: "read", Edit: "edit", Write: "write", MultiEdit: "multiedit"},
		{Edit: "apply_patch", Write: "apply_patch"},
		{Grep: "grep", Glob: "glob", LS: "list", WebFetch: "webfetch", WebSearch: "websearch"},
		{TodoWrite: "todowrite", Agent: "task", Task: "task", Skill: "skill"},
	]
	eventMatch:     "pattern"
	setsProjectDir: true
	addsContext:    true
	quirks: {plugin: "plugin.js", bridgedPlugin: "bridged.js"}
	reading: alsoSuffixes: [".ts"]
}

// The input comes from the generated plugin, which also reads the answers.
hook: quirks: bridge: {
	name: "opencode"
	tools: [
		{name: "bash", as: "Bash", arguments: cwd: "workdir"},
		{name: "read", as: "Read", arguments: file_path: "filePath"},
		{name: "write", as: "Write", arguments: file_path: "filePath"},
		{name: "edit", as: "Edit", arguments: _edit},
		{name: "multiedit", as: "Edit", split: "list", from: "edits", arguments: _edit},
		{name: "apply_patch", split: "patch", from: "patchText"},
		{name: "grep", as: "Grep", arguments: glob: "include"},
		{name: "skill", as: "Skill", arguments: skill: "name"},
	]
	answers: [{
		events: ["PreToolUse"]
		rewrite: hookSpecificOutput: updatedInput: "{input}"
	}, {
		events: ["PreToolUse", "PostToolUse", "UserPromptSubmit", "Stop"]
		block: {decision: "block", reason: "{text}"}
		halt: {continue: false, stopReason: "{text}"}
	}, {
		context: hookSpecificOutput: additionalContext: "{text}"
		notice: systemMessage:                          "{text}"
	}]
}

_edit: {file_path: "filePath", old_string: "oldString", new_string: "newString", replace_all: "replaceAll"}

permission: {
	project: ["opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"]
	local: _private
	user: ["~/.config/opencode/opencode.json", "~/.config/opencode/opencode.jsonc", "~/.config/opencode/config.json"]
	key: "permission"
	alsoReads: ["~/.opencode/opencode.json"]
	quirks: {
		style:     "map"
		keySuffix: " *"
		tools: {
			Bash:      "bash"
			Read:      "read"
			Edit:      "edit"
			Grep:      "grep"
			Glob:      "glob"
			LS:        "list"
			WebFetch:  "webfetch"
			WebSearch: "websearch"
			TodoWrite: "todowrite"
			Agent:     "task"
			Skill:     "skill"
		}
		serverRule: "{server}_{tool}"
	}
}

permission: quirks: enforcement: {
	spellings: ["chained", "nested"]
	aliases: [{Edit: "write"}, {Edit: "patch"}]
	ownKeys: ["external_directory", "doom_loop", "plan_enter", "plan_exit"]
	loadOrder: [
		"~/.config/opencode/config.json", "~/.config/opencode/opencode.json", "~/.config/opencode/opencode.jsonc",
		"opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc",
		"~/.opencode/opencode.json",
	]
	switches: "tools"
	agentKey: ["agent", "build", "permission"]
	builtIn: read: {"*.env": "ask", "*.env.*": "ask", "*.env.example": "allow"}
}

setting: {
	project: ["opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"]
	local: _private
	user: ["~/.config/opencode/opencode.json", "~/.config/opencode/opencode.jsonc", "~/.config/opencode/config.json"]
	alsoReads: ["~/.opencode/opencode.json"]

	quirks: {
		effects: [
			{key: "permission", values: ["allow"], change: "widens", text: "runs tools without asking"},
			{
				key: ["agent", "*", "permission"], values: ["allow"]
				change: "widens", text: "lets that agent run tools without asking, whatever the other rules say"
			},
			{key: ["agent", "*", "permission"], values: ["deny", "ask"], change: "narrows", text: "limits that agent"},
			{key: "tools", values: [false], change: "narrows", text: "withholds a tool"},
		]
		plugins: ["plugin"]
		ordered: ["permission", "tools", ["agent", "*", "permission"], ["agent", "*", "tools"]]
	}
}
