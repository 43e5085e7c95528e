package plan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/claims/hookgroup"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// editList carries out the decisions about one list. A new element goes in order among
// dotpack's own, unless the host knows elements by position.
func (t *target) editList(list value.List, slots []*slot) value.List {
	order, atIndex := map[*slot]int{}, map[int][]*slot{}
	var pending, last []*slot
	inserted := t.document.insertedAt(slots[0].key, state.FormElement)
	slices.SortStableFunc(slots, func(a, b *slot) int { return cmp.Compare(a.claim().Resource, b.claim().Resource) })
	for i, s := range slots {
		order[s] = i
		isPlaced := s.order != 0 // by restoreValueOrder
		if s.found.present {
			atIndex[s.found.index] = append(atIndex[s.found.index], s)
			// The handlers that others added stay under their matcher, and ours leave for a new one.
			if s.action == Update && s.sharesGroup(list[s.found.index]) &&
				!hookgroup.SameMatcher(s.found.value, s.wants[0].Value) {
				s.moves, isPlaced = true, false
			}
		}
		switch {
		case isPlaced, !s.moves && s.action != Create:
		case s.claim().Positional:
			last = append(last, s)
		default:
			pending = append(pending, s)
		}
	}
	edited := make(value.List, 0, len(list)+len(pending)+len(last))
	var removed, shifting *slot // the first positional one that goes, and that one once something follows it
	for i, element := range list {
		for _, s := range inserted[i] {
			edited = append(edited, s.wants[0].Value)
		}
		for _, s := range atIndex[i] {
			isOwn := s.action != Delete && !s.moves && s.record() != nil && s.record().Origin == state.Created
			for isOwn && len(pending) > 0 && order[pending[0]] < order[s] {
				edited, pending = append(edited, pending[0].wants[0].Value), pending[1:]
			}
			before := element
			element = s.editElement(element)
			if s.claim().Positional && element == nil {
				removed = cmp.Or(removed, s)
			} else if s.claim().Positional && s.shiftsHandlers(before, element) {
				shifting = cmp.Or(shifting, s)
			}
		}
		if element != nil {
			edited, shifting = append(edited, element), cmp.Or(shifting, removed)
		}
	}
	for _, s := range slices.Concat(inserted[len(list)], pending, last) {
		edited = append(edited, s.wants[0].Value)
	}
	if shifting != nil {
		t.warnOfShift(shifting.claim())
	}
	return edited
}

// sharesGroup reports whether an element holds more than the slot's own handlers.
func (s *slot) sharesGroup(element value.Value) bool {
	return s.found.value != nil && len(hookgroup.Handlers(s.found.value)) < len(hookgroup.Handlers(element))
}

// editElement returns what takes the place of the element in which the slot was found, or nil.
func (s *slot) editElement(element value.Value) value.Value {
	var want value.Value
	if s.action == Update && !s.moves {
		want = s.wants[0].Value
	} else if s.action != Delete && !s.moves {
		return element
	}
	if s.sharesGroup(element) {
		return hookgroup.Replace(element, s.found.value, want)
	}
	return want
}

// shiftsHandlers reports whether an edit moves someone else's handler to another position in its group.
func (s *slot) shiftsHandlers(before, after value.Value) bool {
	old, own := hookgroup.Handlers(before), hookgroup.Handlers(s.found.value)
	return s.sharesGroup(before) && len(old) != len(hookgroup.Handlers(after)) &&
		!value.Equal(old[len(old)-len(own):], own)
}

func (t *target) warnOfShift(claim *state.Claim) {
	t.warnings = append(t.warnings, diag.Problem{
		Position: diag.Position{File: t.Path}, Resource: string(claim.Resource),
		Message: fmt.Sprintf("removing %s shifts the later entries of %s, and %s ties its approval to their position",
			claim.Resource, claim.Key, hostList(claim.Hosts)),
		Mend: "approve them again in the host; until then they do not run",
	})
}
