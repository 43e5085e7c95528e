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

// overlapGroup is what the overlaps in one warning have in common.
type overlapGroup struct {
	host, where string
	twice       bool
}

// findOverlaps notes the copies that a declared host will find beyond the one that is meant for it.
func (j *job) findOverlaps(kind schema.Kind) {
	for _, t := range j.targets {
		var seen []string
		hasOwn, sameKind := false, true
		for _, c := range j.copies {
			isOwn := slices.Contains(c.hosts, t.Name)
			isRead := slices.Contains(t.resolved[c.storedAs].reads, c.realPlace) && !slices.Contains(c.skip.hosts, t.Name)
			if isOwn || c.hosts != nil && isRead {
				seen = append(seen, c.realPlace)
				hasOwn, sameKind = hasOwn || isOwn, sameKind && c.storedAs == kind
			}
		}
		// A command and a skill with one name are two things, except where commands are skills.
		loadsOne := len(seen) == 1 || t.Locations[kind].ByName && (sameKind || t.Commands.AsSkill)
		switch {
		case len(seen) == 0, hasOwn && loadsOne:
		case j.codec.ignores != nil && j.codec.ignores(t.Host, j.Resource):
		case hasOwn:
			where := strings.Join(sortedSet(seen), " and ")
			j.overlaps = append(j.overlaps, overlap{j.Resource.ID(), overlapGroup{t.Name, where, true}})
		default:
			j.overlaps = append(j.overlaps, overlap{j.Resource.ID(), overlapGroup{t.Name, seen[0], false}})
		}
	}
}

// sectionOverlaps finds the sections that reach a host which they are not meant for, or which has its own file for
// them. The loaders are the hosts that load each memory file.
func (r *renderer) sectionOverlaps(wants []state.Want, loaders map[string][]*target) []overlap {
	var found []overlap
	for i := range wants {
		want := &wants[i]
		if want.Form != state.FormSection || want.Part == state.PartImports || want.Part == state.PartScopedRules {
			continue
		}
		for _, t := range loaders[want.Path] {
			if slices.Contains(want.Hosts, t.Name) || r.Scope == schema.ScopeUser && t.memoryPath() != want.Path {
				continue
			}
			group := overlapGroup{host: t.Name, where: want.Path}
			if own, imported := r.Imported[want.Resource][t.Name]; imported {
				group.where, group.twice = path.Dir(own.Path)+" and "+want.Path, true
			}
			found = append(found, overlap{want.Resource, group})
		}
	}
	return found
}

// overlapWarnings gives one warning for each host and place.
func overlapWarnings(overlaps []overlap) []diag.Problem {
	const named = 3
	var groups []overlapGroup
	resources := map[overlapGroup][]string{}
	for _, o := range overlaps {
		if resources[o.overlapGroup] == nil {
			groups = append(groups, o.overlapGroup)
		}
		resources[o.overlapGroup] = append(resources[o.overlapGroup], string(o.resource))
	}
	var warnings []diag.Problem
	for _, g := range groups {
		ids := slices.Compact(resources[g])
		what := text.Some(ids, named)
		warning := diag.Problem{
			Message: fmt.Sprintf("%s sees what is meant for other hosts in %s: %s", g.host, g.where, what),
			Mend:    "if that does harm, keep it from the hosts that share the place too",
		}
		if g.twice {
			warning.Message = fmt.Sprintf("%s sees %s twice, in %s", g.host, what, g.where)
			warning.Mend = "if that does harm, leave one of the hosts out with except"
		}
		if len(ids) == 1 {
			warning.Resource = ids[0]
		}
		warnings = append(warnings, warning)
	}
	return warnings
}
