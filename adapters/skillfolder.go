package adapters

import (
	"slices"

	"github.com/dotpack/dotpack/schema"
)

// avoidSecondCopy moves the copy of a skill in place out of a shared folder, if a host that has the skill already
// would load it twice from there. That helps only if each host that needs the folder reads another.
func (j *job) avoidSecondCopy(d *draft) {
	id := j.Resource.ID()
	has := func(t *target) bool { return j.Imported[id][t.Name].Path != "" }
	doubles := func(t *target, folder string) bool {
		return !t.Locations[schema.KindSkill].ByName && slices.Contains(t.resolved[schema.KindSkill].reads, folder)
	}
	isDoubled := func(t *target) bool { return has(t) && doubles(t, d.realPlace) }
	if d.imported || j.InPlace[id] == "" || !slices.ContainsFunc(j.targets, isDoubled) {
		return
	}
	var own []Place
	for _, t := range slices.DeleteFunc(j.sharers(d, schema.KindSkill), has) {
		places := t.places(t.Locations[schema.KindSkill].Reads, schema.KindSkill, j.Scope, j.Root)
		at := slices.IndexFunc(places, func(p Place) bool {
			folder := j.view.real(p.Path)
			isDoubled := func(other *target) bool { return other != t && doubles(other, folder) }
			return !slices.ContainsFunc(j.targets, isDoubled)
		})
		if at < 0 {
			return
		}
		own = append(own, places[at])
	}
	d.place, d.realPlace = own[0], j.view.real(own[0].Path)
}
