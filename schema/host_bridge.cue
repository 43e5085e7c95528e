
// A host's input to a hook, and the answers that it understands.
#Bridge: {
	// The built-in host whose table this is, such as "gemini-cli". A bridged command line carries it.
	name?: #Text
}
