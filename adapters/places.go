package adapters

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// Writes returns the spellings of the place where dotpack puts a kind; none if the scope has no place for it.
func (h *Host) Writes(kind schema.Kind, scope schema.Scope, root state.Root) []Place {
	location := h.Locations[kind]
	paths := location.Project
	switch {
	case scope == schema.ScopeUser:
		paths = location.User
	case scope == schema.ScopeLocal && kind == schema.KindMemory:
		paths = location.Local
	case scope == schema.ScopeLocal:
		paths = slices.Concat(location.Local, location.Project)
	}
	return h.places(paths, location.Key, scope, root)
}

// Reads returns every place from which the host loads a kind: those that dotpack writes, then the others.
// The project and local scopes have the same.
func (h *Host) Reads(kind schema.Kind, scope schema.Scope, root state.Root) []Place {
	l := h.Locations[kind]
	return h.places(slices.Concat(l.Project, l.Local, l.User, l.Reads, l.Borrows), l.Key, scope, root)
}

// places returns those of the paths that belong to the scope, once each.
func (h *Host) places(paths []string, key value.Path, scope schema.Scope, root state.Root) []Place {
	var places []Place
	for _, name := range paths {
		moved := h.Path(name, root)
		isRepeated := slices.ContainsFunc(places, func(p Place) bool { return p.Path == moved })
		if isUserPath(name) == (scope == schema.ScopeUser) && !isRepeated {
			places = append(places, Place{moved, key})
		}
	}
	return places
}

// Path returns a path of the host's tables as a claim has it, moved by the first home variable that applies.
func (h *Host) Path(name string, root state.Root) string {
	for _, home := range h.Homes {
		if _, set := root.Anchors["$"+home.Variable]; !set || !isUserPath(name) {
			continue
		}
		for prefix := name; prefix != "."; prefix = path.Dir(prefix) {
			if to, ok := home.Moves[prefix]; ok {
				return path.Join("$"+home.Variable, to, name[len(prefix):])
			}
		}
	}
	return name
}

// Limit returns the number of bytes at which the host cuts always-on text in a scope, or zero.
func (h *Host) Limit(scope schema.Scope, view View) int {
	if scope == schema.ScopeUser && h.Memory.LimitProject {
		return 0
	}
	if setting := h.Memory.LimitSetting; setting.Path != "" && scope != schema.ScopeUser {
		number, _ := view.Document(setting.Path).At(setting.Key).(value.Number)
		if limit, err := strconv.Atoi(string(number)); err == nil && limit > 0 {
			return limit
		}
	}
	return h.MemoryLimit
}

func isUserPath(name string) bool { return strings.HasPrefix(name, "~/") }
