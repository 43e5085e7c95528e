package plan

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// A leaf has one owner. If one claim owned the list permissions.deny whole and another an element of it,
// each run would take the other's part for a hand edit.

// checkOverlaps refuses two desired claims if the key of one lies inside a leaf of the other, or holds one.
func (t *target) checkOverlaps() error {
	first := t.slots[0]
	if !slices.ContainsFunc(t.slots, func(s *slot) bool { return s.form != first.form || len(s.key) != len(first.key) }) {
		return nil
	}
	keyed := slices.DeleteFunc(slices.Clone(t.slots), func(s *slot) bool { return !s.isWanted() || len(s.key) == 0 })
	slices.SortStableFunc(keyed, func(a, b *slot) int { return slices.Compare(a.key, b.key) })
	var problems []error
	var around []*slot // those whose keys lead to the current one
	for _, s := range keyed {
		around = slices.DeleteFunc(around, func(outer *slot) bool { return !claims.Overlap(outer.key, s.key) })
		isSameList := func(outer *slot) bool {
			return outer.form == state.FormElement && s.form == state.FormElement && len(outer.key) == len(s.key)
		}
		if slices.ContainsFunc(around, isSameList) {
			continue // the list's first element has been checked
		}
		for _, outer := range around {
			if leaf := outer.leafOverlapping(s.key); leaf != nil {
				problems = append(problems, t.overlap(outer.wants[0], s.wants[0], leaf))
			}
		}
		around = append(around, s)
	}
	return errors.Join(problems...)
}

// leafOverlapping returns the full key of a leaf of the slot that overlaps a key below the slot's own, or nil.
// The leaf of an element is its list.
func (s *slot) leafOverlapping(key value.Path) value.Path {
	if s.form == state.FormElement {
		return s.key
	}
	for _, leaf := range claims.Leaves(s.wants[0].Value) {
		if claims.Overlap(leaf, key[len(s.key):]) {
			return slices.Concat(s.key, leaf)
		}
	}
	return nil
}

func (t *target) overlap(outer, inner *state.Want, leaf value.Path) error {
	shared := leaf[:min(len(leaf), len(inner.Key))]
	message := fmt.Sprintf("%s (for %s) and %s (for %s) both set %s",
		outer.Resource, hostList(outer.Hosts), inner.Resource, hostList(inner.Hosts), shared)
	if len(inner.Key) > len(leaf) {
		message += ": one as a whole, and the other at " + inner.Key.String()
	}
	return diag.Problem{
		Position: diag.Position{File: t.Path}, Resource: string(outer.Resource),
		Message: message, Mend: "set it in only one of them, or exclude one",
	}
}
