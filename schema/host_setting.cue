
// A host's main settings file.
#MainSettings: {
	#Places

	// In these keys, "*" stands for any one key, and each covers all that lies below it.
	quirks?: {
		// The settings that bear on an agent's rights, such as disableAllHooks. The first that fits counts.
		effects?: [...#SettingEffect]
		// Keys whose value is a command, such as "apiKeyHelper". One that is called command needs no entry.
		runs?: [...#Key]
		// Lists of code that it loads, such as "plugin".
		plugins?: [...#Key]
		// Keys that it ignores in a project, such as "notify".
		userOnly?: [...#Key]
		// Maps in which the last key that matches wins, such as "permission".
		ordered?: [...#Key]
		// What a project loses if it is started in a subfolder, such as {kind: "hook", text: "hooks"}.
		rootOnly?: [...#RootOnly]
	}
}

// What a setting does to an agent's rights.
#SettingEffect: {
	// The setting's key, such as ["permissions", "defaultMode"].
	key!: #Key
	// The values that have the effect, such as ["bypassPermissions"]. Default: any but false.
	values?: [...#Scalar]
	// Its sort, such as "trust" for a record of the user's consent, which a declaration may not hold.
	// doctor names "hooksOff" and "guardsOff". The plan also marks "widens", and the removal of "narrows".
	change!: "hooksOff" | "guardsOff" | "widens" | "narrows" | "trust"
	// What it does, such as "switches off every hook".
	text!: #Text
}

// Something that holds only if the host starts in the project's own folder.
#RootOnly: {
	// Its kind, such as "permission".
	kind!: #Text
	// If only a part of the kind is lost, the key that holds it, such as "permissions".
	key?: #Key
	// What is lost, such as "rules for paths".
	text!: #Text
}
