package overlay

import "github.com/dotpack/dotpack/schema"

// Matches reports whether a glob of include or exclude matches an id.
func Matches(glob string, id schema.ID) bool { return (&pattern{glob: glob}).matches(id) }
