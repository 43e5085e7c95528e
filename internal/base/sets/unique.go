package sets

// Unique returns the names once each, in their order. Unlike the other functions, it returns nil for no names.
func Unique(names []string) []string {
	var kept []string
	seen := map[string]bool{}
	for _, name := range names {
		if !seen[name] {
			seen[name], kept = true, append(kept, name)
		}
	}
	return kept
}
