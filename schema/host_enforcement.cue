
// How a host applies its permission rules. One whose rules are Claude Code's applies them as Claude Code does.
#Enforcement: {
	// The ways to write a command that its rules see through, such as ["chained", "assigned"].
	spellings?: [...#Spelling]
	// It sees no command of a line that has a redirect, an assignment, an expansion or nesting, as on Codex.
	plainOnly?: bool
	// A rule that allows a command does not allow sending its output to a file, as on Gemini CLI.
	asksForRedirects?: bool
	// The programs to whose arguments it applies rules about paths, such as ["cat"]. Redirects then count too.
	filePrograms?: [...#Text]
	// Further names of tools, such as {Bash: "Shell"}.
	aliases?: #Names
	// Keys of a map that look like a server's tool and are none, such as ["doom_loop"].
	ownKeys?: [...#Text]
	// Keys beside the rules for whose wrong value it refuses the file, such as {defaultMode: values: ["plan"]}.
	checked?: #Fields
	// Its files, with the one that wins last, such as ["~/.config/opencode/opencode.json", "opencode.json"].
	loadOrder?: [...#Text]
	// Settings that list tools, such as [{key: ["tools", "exclude"], decision: "deny"}].
	lists?: [...#RuleSetting]
	// A setting that maps tools to booleans, such as "tools".
	switches?: #Key
	// The usual agent's rules, which follow the others, such as ["agent", "build", "permission"].
	agentKey?: #Key
	// The word that allows a tool at serverAsk, such as "approve".
	serverAllow?: #Text
	// Files whose lines deny reading, such as ".geminiignore", each with the key that can switch it off.
	ignores?: [...#Setting]
	// Rules that precede those of a map, such as {read: "*.env": "ask"}.
	builtIn?: #Values
	// Canonical denials that no rule can lift, such as ["Read(.env)"].
	refuses?: [...#Text]
	// The canonical tools that it does not have, such as ["Read"].
	lacks?: [...#Text]
}

// A setting that lists tools with one decision.
#RuleSetting: {
	// Its key, such as ["tools", "exclude"].
	key!: #Key
	// What it means for them, such as "deny".
	decision!: "deny" | "ask" | "allow"
	// Its place among policies, such as 400.
	priority?: #Size
}

#Spelling: "line" | "chained" | "nested" | "assigned" | "redirected" | "quoted" | "shell"
