package doctor

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/schema"
)

// copies groups sightings by what they are, in order of first sight. Two ways to one file are one copy.
func copies(found []*sighting) [][]*sighting {
	var groups [][]*sighting
	index := map[string]int{}
	for _, s := range found {
		at, known := index[s.identity]
		if !known {
			at, index[s.identity], groups = len(groups), len(groups), append(groups, nil)
		}
		if s.event != "" || !slices.ContainsFunc(groups[at], func(other *sighting) bool { return other.location == s.location }) {
			groups[at] = append(groups[at], s)
		}
	}
	return groups
}

// distinct returns the copies that the host loads, and reports those that act twice or hide one another.
func (e *exam) distinct(kind schema.Kind, found []*sighting) []*sighting {
	type clash struct {
		places         string
		twice, managed bool
	}
	var loaded []*sighting
	var order []clash
	names := map[clash][]string{}
	for _, group := range copies(found) {
		first, takesOne := group[0], e.Locations[kind].ByName || e.Checks.Reading[kind].Once
		if loaded = append(loaded, first); !takesOne {
			loaded = append(loaded, group[1:]...)
		}
		differs := func(s *sighting) bool {
			return s.content != first.content && (s.Resource == "" || s.Resource != first.Resource || s.site != first.site)
		}
		if len(group) == 1 || takesOne && !slices.ContainsFunc(group, differs) {
			continue
		}
		isManaged := !slices.ContainsFunc(group, func(s *sighting) bool { return s.Resource == "" || s.site != first.site })
		c := clash{e.placesOf(group), !takesOne, isManaged}
		if names[c] == nil {
			order = append(order, c)
		}
		names[c] = append(names[c], first.Name)
	}
	for _, c := range order {
		what := string(kind) + " " + text.Some(names[c], named)
		fix := "keep one copy"
		if c.managed {
			fix = "if that does harm, leave one of the hosts out with except"
		}
		if c.twice {
			e.report(Warning, checkTwice, nowhere, fix, "%s sees %s twice, in %s", e.Name, what, c.places)
		} else {
			e.report(Warning, checkHidden, nowhere, "rename or remove one, unless it is meant to override the other",
				"%s finds different copies of %s in %s, and loads only one", e.Name, what, c.places)
		}
	}
	return loaded
}

func (e *exam) placesOf(group []*sighting) string {
	var places []string
	for _, s := range group {
		if place := e.w.Display(s.site.at(s.spot.Path).File); !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	return strings.Join(places, " and ")
}
