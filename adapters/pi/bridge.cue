
hook: quirks: bridge: name: "pi"
