package state

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// Root gives meaning to the paths in claims and plans.
type Root struct {
	// Dir is the project's folder, or the home for the user scope: absolute, with links resolved.
	Dir string
	// User is set for the user scope, where links may lead anywhere.
	User bool
	// Anchors are further places that a path may start with, by name: in the user scope
	// variables such as "$AGENTS_HOME", and in a project [AnchorExclude] and [AnchorHooks].
	Anchors map[string]string
	// Store is the path of the store: ".agents" in a project.
	Store string
}

// The only places under .git that a plan can write, and only where the root lists them.
const (
	AnchorExclude = "$GIT_EXCLUDE" // the file info/exclude
	AnchorHooks   = "$GIT_HOOKS"   // the folder of git's hooks
)

// LedgerDir returns the path of the folder that holds the ledger.
func (r Root) LedgerDir() string {
	if r.User {
		return r.Store + "/.dotpack"
	}
	return ".dotpack"
}

// LocalDir returns the path of the folder that holds what belongs to this checkout alone.
func (r Root) LocalDir() string { return r.LedgerDir() + "/local" }

// Split returns the place that path starts from, and the rest of it.
// It fails for an anchor that the root lacks. It does not check the rest.
func (r Root) Split(path string) (base, rest string, ok bool) {
	first, rest, _ := strings.Cut(path, "/")
	if base, ok := r.Anchors[first]; ok {
		return base, rest, true
	}
	if r.User {
		return r.Dir, rest, first == "~"
	}
	return r.Dir, path, !strings.HasPrefix(first, "$GIT_")
}

// Abs returns the location of path on this machine, without resolving links.
// It is empty for an anchor that the root lacks.
func (r Root) Abs(path string) string {
	base, rest, ok := r.Split(path)
	if !ok {
		return ""
	}
	return filepath.Join(base, filepath.FromSlash(rest))
}

// Rel is the reverse of [Root.Abs]. It fails for a location that no path reaches.
func (r Root) Rel(location string) (string, bool) {
	if rest, ok := below(r.Dir, location); ok {
		if r.User {
			return strings.TrimSuffix("~/"+rest, "/"), true
		}
		return rest, true
	}
	for _, anchor := range slices.Sorted(maps.Keys(r.Anchors)) {
		if rest, ok := below(r.Anchors[anchor], location); ok {
			return strings.TrimSuffix(anchor+"/"+rest, "/"), true
		}
	}
	return "", false
}

func below(dir, location string) (string, bool) {
	if location == dir {
		return "", true
	}
	const separator = string(filepath.Separator)
	rest, ok := strings.CutPrefix(location, strings.TrimSuffix(dir, separator)+separator)
	return filepath.ToSlash(rest), ok
}
