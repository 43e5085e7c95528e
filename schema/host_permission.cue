
// The fields under permission. The rules have Claude Code's form: the lists deny, ask and allow.
#Permission: {
	#Places

	// The key in the file that holds the lists, such as "permissions". Default: the top of the file.
	key?: #Key | null

	quirks?: {
		// Another form than lists: a "map" by tool and pattern, a "policy" file, or a file of "prefix" rules.
		style?: "map" | "policy" | "prefix"
		// The decisions that it has, in its words, such as {deny: "forbidden", ask: "prompt"}. Default: all three.
		decisions?: #Names
		// Its names in a rule, such as {Bash: "Shell"}. Default: the canonical ones.
		tools?: #Names
		// With tools, a rule for an MCP server's tool, such as "Mcp({server}:{tool})".
		serverRule?: #Text
		// How a list has a command: as a "prefix" even without a wildcard, "split" as in git:push *,
		// as "words" that are regular expressions, or as a bare "glob".
		commands?: "prefix" | "split" | "words" | "glob"
		// How a list has a path: as a glob that is "anchored" by ./ and the like, a plain "glob", or a "literal".
		paths?: "anchored" | "glob" | "literal"
		// A rule for a domain also covers those below it, as on Qwen Code.
		subdomains?: bool
		// A rule that matches nothing, for a list that may not be missing, such as "Mcp(dotpack:none)".
		filler?: #Text
		// The end of dotpack's keys in a map, which keeps them apart from the user's, such as " *".
		keySuffix?: #Text
		// The ending of dotpack's own file, if the place is a folder, such as ".rules".
		suffix?: #Suffix
		// The argument that a policy looks at, such as {Read: "file_path"}.
		arguments?: #Names
		// The approval modes in which a policy's ask and allow hold, such as [{allow: "default"}].
		modes?: #Names
		// In its file for servers, the list of the rules' files and folders, such as "policyPaths".
		listKey?: #Key
		// The folder in the home that loads unlisted only while that list is empty, such as ".gemini/policies".
		listHome?: #Text
		// The list of withheld tools in a server's entry, such as "disabled_tools".
		serverDeny?: #Text
		// The key in a server's entry that takes the word for ask, such as ["tools", "{tool}", "approval_mode"].
		serverAsk?: #Key
		// In its file for servers, the key that names the sandbox's profile, such as "default_permissions".
		profileKey?: #Key
		// That profile's map of paths, such as ["permissions", "{profile}", "filesystem"].
		profilePaths?: #Key
		// The key in that map for the paths in the project, such as ":workspace_roots".
		profileProject?: #Text
		// What only a project's allow rules wait for, such as "start claude here and trust the folder".
		allowStep?: #Text
		// A file in git's syntax that also gets a project's read denials, such as ".cursorignore".
		ignoreFile?: #Path
		// How it applies its rules to a call, for `dotpack can`.
		enforcement?: #Enforcement
	}
}
