// Pi, which has no subagents and no MCP servers.

version: 1
title:   "Pi"
program: "pi"
markers: [".pi", "~/.pi"]
homes: PI_CODING_AGENT_DIR: "~/.pi/agent"
quirks: proven:             "0.73.1"

skill: {
	project: ".agents/skills"
	user:    "~/.agents/skills"
	alsoReads: [".pi/skills", "~/.pi/agent/skills"]
	sameName: "one"
	requires: ["description", "strictYAML", "noBOM"]
	manualInvocation: true
	reading: subfolders: true
}

command: {
	project:  ".pi/prompts"
	user:     "~/.pi/agent/prompts"
	sameName: "one"
	fields: "argument-hint": "text"
	arguments:     "$ARGUMENTS"
	positional:    true
	firstPosition: 1
	escapes: "$@": "${@}"
}

memory: {
	project: "AGENTS.md"
	user:    "~/.pi/agent/AGENTS.md"
	alsoReads: ["CLAUDE.md", ".pi/APPEND_SYSTEM.md", "~/.pi/agent/CLAUDE.md", "~/.pi/agent/APPEND_SYSTEM.md"]
	loads: [["AGENTS.md"], ["CLAUDE.md"]]
	userLoads: [["~/.pi/agent/AGENTS.md"], ["~/.pi/agent/CLAUDE.md"]]
}
