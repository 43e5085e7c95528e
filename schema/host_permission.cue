
// A host's permission rules.
#Permission: {
	#Places

	// The key in the file that holds the rules, such as "permissions".
	key?: #Key | null

	quirks?: {
		// How it applies its rules to a call, for `dotpack can`.
		enforcement?: #Enforcement
	}
}
