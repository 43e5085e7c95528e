
hook: quirks: bridge: name: "antigravity-cli"
