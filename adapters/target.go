package adapters

import (
	"cmp"
	"path"
	"slices"
	"sync"

	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// target is a declared host, with its places in this scope.
type target struct {
	*Host
	resolved map[schema.Kind]resolvedLocation
}

// resolvedLocation is a [Location] in one scope.
type resolvedLocation struct {
	Place // where dotpack writes; Path is empty if there is no such place
	// These have links resolved.
	real          string
	reads, reuses []string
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

func (v *lockedView) document(path string) value.Map {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.view.Document(path)
}

// locate settles each target's places, and the order in which targets get each kind.
func (r *renderer) locate() {
	for _, t := range r.targets {
		t.resolved = map[schema.Kind]resolvedLocation{}
	}
	r.order = map[schema.Kind][]*target{}
	for _, kind := range schema.Kinds() {
		r.order[kind] = slices.SortedStableFunc(slices.Values(r.targets), func(a, b *target) int {
			return cmp.Compare(a.dependence(kind), b.dependence(kind))
		})
		for _, t := range r.order[kind] {
			t.resolved[kind] = r.resolve(t, kind)
		}
	}
	r.dropIgnoredHookFiles()
	r.locateUserMemory()
	r.locateLocalMemory()
	r.reuseMemory()
}

// dependence ranks a host by how much its place for a kind depends on other hosts' places.
func (h *Host) dependence(kind schema.Kind) int {
	switch location := h.Locations[kind]; {
	case h.Canonical:
		return 0
	case location.Borrows == nil && !location.Exclusive:
		return 1
	case location.Primary:
		return 2
	}
	return 3
}

func (r *renderer) resolve(t *target, kind schema.Kind) resolvedLocation {
	l := resolvedLocation{Place: r.choose(t, kind)}
	if t.Locations[kind].NeedsFile && l.Path != "" && !r.View.Exists(l.Path) {
		l.Place = Place{}
	}
	if l.Path != "" {
		l.real = r.View.Real(l.Path)
	}
	for _, place := range t.Reads(kind, r.Scope, r.Root) {
		l.reads = append(l.reads, r.View.Real(place.Path))
	}
	for _, place := range t.places(t.Locations[kind].Borrows, kind, r.Scope, r.Root) {
		l.reuses = append(l.reuses, r.View.Real(place.Path))
	}
	return l
}

// choose picks among the spellings of a target's place for a kind.
func (r *renderer) choose(t *target, kind schema.Kind) Place {
	places := t.Writes(kind, r.Scope, r.Root)
	if len(places) == 0 {
		return Place{}
	}
	location := t.Locations[kind]
	if location.Exclusive {
		isInUse := func(p Place) bool { return r.present(p.Path) || r.writtenForAnother(t, kind, p.Path) }
		places = []Place{firstOrDefault(places, isInUse)}
	}
	if r.Scope == schema.ScopeLocal && t.inOneFile(kind) {
		places = slices.DeleteFunc(places, func(p Place) bool { return r.View.Shared(p.Path) })
		if len(places) == 0 {
			return Place{}
		}
		if slices.Contains(location.Local, places[0].Path) {
			places = slices.DeleteFunc(places, func(p Place) bool { return !slices.Contains(location.Local, p.Path) })
		}
	}
	// Another host that reads the file would act on entries that are not meant for it, or drop the whole file.
	isReadByAnother := func(p Place) bool { return r.readByAnother(t, kind, p.Path) }
	if unread := slices.DeleteFunc(slices.Clone(places), isReadByAnother); len(unread) > 0 {
		places = unread
	}
	if len(places) == 1 {
		return places[0]
	}
	return firstOrDefault(places, func(p Place) bool { return r.View.Exists(p.Path) })
}

// readByAnother reports whether a host other than t reads path beside its own place.
func (r *renderer) readByAnother(t *target, kind schema.Kind, path string) bool {
	return slices.ContainsFunc(r.targets, func(other *target) bool {
		isPath := func(name string) bool { return other.Path(name, r.Root) == path }
		return other != t && slices.ContainsFunc(other.Locations[kind].Reads, isPath)
	})
}

// firstOrDefault returns the first item that fits, or else the very first.
func firstOrDefault[T any](items []T, fits func(T) bool) T {
	return items[max(slices.IndexFunc(items, fits), 0)]
}

// inOneFile reports whether the resources of a kind share a file, rather than a folder.
func (h *Host) inOneFile(k schema.Kind) bool {
	return !kind.Of(k).IsWholeFiles() && h.Format(k).Suffix == ""
}

// present reports whether a file is there, or will be, without this scope having written it.
func (r *renderer) present(path string) bool {
	return r.View.Exists(path) || r.Scope == schema.ScopeLocal && r.View.Shared(path)
}

// writtenForAnother reports whether some resource goes to path for a host other than t.
func (r *renderer) writtenForAnother(t *target, kind schema.Kind, path string) bool {
	return slices.ContainsFunc(r.targets, func(other *target) bool {
		isForOther := func(resource *schema.Resource) bool {
			return resource.Kind == kind && slices.Contains(resource.Hosts, other.Name)
		}
		return other != t && other.resolved[kind].Path == path && slices.ContainsFunc(r.Resources, isForOther)
	})
}

// noPlace words the loss of a kind for which a target has no place in this scope.
func (r *renderer) noPlace(t *target, kind schema.Kind) string {
	what := "kind " + string(kind) + " not yet supported by " + t.Name
	switch location, known := t.Locations[kind]; {
	case !known:
		return what
	case r.Scope == schema.ScopeUser && kind == schema.KindMemory && t.Memory.Persona && len(location.User) > 0:
		return "always-on text until " + t.Name + " has made its " + path.Base(location.User[0]) +
			": creating that file would replace its persona"
	case r.Scope == schema.ScopeUser && location.NeedsFile && len(location.User) > 0:
		return "kind " + string(kind) + " until " + t.Name + " has made its " + path.Base(location.User[0]) +
			": creating that file would replace its defaults"
	case r.Scope == schema.ScopeUser:
		return what + " in the user scope"
	case r.Scope == schema.ScopeLocal && location.Project != nil:
		return noPrivatePlace(kind)
	}
	return what + " in a project"
}

func noPrivatePlace(kind schema.Kind) string { return "no private place for kind " + string(kind) }
