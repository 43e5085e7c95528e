
hook: quirks: bridge: name: "gemini-cli"
