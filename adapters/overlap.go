package adapters

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// overlap is a host that loads a resource twice, or one that is not meant for it, since it reads another's places.
type overlap struct {
	resource schema.ID
	overlapGroup
}

// overlapGroup is what the overlaps of several resources can have in common.
type overlapGroup struct {
	host    string
	own     string // the place of the copy that is meant for the host; empty if none is
	foreign string
}

// findOverlaps notes the copies that a declared host will find beyond the one that is meant for it.
// The hosts of inMemory get the resource through their memory file.
func (j *job) findOverlaps(kind schema.Kind, inMemory []*target) {
	for _, t := range j.targets {
		var own, foreign []string
		if slices.Contains(inMemory, t) && t.memoryPath() != "" {
			own = []string{t.memoryPath()}
		}
		sameKind := true
		for _, c := range j.copies {
			switch {
			case slices.Contains(c.hosts, t.Name):
				own = append(own, c.realPlace)
			case c.hosts == nil || slices.Contains(c.skip.hosts, t.Name):
				continue
			case slices.Contains(t.resolved[c.storedAs].reads, c.realPlace):
				foreign = append(foreign, c.realPlace)
			default:
				continue
			}
			sameKind = sameKind && c.storedAs == kind
		}
		// On most hosts a command and a skill with one name are two things.
		loadsOne := t.Locations[kind].ByName && (sameKind || t.Commands.AsSkill || t.Commands.HidesSkill)
		switch {
		case foreign == nil, own != nil && loadsOne, slices.Contains(j.droppedBy, t.Name):
		case j.codec.ignores != nil && j.codec.ignores(t.Host, j.Resource):
		case own != nil:
			j.overlaps = append(j.overlaps, overlap{j.Resource.ID(), overlapGroup{t.Name, own[0], joinPlaces(foreign)}})
		default:
			j.overlaps = append(j.overlaps, overlap{j.Resource.ID(), overlapGroup{t.Name, "", foreign[0]}})
		}
	}
}

func joinPlaces(places []string) string { return strings.Join(sortedSet(places), " and ") }

// sectionOverlaps finds the sections that reach a host which they are not meant for, or which gets them in another
// file too. The loaders are the hosts that load each memory file.
func (l *linker) sectionOverlaps(wants []state.Want, loaders map[string][]*target) []overlap {
	var found []overlap
	for start, end := 0, 0; start < len(wants); start = end {
		for end < len(wants) && wants[end].Resource == wants[start].Resource {
			end++
		}
		for i := start; i < end; i++ {
			want := &wants[i]
			if want.Form != state.FormSection || want.Part == state.PartImports || want.Part == state.PartScopedRules {
				continue
			}
			for _, t := range loaders[want.Path] {
				if slices.Contains(want.Hosts, t.Name) {
					continue
				}
				own := ownPlace(wants[start:end], t)
				if twice, hasSource := l.sourceOverlap(t, want); hasSource {
					found = append(found, twice)
				} else if own == "" || l.View.Real(own) != l.View.Real(want.Path) {
					found = append(found, overlap{want.Resource, overlapGroup{t.Name, own, want.Path}})
				}
			}
		}
	}
	return found
}

// ownPlace returns where one resource's wants give it to a target: a memory file, or a folder of rules.
// It is empty if they do not.
func ownPlace(wants []state.Want, t *target) string {
	for i := range wants {
		switch want := &wants[i]; {
		case !slices.Contains(want.Hosts, t.Name):
		case want.Form == state.FormSection:
			return want.Path
		default:
			return path.Dir(want.Path)
		}
	}
	return ""
}

// overlapWarnings gives one warning for each place and set of resources, which names all the hosts that it concerns.
func overlapWarnings(overlaps []overlap) []diag.Problem {
	var groups []overlapGroup
	resources := map[overlapGroup][]string{}
	for _, o := range overlaps {
		if resources[o.overlapGroup] == nil {
			groups = append(groups, o.overlapGroup)
		}
		resources[o.overlapGroup] = append(resources[o.overlapGroup], string(o.resource))
	}
	for g, ids := range resources {
		resources[g] = slices.Compact(ids)
	}
	var warnings []diag.Problem
	for len(groups) > 0 {
		first, ids := groups[0], resources[groups[0]]
		var hosts []string
		groups = slices.DeleteFunc(groups, func(g overlapGroup) bool {
			isAlike := g.foreign == first.foreign && (g.own == "") == (first.own == "") && slices.Equal(resources[g], ids)
			if isAlike {
				hosts = append(hosts, g.host)
			}
			return isAlike
		})
		warnings = append(warnings, overlapWarning(first, sortedSet(hosts), ids))
	}
	return warnings
}

func overlapWarning(g overlapGroup, hosts, ids []string) diag.Problem {
	const named = 3
	who, where, what := g.host+" sees", joinPlaces([]string{g.own, g.foreign}), text.Some(ids, named)
	if len(hosts) > 1 {
		who, where = strings.Join(hosts, ", ")+" see", "their own place and "+g.foreign
	}
	warning := diag.Problem{
		Message: fmt.Sprintf("%s %s twice, in %s", who, what, where),
		Mend:    "if that does harm, leave one of the hosts out with except",
	}
	if g.own == "" {
		warning.Message = fmt.Sprintf("%s what is meant for other hosts in %s: %s", who, g.foreign, what)
		warning.Mend = "if that does harm, keep it from the hosts that share the place too"
	}
	if len(ids) == 1 {
		warning.Resource = ids[0]
	}
	return warning
}
