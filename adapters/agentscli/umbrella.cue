// The hosts that grew up around the .agents folder.

name: "agents-cli"
members: ["antigravity-cli", "codex", "gemini-cli"]
writers: {skill: "codex", memory: "codex"}
