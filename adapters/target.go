package adapters

import (
	"cmp"
	"path"
	"slices"
	"sync"

	"github.com/dotpack/dotpack/schema"
)

// target is a declared host, with its places in this scope.
type target struct {
	*Host
	spots map[schema.Kind]spot
}

// spot is where a target keeps one kind. Its lists have links resolved.
type spot struct {
	Place          // Path is empty if there is none
	real           string
	reads, borrows []string
}

// lockedView lets jobs that run side by side ask the view.
type lockedView struct {
	mu   sync.Mutex
	view View
}

func (v *lockedView) real(path string) string {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.view.Real(path)
}

func (v *lockedView) shared(path string) bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.view.Shared(path)
}

// locate settles each target's places, and the order in which targets get each kind.
func (r *renderer) locate() {
	for _, t := range r.targets {
		t.spots = map[schema.Kind]spot{}
	}
	r.order = map[schema.Kind][]*target{}
	for _, kind := range schema.Kinds() {
		r.order[kind] = slices.SortedStableFunc(slices.Values(r.targets), func(a, b *target) int {
			return cmp.Compare(a.dependence(kind), b.dependence(kind))
		})
		for _, t := range r.order[kind] {
			t.spots[kind] = r.spotOf(t, kind)
		}
	}
	r.locateUserMemory()
	r.locateLocalMemory()
}

// dependence ranks a host by how much its place for a kind depends on others'.
func (h *Host) dependence(kind schema.Kind) int {
	switch location := h.Locations[kind]; {
	case h.Canonical:
		return 0
	case location.Borrows == nil && !location.Exclusive:
		return 1
	}
	return 2
}

func (r *renderer) spotOf(t *target, kind schema.Kind) spot {
	location := t.Locations[kind]
	s := spot{Place: r.choose(t, kind)}
	if s.Path != "" {
		s.real = r.View.Real(s.Path)
	}
	for _, place := range t.Reads(kind, r.Scope, r.Root) {
		s.reads = append(s.reads, r.View.Real(place.Path))
	}
	for _, place := range t.places(location.Borrows, nil, r.Scope, r.Root) {
		s.borrows = append(s.borrows, r.View.Real(place.Path))
	}
	if kind == schema.KindHook && r.voidsBorrowedHooks(t) {
		s.reads = slices.DeleteFunc(s.reads, func(area string) bool { return slices.Contains(s.borrows, area) })
		s.borrows = nil
	}
	return s
}

// voidsBorrowedHooks reports whether the canonical host gets a hook for which t ignores that host's file.
func (r *renderer) voidsBorrowedHooks(t *target) bool {
	at := slices.IndexFunc(r.targets, func(other *target) bool { return other.Canonical })
	return at >= 0 && t.Hooks.Types != nil && slices.ContainsFunc(r.Resources, func(resource *schema.Resource) bool {
		return slices.Contains(resource.Hosts, r.targets[at].Name) &&
			slices.ContainsFunc(resource.Hooks, func(hook schema.Hook) bool { return t.Hooks.refuses(hook.Extra) })
	})
}

// choose picks among the spellings of a target's place for a kind.
func (r *renderer) choose(t *target, kind schema.Kind) Place {
	places := t.Writes(kind, r.Scope, r.Root)
	if len(places) == 0 {
		return Place{}
	}
	if t.Locations[kind].Exclusive {
		at := slices.IndexFunc(places, func(p Place) bool { return r.present(p.Path) || r.writtenForAnother(t, kind, p.Path) })
		places = []Place{places[max(at, 0)]}
	}
	if r.Scope == schema.ScopeLocal && t.inOneFile(kind) {
		places = slices.DeleteFunc(places, func(p Place) bool { return r.View.Shared(p.Path) })
		if len(places) == 0 {
			return Place{}
		}
		if slices.Contains(t.Locations[kind].Local, places[0].Path) {
			places = slices.DeleteFunc(places, func(p Place) bool { return !slices.Contains(t.Locations[kind].Local, p.Path) })
		}
	}
	if len(places) == 1 {
		return places[0]
	}
	return places[max(slices.IndexFunc(places, func(p Place) bool { return r.View.Exists(p.Path) }), 0)]
}

// inOneFile reports whether the resources of a kind share a file, rather than a folder.
func (h *Host) inOneFile(kind schema.Kind) bool {
	return kind == schema.KindMemory || kind == schema.KindServer || kind == schema.KindHook && h.Hooks.Suffix == ""
}

// present reports whether a file is there by no doing of this scope.
func (r *renderer) present(path string) bool {
	return r.View.Exists(path) || r.Scope == schema.ScopeLocal && r.View.Shared(path)
}

// writtenForAnother reports whether some resource goes to path for a host other than t.
func (r *renderer) writtenForAnother(t *target, kind schema.Kind, path string) bool {
	return slices.ContainsFunc(r.targets, func(other *target) bool {
		return other != t && other.spots[kind].Path == path && slices.ContainsFunc(r.Resources, func(resource *schema.Resource) bool {
			return resource.Kind == kind && slices.Contains(resource.Hosts, other.Name)
		})
	})
}

// noPlace words the loss of a kind for which a target has no place in this scope.
func (r *renderer) noPlace(t *target, kind schema.Kind) string {
	what := "kind " + string(kind) + " not yet supported by " + t.Name
	switch location, known := t.Locations[kind]; {
	case !known:
		return what
	case r.Scope == schema.ScopeUser && kind == schema.KindMemory && t.Memory.Persona:
		return "always-on text until " + t.Name + " has made its " + path.Base(location.User[0]) + ": creating that file would replace its persona"
	case r.Scope == schema.ScopeUser:
		return what + " in the user scope"
	case r.Scope == schema.ScopeLocal && location.Project != nil:
		return "no private place for kind " + string(kind)
	}
	return what + " in a project"
}
