
permission: {
	project: ".gemini/policies"
	user:    "~/.gemini/policies"
	step:    _trust
	quirks: {
		style:    "policy"
		suffix:   ".toml"
		listKey:  "policyPaths"
		listHome: ".gemini/policies"
		decisions: ["deny", {ask: "ask_user"}, "allow"]
		tools: [
			{Bash: "run_shell_command", Read: "read_file", Edit: "replace"},
			{Edit: "write_file", Write: "write_file", Grep: "grep_search", Glob: "glob", LS: "list_directory"},
			{WebFetch: "web_fetch", WebSearch: "google_web_search", TodoWrite: "write_todos"},
			{Agent: "invoke_agent", Skill: "activate_skill"},
		]
		arguments: {
			Bash:     "command"
			Read:     "file_path"
			Edit:     "file_path"
			WebFetch: "prompt"
			Agent:    "agent_name"
			Skill:    "name"
		}
		// In plan mode, either would outrank that mode's denials.
		modes: [{ask: "default", allow: "default"}, {ask: "autoEdit", allow: "autoEdit"}, {ask: "yolo"}]
	}
}
