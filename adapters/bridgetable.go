package adapters

// Bridge describes what a host gives a hook, and the answers that it understands.
type Bridge struct {
	// Name is the built-in host whose table this is, such as "gemini-cli". A host that extends it has the same.
	// It is empty if the host's hooks cannot be bridged.
	Name string
}
