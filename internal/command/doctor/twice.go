package doctor

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/schema"
)

// copies groups the lines by what they are, in the order found. Two ways to one file are one copy,
// but a handler runs as often as a file lists it.
func copies(found []*loaded) [][]*loaded {
	var groups [][]*loaded
	index := map[string]int{}
	for _, l := range found {
		at, known := index[l.identity]
		if !known {
			at = len(groups)
			index[l.identity], groups = at, append(groups, nil)
		}
		isSameFile := func(other *loaded) bool { return other.found.Location == l.found.Location }
		if l.event != "" || !slices.ContainsFunc(groups[at], isSameFile) {
			groups[at] = append(groups[at], l)
		}
	}
	return groups
}

// distinct returns the copies that the host loads, and reports those that act twice or hide one another.
func (e *exam) distinct(k schema.Kind, found []*loaded) []*loaded {
	type clash struct {
		places  string
		managed bool
	}
	var active []*loaded
	var order []clash
	names, takesOne := map[clash][]string{}, scan.LoadsOneCopy(e.Host, k)
	for _, group := range copies(found) {
		first := group[0]
		active = append(active, first)
		if !takesOne {
			active = append(active, group[1:]...)
		}
		isByHand := func(l *loaded) bool { return l.Resource == "" || l.root != first.root }
		differs := func(l *loaded) bool {
			return l.content != first.content && (isByHand(l) || l.Resource != first.Resource)
		}
		if len(group) == 1 || takesOne && !slices.ContainsFunc(group, differs) {
			continue
		}
		c := clash{e.placesOf(group), !slices.ContainsFunc(group, isByHand)}
		if names[c] == nil {
			order = append(order, c)
		}
		names[c] = append(names[c], first.Name)
	}
	for _, c := range order {
		what := string(k) + " " + text.Some(names[c], maxNamed)
		if takesOne {
			e.report(Warning, checkHidden, nowhere, "rename or remove one, unless it is meant to override the other",
				"%s finds different copies of %s in %s, and loads only one", e.Name, what, c.places)
			continue
		}
		fix := "keep one copy"
		if c.managed {
			fix = "if that does harm, leave one of the hosts out with except"
		}
		e.report(Warning, checkTwice, nowhere, fix, "%s sees %s twice, in %s", e.Name, what, c.places)
	}
	return active
}

func (e *exam) placesOf(group []*loaded) string {
	var places []string
	for _, l := range group {
		places = append(places, e.display(l.found.Place.Root, l.found.Place.Path))
	}
	return strings.Join(sets.Unique(places), " and ")
}
