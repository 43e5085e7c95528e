
hook: quirks: bridge: name: "hermes"
