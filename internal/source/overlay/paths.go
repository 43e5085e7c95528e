package overlay

import (
	"io/fs"
	"path"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
)

// declaredPaths searches the places that the declaration gives for a kind.
func (f *finder) declaredPaths(kind schema.Kind, patterns []string) {
	for i, written := range patterns {
		at, pattern := f.at("paths", string(kind), strconv.Itoa(i)), path.Clean(written)
		if !fs.ValidPath(pattern) || !doublestar.ValidatePattern(pattern) {
			f.fail(problem(at, `write a path or glob inside the overlay, such as "packs/*"`, "%q is not a pattern inside the overlay", written))
			continue
		}
		before := len(f.sites)
		if !strings.ContainsAny(pattern, "*?[{") {
			if e := f.tree.find(pattern); e != nil {
				f.named(kind, e, e.name(), nil)
			}
		} else {
			f.glob(kind, pattern)
		}
		if len(f.sites) == before {
			f.warn(at, "correct the pattern, which starts at the overlay's root, or remove it", "the pattern %q finds no %s in the overlay %q", written, kind, f.Name)
		}
	}
}

func (f *finder) glob(kind schema.Kind, pattern string) {
	prefix, _ := doublestar.SplitPattern(pattern)
	base := f.tree.find(prefix)
	if base == nil || !base.dir {
		return
	}
	matches := func(e *entry) bool { return doublestar.MatchUnvalidated(pattern, e.path) }
	enters := func(e *entry) bool {
		return !matches(e) && (strings.Contains(pattern, "**") || e.depth <= strings.Count(pattern, "/"))
	}
	for _, e := range f.tree.walk(base, enters) {
		_, usual := resource.NameOf(kind, e.path)
		if matches(e) && (e.dir || usual || kind == schema.KindSkill || isSpec(e) || isJSON(kind) && path.Ext(e.path) == ".json") {
			f.named(kind, e, e.below(base), nil)
		}
	}
}
