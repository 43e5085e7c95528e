package plan

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/claims/hookgroup"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// ownFields returns the leaves that are recorded or desired.
func (s *slot) ownFields() []value.Path {
	if !s.isWanted() {
		return s.recordedFields()
	}
	return append(s.recordedFields(), claims.Leaves(s.wants[0].Value)...)
}

func (s *slot) recordedFields() []value.Path {
	var paths []value.Path
	for _, claim := range s.recorded {
		paths = append(paths, claim.Fields...)
		if len(claim.Fields) == 0 {
			paths = append(paths, value.Path{})
		}
	}
	return paths
}

// observeEntry sets the finding, whose value lacks the handlers that others added to a hook.
func (s *slot) observeEntry(found value.Value) {
	if found == nil {
		s.found = finding{}
		return
	}
	found = s.withoutAddedHandlers(found)
	s.found = finding{present: true, value: found}
	for _, claim := range s.recorded {
		if claims.MatchesEntry(claim, found) {
			s.found.asRecorded = claim
		}
	}
	if !s.isWanted() {
		return
	}
	want := s.wants[0].Value
	s.found.asWanted = value.Equal(found, want)
	if s.found.asWanted || len(s.recorded) == 0 {
		return
	}
	s.found.asWanted = value.Equal(s.updated(found), found)
	// A field that we are about to add may hold someone else's value already.
	record := s.found.asRecorded
	if record != nil && len(record.Fields) > 0 && clashes(foreignPart(found, record.Fields), want) {
		s.found.asRecorded = nil
	}
}

// observeRemoval amends the finding of an entry that is no longer desired.
func (s *slot) observeRemoval() {
	if !s.found.present || len(s.recorded) == 0 || s.record().Origin == state.Replaced {
		return
	}
	if s.passesOn || value.Equal(s.remainder(s.found.value), s.found.value) {
		s.found = finding{} // nothing in it is ours
	}
}

// remainder returns what is left of an entry without our fields, or nil.
func (s *slot) remainder(entry value.Value) value.Value {
	return without(entry, s.ownFields(), claims.IsLeaf)
}

// leavesBrokenServer reports whether rest is a server that has lost its command or URL.
// Hosts reject the whole file for that.
func (s *slot) leavesBrokenServer(rest value.Value) bool {
	return rest != nil && s.claim().Resource.Kind() == schema.KindServer &&
		hasCommandOrURL(s.found.value) && !hasCommandOrURL(rest)
}

func hasCommandOrURL(server value.Value) bool {
	fields, _ := server.(value.Map)
	return slices.ContainsFunc(fields, func(f value.Field) bool {
		return f.Key == "command" || strings.HasSuffix(strings.ToLower(f.Key), "url")
	})
}

// withoutAddedHandlers returns an entry that holds a hook's events without the handlers that others put among ours.
func (s *slot) withoutAddedHandlers(entry value.Value) value.Value {
	if entry == nil || len(s.recorded) == 0 || s.claim().Resource.Kind() != schema.KindHook ||
		slices.ContainsFunc(s.recorded, func(c *state.Claim) bool { return claims.MatchesEntry(c, entry) }) {
		return entry
	}
	for _, claim := range s.recorded {
		for own := range hookgroup.Parts(claims.Select(entry, claim.Fields)) {
			if digest.Value(own) == claim.Hash {
				return joinFields(entry, entry, own)
			}
		}
	}
	if !s.isWanted() {
		return entry
	}
	return joinFields(entry, entry, s.editedHandlers(claims.Select(entry, s.record().Fields)))
}

// editEntry carries out the decision about an entry, around the claims that lie inside it.
func (s *slot) editEntry(current, original value.Value) value.Value {
	if len(s.kept) == 0 {
		return s.editOwn(current, original)
	}
	return joinFields(current, claims.Select(current, s.kept), s.editOwn(foreignPart(current, s.kept), original))
}

func (s *slot) editOwn(current, original value.Value) value.Value {
	edit := s.updated
	switch {
	case s.action == Delete:
		edit = func(v value.Value) value.Value { return s.removed(v, original) }
	case !s.writesContent():
		return current
	case len(s.recorded) == 0:
		return s.wants[0].Value
	}
	if own := s.withoutAddedHandlers(current); !value.Equal(own, current) {
		return hookgroup.ReplaceInEvents(current, own, edit(own))
	}
	return edit(current)
}

// updated returns the entry with our fields as desired, and other people's as they are.
func (s *slot) updated(current value.Value) value.Value {
	return joinFields(current, foreignPart(current, s.ownFields()), s.wants[0].Value)
}

// removed returns what stays of an entry that goes, with the original that it replaced, or nil.
func (s *slot) removed(current, original value.Value) value.Value {
	rest := s.remainder(current)
	switch {
	case original != nil:
		return joinFields(original, original, rest)
	case rest == nil:
	case s.leavesBrokenServer(rest):
		s.note = "also removes fields that others added: " + fieldNames(rest)
		return nil
	case !claims.IsLeaf(rest):
		s.note = "leaves fields that others added: " + fieldNames(rest)
	}
	return rest
}

func fieldNames(v value.Value) string {
	var names []string
	for _, path := range claims.Leaves(v) {
		names = append(names, path.String())
	}
	return strings.Join(names, ", ")
}
