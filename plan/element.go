package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/digest"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// observeElements finds the slots of one list by their hashes.
func (p *planner) observeElements(slots []*slot, list value.List) {
	indexes := make(map[string]int, len(list))
	for i, element := range list {
		indexes[digest.Value(element)] = i
	}
	byResource := map[schema.ID][]*slot{}
	for _, s := range slots {
		hash := s.hash
		if claim := s.claim(); !s.isWanted() || claim.Origin == state.Imported && claim.Hash != "" {
			hash = claim.Hash
		}
		if index, present := indexes[hash]; present {
			s.found = finding{present: true, index: index, hash: hash, asWanted: hash == s.hash, asRecorded: s.recordWithHash(hash)}
		}
		byResource[s.claim().Resource] = append(byResource[s.claim().Resource], s)
	}
	unclaimed := slices.Clone(list)
	for _, s := range slots {
		if s.found.present {
			unclaimed[s.found.index] = nil
		}
	}
	for _, id := range slices.Sorted(maps.Keys(byResource)) {
		p.pairElements(byResource[id])
		findEdited(byResource[id], unclaimed)
	}
}

// findEdited takes an unclaimed element that runs the command of a missing one for that one, edited.
// Adding ours again beside it would run the command twice.
func findEdited(slots []*slot, unclaimed value.List) {
	for _, s := range slots {
		if !s.isWanted() || s.found.present {
			continue
		}
		former := s
		if i := slices.IndexFunc(slots, func(old *slot) bool { return !old.isWanted() && !old.found.present && len(old.recorded) > 0 }); len(s.recorded) == 0 && i >= 0 {
			former = slots[i]
		}
		if len(former.recorded) == 0 {
			continue
		}
		if i := slices.IndexFunc(unclaimed, func(element value.Value) bool { return holdsAny(element, s.wants[0].Runs) }); i >= 0 {
			former.recorded, s.recorded = nil, former.recorded
			s.found, unclaimed[i] = finding{present: true, index: i}, nil
		}
	}
}

func holdsAny(v value.Value, texts []string) bool {
	switch v := v.(type) {
	case value.String:
		return slices.Contains(texts, string(v))
	case value.List:
		return slices.ContainsFunc(v, func(item value.Value) bool { return holdsAny(item, texts) })
	case value.Map:
		return slices.ContainsFunc(v, func(field value.Field) bool { return holdsAny(field.Value, texts) })
	}
	return false
}

// pairElements makes one slot of a resource's old element and its successor, which then takes its place.
func (p *planner) pairElements(slots []*slot) {
	var old, successors []*slot
	for _, s := range slots {
		switch {
		case !s.isWanted() && s.found.present && len(s.recorded) == 1 && !p.Held(s.recorded[0]):
			old = append(old, s)
		case len(s.recorded) == 0 && !s.found.present:
			successors = append(successors, s)
		}
	}
	slices.SortFunc(old, func(a, b *slot) int { return cmp.Compare(a.found.index, b.found.index) })
	pair := func(matches func(old, successor *slot) bool) {
		successors = slices.DeleteFunc(successors, func(successor *slot) bool {
			i := slices.IndexFunc(old, func(s *slot) bool { return matches(s, successor) })
			if i >= 0 {
				successor.recorded, successor.found, old[i].recorded = old[i].recorded, old[i].found, nil
				old = slices.Delete(old, i, i+1)
			}
			return i >= 0
		})
	}
	pair(func(old, successor *slot) bool { return old.recorded[0].Rendered == successor.hash })
	// With several to choose from, taking the old ones' places could leave them in another order than a first apply gives.
	pair(func(old, successor *slot) bool {
		return len(slots) == 2 || successor.claim().Positional || old.recorded[0].Origin == state.Imported
	})
}

// sortsAnew reports whether an element of ours is now placed by another resource, as when one of two that shared it goes.
func (s *slot) sortsAnew() bool {
	first := s.claim()
	return s.form == state.FormElement && !first.Positional && s.record().Origin == state.Created &&
		first.Resource != slices.MinFunc(s.recorded, func(a, b *state.Claim) int { return cmp.Compare(a.Resource, b.Resource) }).Resource
}

// editList carries out the decisions about one list. A new element goes in order among
// dotpack's own, unless the host knows elements by position.
func (t *target) editList(list value.List, slots []*slot) value.List {
	order, atIndex := map[*slot]int{}, map[int]*slot{}
	var pending, last []*slot
	slices.SortStableFunc(slots, func(a, b *slot) int { return cmp.Compare(a.claim().Resource, b.claim().Resource) })
	for i, s := range slots {
		order[s] = i
		switch {
		case s.moves:
			atIndex[s.found.index], pending = s, append(pending, s)
		case s.found.present:
			atIndex[s.found.index] = s
		case s.action == Create && s.claim().Positional:
			last = append(last, s)
		case s.action == Create:
			pending = append(pending, s)
		}
	}
	edited := make(value.List, 0, len(list)+len(pending)+len(last))
	for i, element := range list {
		s := atIndex[i]
		isOwn := s != nil && s.action != Delete && !s.moves && s.record() != nil && s.record().Origin == state.Created
		for isOwn && len(pending) > 0 && order[pending[0]] < order[s] {
			edited, pending = append(edited, pending[0].wants[0].Value), pending[1:]
		}
		switch {
		case s != nil && s.moves:
		case s != nil && s.action == Update:
			edited = append(edited, s.wants[0].Value)
		case s == nil || s.action != Delete:
			edited = append(edited, element)
		}
	}
	for _, s := range append(pending, last...) {
		edited = append(edited, s.wants[0].Value)
	}
	t.warnOfShift(len(list), atIndex)
	return edited
}

func (t *target) warnOfShift(size int, atIndex map[int]*slot) {
	var removed *slot
	for i := range size {
		if s := atIndex[i]; s != nil && s.action == Delete {
			if removed == nil && s.claim().Positional {
				removed = s
			}
		} else if removed != nil {
			claim := removed.claim()
			t.warnings = append(t.warnings, diag.Problem{
				Position: diag.Position{File: t.Path}, Resource: string(claim.Resource),
				Message: fmt.Sprintf("removing %s shifts the later entries of %s, and %s ties its approval to their position",
					claim.Resource, claim.Key, hostList(claim.Hosts)),
				Mend: "approve them again in the host; until then they do not run",
			})
			return
		}
	}
}
