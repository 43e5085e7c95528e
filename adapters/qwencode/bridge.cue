
hook: quirks: bridge: name: "qwen-code"
