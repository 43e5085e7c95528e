// One deny list and one guard, for seven hosts. Try: dotpack apply && dotpack can 'Bash(git -C . push)'
hosts: ["claude-code", "codex", "copilot-cli", "gemini-cli", "opencode", "pi", "qwen-code"]

// With dotpack on PATH, a hook behaves on every host as it does on Claude Code.
bridge: "auto"

// Each host gets these as rules of its own where it has any. The bridge stops what those miss.
permissions: deny: ["Bash(git push *)", "Read(./.env)", "Edit(./migrations/**)"]

// A script decides what a rule cannot: this one looks inside the file. It needs jq.
hooks: generated: {event: "PreToolUse", matcher: "Edit|Write", command: #"sh "$CLAUDE_PROJECT_DIR"/no-generated.sh"#}
