
// Only the hook that enforces rules is bridged here.
hook: quirks: bridge: {
	name:         "claude-code"
	bashVariable: "CLAUDE_CODE_GIT_BASH_PATH"
	tools: [{name: "Monitor", as: "Bash", when: command: "*"}]
	answers: [{
		events: ["PreToolUse"]
		block: hookSpecificOutput: {hookEventName: "{event}", permissionDecision: "deny", permissionDecisionReason: "{text}"}
	}, {
		notice: systemMessage: "{text}"
	}]
}
