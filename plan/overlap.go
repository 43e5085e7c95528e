package plan

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// Claims may nest: OpenCode has a server at mcp.wiki, and the switch that disables it at mcp.wiki.enabled.
// Two share a leaf only if they agree on it. If one claim owned the list permissions.deny whole and another an
// element of it, each run would take the other's part for a hand edit.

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
			if leaf := outer.leafOverlapping(s.key); leaf != nil && !outer.agreesWith(s) {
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

// agreesWith reports whether a desired entry already holds what an entry inside it desires.
func (s *slot) agreesWith(inner *slot) bool {
	fields, _ := s.wants[0].Value.(value.Map)
	return s.form == state.FormEntry && inner.form == state.FormEntry &&
		value.Equal(fields.At(inner.key[len(s.key):]), inner.wants[0].Value)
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

// nesting is how a slot treats the claims that lie inside it or around it. Its paths are below the slot's key.
type nesting struct {
	hidden   []value.Path // what they recorded, which this slot must not take for the user's
	kept     []value.Path // what those inside it recorded, which its edits leave alone
	passesOn bool         // the entry around it desires its leaves, so removing it leaves them
}

// noteNesting relates each slot to the entries around it.
func (t *target) noteNesting(found lookup) {
	emptied := sync.OnceValue(func() map[string]bool { return t.emptiedLists(found) })
	for _, inner := range t.slots {
		for depth := len(inner.containerKey()); depth > 0; depth-- {
			switch outer := t.byID[slotID(&state.Claim{Form: state.FormEntry, Key: inner.key[:depth]}, "")]; {
			case outer == nil:
			case inner.form == state.FormElement && len(outer.recorded) == 0 && emptied()[keyID(inner.key)]:
				outer.hidden = append(outer.hidden, inner.key[depth:])
			default:
				nest(outer, inner, found)
			}
		}
	}
}

// emptiedLists returns, by the id of their key, the lists that dotpack created and of which nothing will be left.
func (t *target) emptiedLists(found lookup) map[string]bool {
	going := map[string]map[string]bool{}
	for _, s := range t.slots {
		if s.form != state.FormElement || s.isWanted() || len(s.recorded) == 0 {
			continue
		}
		if record, id := s.recorded[0], keyID(s.key); record.Origin == state.Created && record.Made > 0 {
			if going[id] == nil {
				going[id] = map[string]bool{}
			}
			going[id][record.Hash] = true
		}
	}
	emptied := map[string]bool{}
	for _, s := range t.slots {
		id := keyID(s.key)
		if _, isKnown := emptied[id]; !isKnown && going[id] != nil {
			list, isList := found.at(s.key).(value.List)
			emptied[id] = isList && !slices.ContainsFunc(list, func(v value.Value) bool { return !going[id][digest.Value(v)] })
		}
	}
	return emptied
}

// nest lets a leaf pass from one of two slots to the other, if dotpack created it and nobody has edited it.
func nest(outer, inner *slot, found lookup) {
	below, outerFields := inner.key[len(outer.key):], outer.recordedFields()
	if len(inner.recorded) == 0 {
		for _, field := range outerFields {
			if claims.Overlap(field, below) && outer.isAsCreated(found) {
				inner.hidden = append(inner.hidden, field[min(len(field), len(below)):])
			}
		}
		return
	}
	isDesired := outer.isWanted() && outer.leafOverlapping(inner.key) != nil
	if isDesired && !inner.isAsCreated(found) {
		return
	}
	inner.passesOn = inner.passesOn || isDesired
	for _, field := range inner.recordedFields() {
		leaf := slices.Concat(below, field)
		if !slices.ContainsFunc(outerFields, func(own value.Path) bool { return claims.Overlap(own, leaf) }) {
			outer.hidden = append(outer.hidden, leaf)
		}
		if !isDesired && found.at(slices.Concat(inner.key, field)) != nil {
			outer.kept = append(outer.kept, leaf)
		}
	}
}

// isAsCreated reports whether a recorded slot is an entry that dotpack created, and that nobody has edited.
func (s *slot) isAsCreated(found lookup) bool {
	record, entry := s.recorded[0], found.at(s.key)
	return s.form == state.FormEntry && record.Origin == state.Created && entry != nil &&
		claims.MatchesEntry(record, entry)
}
