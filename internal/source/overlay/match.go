package overlay

import (
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/dotpack/dotpack/schema"
)

// Matches reports whether a glob of include or exclude matches an id.
func Matches(glob string, id schema.ID) bool { return (&pattern{glob: glob}).matches(id) }

// MatchesAnyKind reports whether a glob matches an id. It lets * cross the slashes of a nested name.
func MatchesAnyKind(glob string, id schema.ID) bool {
	flat := func(text string) string { return strings.ReplaceAll(text, "/", "\x00") }
	return doublestar.MatchUnvalidated(glob, string(id)) || doublestar.MatchUnvalidated(flat(glob), flat(string(id)))
}
