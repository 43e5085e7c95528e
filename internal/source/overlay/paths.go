package overlay

import (
	"io/fs"
	"path"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/dotpack/dotpack/internal/base/expansion"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/plugin"
	"github.com/dotpack/dotpack/internal/source/resource"
)

// declaredPaths searches the places that the declaration gives for a kind.
func (f *finder) declaredPaths(info kind.Info, patterns []string) {
	for i, written := range patterns {
		at, pattern := f.at("paths", string(info.Kind), strconv.Itoa(i)), path.Clean(written)
		if !fs.ValidPath(pattern) || !doublestar.ValidatePattern(pattern) {
			f.fail(problem(at, `write a path or glob inside the overlay, such as "packs/*"`,
				"%q is not a pattern inside the overlay", written))
			continue
		}
		before := len(f.candidates)
		if !expansion.IsGlob(pattern) {
			if e := f.tree.find(pattern); e != nil {
				f.take(info, e, e.name(), nil)
			}
		} else {
			f.glob(info, pattern, nil)
		}
		if len(f.candidates) == before {
			f.warn(at, "correct the pattern, which starts at the overlay's root, or remove it",
				"the pattern %q finds no %s in the overlay %q", written, info.Kind, f.Name)
		}
	}
}

func (f *finder) glob(info kind.Info, pattern string, p *plugin.Plugin) {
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
		if matches(e) && mayHold(info, e) {
			f.take(info, e, e.below(base), p)
		}
	}
}

// mayHold reports whether something that a glob matched is worth reading as a source of the kind.
func mayHold(info kind.Info, e *entry) bool {
	_, isSource := resource.NameOf(info.Kind, e.path)
	isJSON := path.Ext(info.Suffix()) == ".json" && path.Ext(e.path) == ".json"
	return e.dir || isSource || isJSON || info.Shape == kind.Tree || isSpec(info.Kind, e)
}
