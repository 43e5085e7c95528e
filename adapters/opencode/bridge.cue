
hook: quirks: bridge: name: "opencode"
