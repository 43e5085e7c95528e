// OpenAI's Codex CLI.

version: 1
title:   "Codex CLI"
program: "codex"
markers: [".codex", "~/.codex"]
homes: CODEX_HOME: "~/.codex"
quirks: {
	proven: "0.169.0"
	approvals: [{
		kinds: ["agent", "mcp-server", "hook", "permission", "setting"]
		place: {file: "~/.codex/config.toml", key: ["projects", "{dir}", "trust_level"]}
		values: ["trusted"]
		step: "start codex here and trust the project"
	}, {
		kinds: ["hook"]
		user: true
		place: {file: "~/.codex/config.toml", key: ["hooks", "state", "{file}:{event}:{group}:{index}", "trusted_hash"]}
		step: "start codex and approve each hook"
	}]
}

skill: {
	project: ".agents/skills"
	user:    "~/.agents/skills"
	alsoReads: [".codex/skills", "~/.codex/skills"]
	requires: ["description", "noBOM"]
	maxName: 64
	quirks: {
		manualFile: "agents/openai.yaml"
		manualText: "policy:\n  allow_implicit_invocation: false\n"
		forgives: [["colon", "brackets", "fence", "crlf"]]
	}
	reading: {
		subfolders: true
		quirks: {noLinks: true, inner: true}
	}
}

agent: {
	project:    ".codex/agents"
	user:       "~/.codex/agents"
	step:       "start codex here and trust the project"
	suffix:     ".toml"
	bodyKey:    "developer_instructions"
	statesName: true
	fields: {
		model: {values: inherit: "", pattern: #"^(gpt-|codex-|o\d)\S*$"#}
		effort: {native: "model_reasoning_effort", values: ["low", "medium", "high", "xhigh"]}
		sandbox_mode: {values: ["read-only", "workspace-write", "danger-full-access"], restricts: ["read-only"]}
	}
	quirks: {
		minBody: 1
		// This does not hold: a spawned agent runs in its parent's sandbox, whatever its file says.
		readOnly: sandbox_mode: "read-only"
		namedToHooks: true
		unhooked: ["WebSearch"]
	}
	reading: {
		subfolders: true
		requiredKeys: ["name", "developer_instructions"]
		quirks: {
			noLinks: true
			fields: {tools: "map", skills: "map"}
			// The keys of config.toml that bear on a session.
			only: [
				"nickname_candidates", "tools", "skills", "mcp_servers", "hooks", "features", "agents", "apps",
				"plugins", "memories", "approval_policy", "approvals_reviewer", "auto_review", "permissions",
				"default_permissions", "sandbox_workspace_write", "shell_environment_policy", "allow_login_shell",
				"web_search", "personality", "service_tier", "notify", "profile", "profiles", "model_provider",
				"model_providers", "review_model", "model_context_window", "model_auto_compact_token_limit",
				"model_reasoning_summary", "model_verbosity", "model_catalog_json", "plan_mode_reasoning_effort",
				"hide_agent_reasoning", "show_raw_agent_reasoning", "instructions", "model_instructions_file",
				"compact_prompt", "include_apps_instructions", "include_environment_context",
				"include_permissions_instructions", "include_collaboration_mode_instructions", "project_doc_max_bytes",
				"project_doc_fallback_filenames", "project_root_markers", "tool_output_token_limit",
				"background_terminal_max_timeout", "history", "openai_base_url",
			]
		}
	}
}

// Commands stay out of the shared folder, where hosts with commands of their own would find them again.
command: {
	project: ".codex/skills"
	user:    "~/.codex/skills"
	reuses: [".agents/skills", "~/.agents/skills"]
	form: "skill"
}

memory: {
	project: "AGENTS.md"
	user:    "~/.codex/AGENTS.md"
	alsoReads: ["AGENTS.override.md", "~/.codex/AGENTS.override.md"]
	loads: [["AGENTS.override.md"], ["AGENTS.md"]]
	userLoads: [["~/.codex/AGENTS.override.md"], ["~/.codex/AGENTS.md"]]
	fallbackSetting: {file: ".codex/config.toml", key: "project_doc_fallback_filenames"}
	limit: 32768
	limitSetting: {file: ".codex/config.toml", key: "project_doc_max_bytes"}
	quirks: limitProject: true
}

"mcp-server": {
	project:  ".codex/config.toml"
	user:     "~/.codex/config.toml"
	key:      "mcp_servers"
	sameName: "one"
	step:     "start codex here and trust the project"
	stdio: {command: "command", args: "args", env: "env"}
	http: {url: "url", headers: "http_headers"}
	fields: {
		cwd:                 "text"
		enabled:             "boolean"
		startup_timeout_sec: "number"
		tool_timeout_sec:    "number"
		enabled_tools:       "list"
		disabled_tools:      "list"
	}
	toolName: "mcp__{server}__{tool}"
	quirks: {
		namePattern:   "[^A-Za-z0-9_-]+"
		forwardKey:    "env_vars"
		bearerKey:     "bearer_token_env_var"
		headerVarsKey: "env_http_headers"
		oauth: {
			clientId: native:     "oauth.client_id"
			clientSecret: native: "oauth.client_secret"
			redirectUri: native:  "oauth.callback_url"
			callbackPort: {type: "count", native: "oauth.callback_port"}
			scopes: "list"
		}
	}
	reading: {
		ignoredKeys: ["headers"]
		quirks: merges: true
	}
}

hook: {
	project: ".codex/hooks.json"
	user:    "~/.codex/hooks.json"
	key:     "hooks"
	alsoReads: [".codex/config.toml", "~/.codex/config.toml"]
	step:     "start codex and approve each new or changed hook; until then it is skipped silently"
	userStep: "start codex and approve each new or changed hook; until then it is skipped silently"
	events: [
		"PreToolUse", "PostToolUse", "UserPromptSubmit", "Stop", "SessionStart", "SessionEnd",
		"PermissionRequest", "PreCompact", "PostCompact", "SubagentStart", "SubagentStop", "Interrupt",
	]
	tools: ["Bash", "Edit", "Write", {MultiEdit: "Edit", Edit: "apply_patch"}]
	eventMatch: "pattern"
	fixed: type:           "command"
	fields: statusMessage: "text"
	addsContext: true
	quirks: {
		onlyKeys: ["hooks", "description"]
		positional:     true
		windowsShell:   "cmd"
		windowsKey:     "commandWindows"
		defaultTimeout: 600
	}
}

// An answer with a key that the event does not support is dropped whole, and the call runs.
hook: quirks: bridge: {
	name:        "codex"
	underscores: true
	tools: [
		{name: "Bash", as: "Bash", split: "shell", from: "command"},
		{name: "apply_patch", split: "patch", from: "command"},
		{name: "view_image", as: "Read", arguments: file_path: "path"},
		{name: "spawn_agent", as: "Agent", arguments: {subagent_type: "agent_type", prompt: "message"}},
	]
	answers: [{
		events: ["PreToolUse"]
		block: hookSpecificOutput: {hookEventName: "{event}", permissionDecision: "deny", permissionDecisionReason: "{text}"}
		// It takes updatedInput only beside "allow", which lifts neither its rules nor its sandbox.
		rewrite: hookSpecificOutput: {hookEventName: "{event}", permissionDecision: "allow", updatedInput: "{input}"}
	}, {
		events: ["PermissionRequest"]
		block: hookSpecificOutput: {hookEventName: "{event}", decision: {behavior: "deny", message: "{text}"}}
		allow: hookSpecificOutput: {hookEventName: "{event}", decision: behavior: "allow"}
	}, {
		// A decision would take the place of the tool's result.
		events: ["PostToolUse"]
		block: hookSpecificOutput: {hookEventName: "{event}", additionalContext: "{text}"}
	}, {
		events: ["UserPromptSubmit", "Stop", "SubagentStop"]
		block: {decision: "block", reason: "{text}"}
	}, {
		events: ["UserPromptSubmit"]
		halt: {continue: false, stopReason: "{text}"}
	}, {
		events: ["PreToolUse", "PostToolUse", "UserPromptSubmit", "SessionStart", "SubagentStart"]
		context: hookSpecificOutput: {hookEventName: "{event}", additionalContext: "{text}"}
	}, {
		notice: systemMessage: "{text}"
	}]
}

permission: {
	project: ".codex/rules"
	user:    "~/.codex/rules"
	step:    "start codex here and trust the project"
	quirks: {
		style:  "prefix"
		suffix: ".rules"
		decisions: {deny: "forbidden", ask: "prompt", allow: "allow"}
		tools: Bash: "prefix_rule"
		serverDeny: "disabled_tools"
		serverAsk: ["tools", "{tool}", "approval_mode"]
		profileKey: "default_permissions"
		profilePaths: ["permissions", "{profile}", "filesystem"]
		profileProject: ":workspace_roots"
	}
}

permission: quirks: enforcement: {
	spellings: ["chained", "quoted"]
	plainOnly:   true
	serverAllow: "approve"
	lacks: ["Read", "Grep", "Glob", "LS"]
}

setting: {
	project: ".codex/config.toml"
	user:    "~/.codex/config.toml"
	step:    "start codex here and trust the project"

	quirks: {
		effects: [
			{key: ["features", "hooks"], values: [false], change: "hooksOff", text: "switches off every hook"},
			{key: ["features", "codex_hooks"], values: [false], change: "hooksOff", text: "switches off every hook"},
			{
				key: "sandbox_mode", values: ["danger-full-access"]
				change: "guardsOff", text: "switches off the sandbox, and with it the rules for paths"
			},
			{
				key: "sandbox_mode", values: ["workspace-write"]
				change: "widens", text: "lets commands write in the project"
			},
			{key: "sandbox_mode", values: ["read-only"], change: "narrows", text: "keeps commands from writing"},
			{
				key: "default_permissions", values: [":danger-full-access"]
				change: "guardsOff", text: "switches off the sandbox"
			},
			{
				key: ["profiles", "*", "sandbox_mode"], values: ["danger-full-access"]
				change: "widens", text: "switches off the sandbox"
			},
			{key: "approval_policy", values: ["never"], change: "widens", text: "never asks"},
			{key: "approval_policy", values: ["untrusted"], change: "narrows", text: "asks before most commands"},
			{key: ["sandbox_workspace_write", "network_access"], change: "widens", text: "opens the network"},
			{key: ["sandbox_workspace_write", "writable_roots"], change: "widens", text: "opens a further folder"},
			{
				key: ["mcp_servers", "*", "default_tools_approval_mode"], values: ["approve"]
				change: "widens", text: "runs tools without asking"
			},
			{
				key: ["mcp_servers", "*", "tools", "*", "approval_mode"], values: ["approve"]
				change: "widens", text: "runs a tool without asking"
			},
			{key: "projects", change: "trust", text: "records which projects are trusted"},
			{key: ["hooks", "state"], change: "trust", text: "records which hooks are approved"},
			{key: ["notice", "hide_full_access_warning"], change: "trust", text: "accepts running without a sandbox"},
		]
		runs: ["notify"]
		userOnly: [
			"chatgpt_base_url", "model_provider", "model_providers", "notify",
			"openai_base_url", "otel", "profile", "profiles",
		]
		rootOnly: [{kind: "permission", key: "permissions", text: "rules for paths"}]
	}
}
