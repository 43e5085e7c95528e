// Hermes Agent, from its documents. It has servers and hooks only in the user scope.

version: 1
title:   "Hermes Agent"
program: "hermes"
markers: [".hermes", ".hermes.md", "HERMES.md", "~/.hermes"]
homes: HERMES_HOME: "~/.hermes"

skill: {
	project: ".agents/skills"
	user:    "~/.hermes/skills"
	alsoReads: [".hermes/skills"]
	step: "run `hermes skills trust` here"
	requires: ["name", "description"]
	reading: subfolders: true
}

command: {
	project: ".hermes/skills"
	user:    "~/.hermes/skills"
	reuses: [".agents/skills"]
	step: "run `hermes skills trust` here"
	form: "skill"
}

memory: {
	project: "AGENTS.md"
	user:    "~/.hermes/SOUL.md"
	alsoReads: [".hermes.md", "HERMES.md", "AGENTS.override.md", "CLAUDE.md", ".cursorrules"]
	loads: [[".hermes.md"], ["HERMES.md"], ["AGENTS.override.md"], ["AGENTS.md"], ["CLAUDE.md"], [".cursorrules"]]
	// For the smallest models.
	limit:   20000
	limitOn: "eachFile"
	quirks: persona: true
}

"mcp-server": {
	user: "~/.hermes/config.yaml"
	key:  "mcp_servers"
	stdio: {command: "command", args: "args", env: "env"}
	http: {url: "url", headers: "headers"}
	sse: {fixed: transport: "sse", url: "url", headers: "headers"}
	fields: {
		enabled:         "boolean"
		tools:           "map"
		connect_timeout: "number"
		tool_timeout_sec: {type: "number", native: "timeout"}
	}
	reference: {open: "${", close: "}"}
}
