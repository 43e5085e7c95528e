// The baseline. Publish this folder as a repository of its own, and tag its releases.
dotpack: ">=0.2"

inputs: {
	// The team that owns the repository, as the tracker spells it.
	team!: =~"^[a-z][a-z-]*$"
	// Where the team keeps its tickets.
	tracker: *"jira" | "linear"
}

mcp: tickets: {
	command: "\(inputs.tracker)-mcp"
	args: ["--team", inputs.team]
}

hooks: guard: {
	event:   "PreToolUse"
	matcher: "Bash"
	command: "sh ${AGENTS_OVERLAY_DIR}/guard.sh ${inputs.team}"
	bridge:  "auto"
}

permissions: deny: ["Bash(git push --force *)"]

// No repository can exclude, patch, shadow or switch off these.
locked: ["hook/guard", "permission/*"]

policy: "policy.cue"
