
hook: quirks: bridge: name: "codex"
