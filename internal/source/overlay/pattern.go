package overlay

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
)

// Matches reports whether a glob of include or exclude matches an id.
func Matches(glob string, id schema.ID) bool { return (&pattern{glob: glob}).matches(id) }

// MatchesAnyKind reports whether a glob matches an id. It lets * cross the slashes of a nested name.
func MatchesAnyKind(glob string, id schema.ID) bool {
	flat := func(text string) string { return strings.ReplaceAll(text, "/", "\x00") }
	return doublestar.MatchUnvalidated(glob, string(id)) || doublestar.MatchUnvalidated(flat(glob), flat(string(id)))
}

// pattern is a glob over ids.
type pattern struct {
	glob  string
	field []string // where it is declared
	hosts []string // of an except
	used  bool
	// spares are the locked skills, from which it takes no file.
	spares []*item
}

// matches is [MatchesAnyKind], but a pattern matches what is no resource, such as a plain file or a manifest's
// guidance, only if it spells out that kind, as "file/tests/**" does.
func (p *pattern) matches(id schema.ID) bool {
	if k := id.Kind(); schema.ID(p.glob).Kind() != k && kind.Of(k).Shape == 0 {
		return false
	}
	matched := MatchesAnyKind(p.glob, id)
	p.used = p.used || matched
	return matched
}

// matching returns the patterns that match any of a thing's ids.
func matching(patterns []*pattern, ids ...schema.ID) []*pattern {
	var matched []*pattern
	for _, p := range patterns {
		if slices.ContainsFunc(ids, p.matches) {
			matched = append(matched, p)
		}
	}
	return matched
}

// isExact reports whether the pattern has no wildcard.
func (p *pattern) isExact() bool {
	for i := 0; i < len(p.glob); i++ {
		if p.glob[i] == '\\' {
			i++
		} else if strings.IndexByte("*?[{", p.glob[i]) >= 0 {
			return false
		}
	}
	return true
}
