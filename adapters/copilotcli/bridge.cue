
hook: quirks: bridge: name: "copilot-cli"
