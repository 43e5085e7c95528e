
hook: quirks: bridge: name: "claude-code"
