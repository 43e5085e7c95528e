package native

import (
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/expansion"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// Document is a host's main settings file in one scope.
type Document struct {
	File   string // its location
	Fields value.Map
}

// Documents are a host's settings files. Of two, the earlier wins.
type Documents []Document

// At returns the value that holds for a key, or nil.
func (all Documents) At(key value.Path) value.Value {
	for _, d := range all {
		if v := d.Fields.At(key); v != nil && len(key) > 0 {
			return v
		}
	}
	return nil
}

func serverKey(host *adapters.Host) value.Path { return host.Locations[schema.KindServer].Key }

func withName(key value.Path, placeholder, name string) value.Path {
	key = slices.Clone(key)
	if at := slices.Index(key, placeholder); at >= 0 {
		key[at] = name
	}
	return key
}

// ReadProfile returns the rules for paths in the sandbox's profile, and in those that it extends.
func ReadProfile(host *adapters.Host, documents Documents) []*Rule {
	table := &host.Permissions
	var rules []*Rule
	var names []string
	seen := map[[2]string]bool{}
	for name := pick.Text(documents.At(table.ProfileKey)); name != "" && !slices.Contains(names, name); {
		key := withName(table.ProfilePaths, "{profile}", name)
		for _, d := range documents {
			add := func(at value.Path, base, below string, access value.Value) {
				if seen[[2]string{base, below}] {
					return
				}
				for _, r := range pathRules(table, base, below, pick.Text(access)) {
					r.File, r.Key, r.Value, seen[[2]string{base, below}] = d.File, slices.Concat(key, at), access, true
					rules = append(rules, r)
				}
			}
			for _, entry := range pick.Map(d.Fields.At(key)) {
				add(value.Path{entry.Key}, entry.Key, ".", entry.Value)
				for _, below := range pick.Map(entry.Value) {
					add(value.Path{entry.Key, below.Key}, entry.Key, below.Key, below.Value)
				}
			}
		}
		names = append(names, name)
		name = pick.Text(documents.At(append(key[:len(key)-1], "extends")))
	}
	return rules
}

// pathRules reads one entry, if it is about a path. The entry nearest to a file decides.
func pathRules(table *adapters.Permissions, base, below, access string) []*Rule {
	glob := path.Join(base, below)
	if base == table.ProfileProject {
		glob = path.Clean(below)
	}
	if _, isSmall := expansion.Glob(glob); !isSmall || access == "" || strings.HasPrefix(glob, ":") {
		return nil
	}
	r := &Rule{Decision: permission.Deny, Text: glob + " = " + access, Form: state.FormEntry, layer: sandboxLayer}
	isPattern := strings.ContainsAny(glob, "*?[")
	r.rank = func(q request) int {
		if isPattern {
			return math.MaxInt
		}
		return len(locate(glob, q.folders))
	}
	holds := func(q request) bool {
		if !isPattern {
			folder := strings.TrimSuffix(locate(glob, q.folders), "/")
			return strings.HasPrefix(q.subject+"/", folder+"/")
		}
		// A pattern is expanded when a command starts, so it keeps no new file from being made.
		_, err := os.Lstat(filepath.FromSlash(q.subject))
		return doublestar.ValidatePattern(glob) && matchGlob(glob, q) && (q.isReading() || err == nil)
	}
	r.covers = func(q request) bool { return (q.isReading() || q.isEditing()) && holds(q) }
	canonical := canonicalPath(glob)
	switch access {
	case "deny", "none":
		r.means(spell("Read", canonical))
	case "read":
		reading := *r
		reading.Decision, reading.isGrant = permission.Default, true
		r.covers = func(q request) bool { return q.isEditing() && holds(q) }
		// Outside the project, such an entry is there to allow reading.
		r.isGrant = base != table.ProfileProject
		if glob == "." {
			canonical = ""
		}
		r.means(spell("Edit", canonical))
		return []*Rule{r, &reading}
	default:
		r.Decision, r.isGrant = permission.Default, true
	}
	return []*Rule{r}
}
