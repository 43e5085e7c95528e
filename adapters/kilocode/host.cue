// Kilo Code, which is built on OpenCode and also reads that host's opencode.json.

version: 1
title:   "Kilo Code"
program: "kilo"
markers: [".kilo", ".kilocode", "kilo.json", "kilo.jsonc", "~/.config/kilo", "~/.kilo"]
homes: XDG_CONFIG_HOME: "~/.config"
jsonAllows: ["comments", "trailingCommas"]
quirks: {name: "kilo-code", proven: "7.7.7"}

_private: [".kilo/kilo.json", ".kilo/kilo.jsonc"]
_model: {values: inherit: "", pattern: #"^[^\s/]+/\S+$"#}
_color: "^(#[0-9a-fA-F]{6}|primary|secondary|accent|success|warning|error|info)$"

_files: {
	project: ["kilo.json", "kilo.jsonc", ".kilo/kilo.json", ".kilo/kilo.jsonc"]
	local: _private
	user: ["~/.config/kilo/kilo.json", "~/.config/kilo/kilo.jsonc"]
	alsoReads: ["opencode.json", "opencode.jsonc"]
}

_tools: {
	Bash:      "bash"
	Read:      "read"
	Edit:      "edit"
	Grep:      "grep"
	Glob:      "glob"
	WebFetch:  "webfetch"
	WebSearch: "websearch"
	TodoWrite: "todowrite"
	Agent:     "task"
	Skill:     "skill"
}

skill: {
	project: ".agents/skills"
	user:    "~/.agents/skills"
	alsoReads: [
		".kilo/skills", ".kilocode/skills", ".claude/skills", "~/.kilo/skills", "~/.config/kilo/skills", "~/.claude/skills",
	]
	sameName: "one"
	disable: {files: _private, key: ["permission", "skill", "{name}"], value: "deny"}
	requires: ["name", "description"]
	quirks: {overriding: [".kilo/skills", "~/.kilo/skills"], forgives: [["colon"]]}
	reading: {subfolders: true, quirks: {dotted: true, inner: true}}
}

agent: {
	project: ".kilo/agents"
	user:    "~/.config/kilo/agents"
	alsoReads: [".kilocode/agents", "~/.kilo/agents"]
	sameName: "one"
	disable: {files: _private, key: ["agent", "{name}", "disable"], value: true}
	fields: {
		mode: values: ["subagent", "primary", "all"]
		model:       _model
		temperature: "number"
		top_p:       "number"
		maxTurns: {type: "count", native: "steps"}
		hidden: "boolean"
		permission: {type: "map", restricts: ["deny", "ask"]}
		color: pattern: _color
	}
	defaults: mode: "subagent"
	// One switch governs all writing.
	tools: [_tools, {Write: "edit", MultiEdit: "edit", Task: "task"}]
	toolStyle:  "switches"
	otherTools: "*_*"
	reading: {
		subfolders: true
		quirks: fields: {tools: "map", mode: values: ["subagent", "primary", "all"], color: pattern: _color}
	}
}

rule: {
	project: ".kilo/rules"
	user:    "~/.kilo/rules"
	alsoReads: [".kilocode/rules"]
	quirks: unread: [
		".kilocode/rules-architect", ".kilocode/rules-ask", ".kilocode/rules-code", ".kilocode/rules-debug",
		".kilocode/rules-orchestrator",
	]
}

command: {
	project:  ".kilo/commands"
	user:     "~/.config/kilo/commands"
	sameName: "one"
	nested:   true
	fields: {agent: "text", model: _model, subtask: "boolean"}
	arguments:     "$ARGUMENTS"
	positional:    true
	firstPosition: 1
	shell: {open: "!`", close: "`"}
	quirks: {greedy: true, unread: ".kilocode/workflows"}
}

memory: {
	project: "AGENTS.md"
	user:    "~/.config/kilo/AGENTS.md"
	alsoReads: ["CLAUDE.md", "~/.claude/CLAUDE.md"]
	loads: [["AGENTS.md"], ["CLAUDE.md"]]
	userLoads: [["~/.config/kilo/AGENTS.md"], ["~/.claude/CLAUDE.md"]]
	quirks: {extra: "instructions", oneGroup: true}
}

_entries: {
	stdio: {fixed: type: "local", command: "command", env: "environment"}
	http: {fixed: type: "remote", url: "url", headers: "headers"}
	sse: {fixed: type: "remote", url: "url", headers: "headers"}
	fields: {enabled: "boolean", timeout: "count"}
	inherits: true
}
_entryQuirks: {active: ["{env:", "{file:"], milliseconds: true, deniesByRule: true}

// A reference in a project's file makes it drop that file, denials included.
"mcp-server": {
	_files
	_entries
	key:      "mcp"
	sameName: "one"
	disable: {files: _private, key: ["mcp", "{name}", "enabled"], value: false}
	toolName: "{server}_{tool}"
	quirks: unread: ".kilocode/mcp.json"
	quirks: {_entryQuirks, atHome: {_entries, _entryQuirks, reference: {open: "{env:", close: "}"}}}
	reading: {
		ignoredKeys: ["env", "cwd"]
		quirks: {
			merges:     true
			needsFixed: true
			voids:      true
			fields: {type: values: ["local", "remote"], command: "list"}
		}
	}
}

hook: {
	project: ".kilo/plugins"
	user:    "~/.config/kilo/plugins"
	suffix:  ".js"
	events: ["PreToolUse", "PostToolUse", "UserPromptSubmit", "SessionStart", "Stop", "PreCompact", "PostCompact"]
	tools: [_tools, {Write: "write", MultiEdit: "multiedit", Task: "task"}, {Edit: "apply_patch", Write: "apply_patch"}]
	eventMatch:     "pattern"
	setsProjectDir: true
	addsContext:    true
	quirks: {plugin: "../opencode/plugin.js", bridgedPlugin: "../opencode/bridged.js"}
	reading: alsoSuffixes: [".ts"]
}

// The input comes from the generated plugin, which also reads the answers. A Stop hook cannot make it go on.
hook: quirks: bridge: {
	name: "kilo-code"
	tools: [
		{name: "bash", as: "Bash", arguments: cwd: "workdir"},
		{name: "background_process", as: "Bash", when: command: "*", arguments: cwd: "workdir"},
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
		events: ["PreToolUse", "PostToolUse", "UserPromptSubmit"]
		block: {decision: "block", reason: "{text}"}
		halt: {continue: false, stopReason: "{text}"}
	}, {
		context: hookSpecificOutput: additionalContext: "{text}"
		notice: systemMessage:                          "{text}"
	}]
}

_edit: {file_path: "filePath", old_string: "oldString", new_string: "newString", replace_all: "replaceAll"}

permission: {
	_files
	key: "permission"
	quirks: {style: "map", keySuffix: " *", tools: _tools, serverRule: "{server}_{tool}"}
}

permission: quirks: enforcement: {
	spellings: ["chained", "nested"]
	aliases: [{Edit: "write"}, {Edit: "patch"}]
	ownKeys: ["external_directory", "doom_loop", "plan_enter", "plan_exit", "background_process"]
	loadOrder: [
		"~/.config/kilo/kilo.json", "~/.config/kilo/kilo.jsonc", "kilo.json", "kilo.jsonc", "opencode.json", "opencode.jsonc",
		".kilo/kilo.jsonc", ".kilo/kilo.json",
	]
	switches: "tools"
	agentKey: ["agent", "code", "permission"]
	builtIn: read: {"*.env": "ask", "*.env.*": "ask", "*.env.example": "allow"}
}

setting: {
	_files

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
