
hook: quirks: bridge: name: "cursor"
