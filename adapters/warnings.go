package adapters

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// sighting is a host finding a resource twice, or finding one that is not meant for it.
type sighting struct {
	resource schema.ID
	sight
}

type sight struct {
	host, where string
	twice       bool
}

// watch notes the copies that a declared host will find beyond the one that is meant for it.
func (j *job) watch(kind schema.Kind) {
	for _, t := range j.targets {
		var seen []string
		served, alike := false, true
		_, deaf := t.deafTo(j.Resource)
		for _, c := range j.copies {
			isOwn := slices.Contains(c.hosts, t.Name)
			if isOwn || c.hosts != nil && !deaf && slices.Contains(t.spots[c.as].reads, c.area) {
				seen, served, alike = append(seen, c.area), served || isOwn, alike && c.as == kind
			}
		}
		switch {
		case len(seen) == 0 || kind == schema.KindHook && !slices.ContainsFunc(j.Resource.Hooks, t.hasEvent):
		case !served:
			j.sightings = append(j.sightings, sighting{j.Resource.ID(), sight{t.Name, seen[0], false}})
		case len(seen) > 1 && (!t.Locations[kind].ByName || !alike && !t.Commands.AsSkill):
			j.sightings = append(j.sightings, sighting{j.Resource.ID(), sight{t.Name, strings.Join(sortedSet(seen), " and "), true}})
		}
	}
}

// sightingWarnings gives one warning for each host and place.
func sightingWarnings(sightings []sighting) []diag.Problem {
	const named = 3
	var order []sight
	groups := map[sight][]string{}
	for _, s := range sightings {
		if groups[s.sight] == nil {
			order = append(order, s.sight)
		}
		groups[s.sight] = append(groups[s.sight], string(s.resource))
	}
	var warnings []diag.Problem
	for _, s := range order {
		ids := slices.Compact(groups[s])
		what := strings.Join(ids[:min(len(ids), named)], ", ")
		if len(ids) > named {
			what += fmt.Sprintf(" and %d more", len(ids)-named)
		}
		warning := diag.Problem{
			Message: fmt.Sprintf("%s sees what is meant for other hosts in %s: %s", s.host, s.where, what),
			Mend:    "if that does harm, keep it from the hosts that share the place too",
		}
		if s.twice {
			warning.Message = fmt.Sprintf("%s sees %s twice, in %s", s.host, what, s.where)
			warning.Mend = "if that does harm, leave one of the hosts out with except"
		}
		if len(ids) == 1 {
			warning.Resource = ids[0]
		}
		warnings = append(warnings, warning)
	}
	return warnings
}

// fileWarnings reports the shared files that a host will reject as they stand, or that hide another.
func (r *renderer) fileWarnings(wants []state.Want) []diag.Problem {
	edited := map[string]map[string]bool{}
	for i := range wants {
		if want := &wants[i]; want.Form == state.FormEntry || want.Form == state.FormElement {
			if edited[want.Path] == nil {
				edited[want.Path] = map[string]bool{}
			}
			for _, host := range want.Hosts {
				edited[want.Path][host] = true
			}
		}
	}
	var warnings []diag.Problem
	for _, file := range slices.Sorted(maps.Keys(edited)) {
		for _, t := range r.targets {
			if cause, fix := r.rejection(t, file); cause != "" && edited[file][t.Name] {
				warnings = append(warnings, diag.Problem{Position: diag.Position{File: file}, Message: cause, Mend: fix})
			}
			if slices.Contains(t.Locations[schema.KindHook].Borrows, file) && r.View.Exists(file) && r.voidsBorrowedHooks(t) {
				warnings = append(warnings, diag.Problem{
					Position: diag.Position{File: file},
					Message:  "gets a type of hook for which " + t.Name + " ignores the whole file, with any hand-written hooks",
					Mend:     "declare those hooks, so that " + t.Name + " gets its own copy",
				})
			}
			warnings = append(warnings, r.eclipsed(t, file)...)
		}
	}
	return warnings
}

func (r *renderer) rejection(t *target, file string) (cause, fix string) {
	if strings.HasSuffix(file, ".json") && !t.TrailingCommas && !r.View.Strict(file) {
		if !t.Comments {
			return "has a comment or a trailing comma, for which " + t.Name + " ignores the whole file", "make it plain JSON"
		}
		if hasTrailingComma(r.View.Text(file)) {
			return "has a trailing comma, for which " + t.Name + " rejects the whole file", "remove the comma"
		}
	}
	if hooks := t.spots[schema.KindHook]; t.Hooks.Types != nil && slices.Contains(hooks.borrows, r.View.Real(file)) &&
		t.Hooks.refusesAny(r.View.Document(file).At(hooks.Key)) {
		return "has a type of hook for which " + t.Name + " ignores the whole file", "import that hook, so that " + t.Name + " gets its own copy of the others"
	}
	if t.Hooks.OnlyKeys != nil && file == t.spots[schema.KindHook].Path {
		if others := r.View.Document(file).Without(t.Hooks.OnlyKeys...); len(others) > 0 {
			return fmt.Sprintf("has the key %q, for which %s ignores the whole file", others[0].Key, t.Name), "remove that key"
		}
	}
	return "", ""
}

func hasTrailingComma(content string) bool {
	document, err := hujson.Parse([]byte(strings.TrimPrefix(content, text.BOM)))
	if err != nil {
		return false
	}
	for node := range document.All() {
		switch node := node.Value.(type) {
		case *hujson.Object:
			if n := len(node.Members); n > 0 && node.Members[n-1].Value.AfterExtra != nil {
				return true
			}
		case *hujson.Array:
			if n := len(node.Elements); n > 0 && node.Elements[n-1].AfterExtra != nil {
				return true
			}
		}
	}
	return false
}

// eclipsed reports the files that a target stops reading because we create file.
func (r *renderer) eclipsed(t *target, file string) []diag.Problem {
	var warnings []diag.Problem
	for _, kind := range schema.Kinds() {
		location := t.Locations[kind]
		at := slices.Index(location.Project, file)
		if !location.Exclusive || at < 0 || r.present(file) {
			continue
		}
		for _, other := range location.Project[at+1:] {
			if r.present(other) {
				warnings = append(warnings, diag.Problem{
					Position: diag.Position{File: other},
					Message:  fmt.Sprintf("is no longer read by %s once %s is there", t.Name, file),
					Mend:     "move its entries into " + file + ", or declare them",
				})
			}
		}
	}
	return warnings
}
