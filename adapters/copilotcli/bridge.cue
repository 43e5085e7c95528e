
// Its decision "allow" is not used, since it would lift the user's --deny-tool.
hook: quirks: bridge: {
	name: "copilot-cli"
	input: tool_response: "tool_result.text_result_for_llm"
	words: startup:       "new"
	tools: [
		{name: "Bash", as: "Bash"},
		{name: "Read", as: "Read", arguments: file_path: "path"},
		{name: "Write", as: "Write", arguments: {file_path: "path", content: "file_text"}},
		// With a GPT model it edits by patches, which hooks see under this name.
		{name: "Edit", when: input: "*", split: "patch", from: "input"},
		{name: "Edit", as: "Edit", arguments: {file_path: "path", old_string: "old_str", new_string: "new_str"}},
		{name: "Grep", as: "Grep", split: "list", from: "paths", arguments: path: "paths"},
		{name: "Glob", as: "Glob", split: "list", from: "paths", arguments: path: "paths"},
		{name: "Agent", as: "Agent", arguments: subagent_type: "agent_type"},
		{name: "skill", as: "Skill"},
	]
	answers: [{
		events: ["PreToolUse"]
		block: {permissionDecision: "deny", permissionDecisionReason: "{text}"}
		ask: {permissionDecision: "ask", permissionDecisionReason: "{text}"}
		rewrite: modifiedArgs: "{input}"
	}, {
		// A decision would take the place of the tool's result.
		events: ["PostToolUse", "PostToolUseFailure"]
		block: additionalContext: "{text}"
	}, {
		events: ["UserPromptSubmit", "Stop", "SubagentStop"]
		block: {decision: "block", reason: "{text}"}
	}, {
		events: ["PreToolUse", "PostToolUse", "PostToolUseFailure", "UserPromptSubmit", "SessionStart", "SubagentStart"]
		context: additionalContext: "{text}"
	}, {
		notice: {type: "progress", message: "{text}"}
	}]
	noticeApart: true
	oneContext: ["UserPromptSubmit"]
}
