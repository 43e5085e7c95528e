package importer

import (
	"slices"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/schema"
)

// area is a folder or shared file from which hosts load one kind.
type area struct {
	adapters.Place
	kind schema.Kind
	// natives are the hosts in whose form its content is, the canonical one first.
	natives []string
	// readers are all the hosts that a copy there serves.
	readers []string
}

// areas returns the places of every registered host, without the personal ones.
func (j *job) areas() []*area {
	var all []*area
	for _, kind := range schema.Kinds() {
		byPath := map[string]*area{}
		for _, host := range j.w.Registry.Hosts() {
			for _, place := range j.sharedPlaces(host, kind) {
				if byPath[place.Path] == nil {
					byPath[place.Path] = &area{Place: place, kind: kind}
					all = append(all, byPath[place.Path])
				}
				j.enter(byPath[place.Path], host)
			}
		}
	}
	return all
}

func (j *job) sharedPlaces(host *adapters.Host, kind schema.Kind) []adapters.Place {
	location := host.Locations[kind]
	return slices.DeleteFunc(host.Reads(kind, j.w.Scope, j.w.Root), func(place adapters.Place) bool {
		return slices.Contains(location.Local, place.Path) && !slices.Contains(location.Project, place.Path)
	})
}

// enter records what an area is to a host. A skill has the same form everywhere.
func (j *job) enter(a *area, host *adapters.Host) {
	borrows := slices.ContainsFunc(host.Locations[a.kind].Borrows, func(path string) bool { return host.Path(path, j.w.Root) == a.Path })
	isForeign := !j.writesTo(host, a) && slices.ContainsFunc(j.w.Registry.Hosts(), func(other *adapters.Host) bool { return j.writesTo(other, a) })
	switch {
	case borrows:
		a.readers = append(a.readers, host.Name)
	case a.kind == schema.KindCommand && host.Commands.AsSkill: // what is there is found among its skills
	case isForeign && a.kind != schema.KindSkill: // it looks there, but needs a copy of its own
	case host.Canonical:
		a.natives, a.readers = slices.Insert(a.natives, 0, host.Name), append(a.readers, host.Name)
	default:
		a.natives, a.readers = append(a.natives, host.Name), append(a.readers, host.Name)
	}
}

func (j *job) writesTo(host *adapters.Host, a *area) bool {
	return slices.ContainsFunc(host.Writes(a.kind, j.w.Scope, j.w.Root), func(place adapters.Place) bool { return place.Path == a.Path })
}
