package plan

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/conflict"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/claims/hookgroup"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// splitMerge takes a document with conflict markers apart into its two sides. Planning then
// works on our side, and writes again whatever the other side had of ours.
func (p *planner) splitMerge(t *target, decodeErr error) error {
	d := t.document
	sides, conflicted := conflict.Split(d.data)
	if !conflicted || decodeErr == nil && !t.hasRealConflict() {
		return decodeErr
	}
	if sides.AtEnd && p.LackedFinalNewline != nil && p.LackedFinalNewline(t.Location) {
		sides.Ours, sides.Theirs = withoutFinalNewline(sides.Ours), withoutFinalNewline(sides.Theirs)
	}
	ours, oursErr := d.format.Decode(sides.Ours)
	theirs, theirsErr := d.format.Decode(sides.Theirs)
	if errors.Join(oursErr, theirsErr) != nil {
		return foreignMerge(sides.Line)
	}
	d.data, d.root, d.theirs, d.theirsData, d.mergeLine = sides.Ours, ours, theirs, sides.Theirs, sides.Line
	if p.Former == nil || t.hasBlock() {
		return nil
	}
	// The merged ledger no longer knows what one side removed or changed.
	for _, claim := range p.Former(t.Path) {
		if claim.Form != state.FormEntry && claim.Form != state.FormElement || p.Unmanaged(&claim) {
			continue
		}
		if s := t.slot(&claim, claim.Hash); s.recordWithHash(claim.Hash) == nil {
			s.recorded = append(s.recorded, &claim)
		}
	}
	return nil
}

func withoutFinalNewline(data []byte) []byte {
	return bytes.TrimSuffix(bytes.TrimSuffix(data, []byte("\n")), []byte("\r"))
}

// hasRealConflict tells a conflict from an example of one, in a file that parses either way.
func (t *target) hasRealConflict() bool {
	d := t.document
	if !t.hasBlock() {
		return d.root == nil || d.root.Get(backends.LinesKey) != nil
	}
	if outside, err := d.format.Patch(d.data, nil); err != nil || conflict.InMarkdown(outside) > 0 {
		return true
	}
	hasMarker := func(p piece) bool { return p.slot == nil && strings.Contains(p.text, "<<<<<<<") }
	if !slices.ContainsFunc(t.cutBlock(d.root), hasMarker) {
		return false
	}
	// The markers may be an example in a section that someone edited.
	wantsMarkers := func(s *slot) bool { return s.isWanted() && conflict.InMarkdown([]byte(s.wants[0].Text)) > 0 }
	return slices.ContainsFunc(t.slots, (*slot).hasConflictingRecords) ||
		conflict.InMarkdown([]byte(blockOf(d.root))) > 0 && !slices.ContainsFunc(t.slots, wantsMarkers)
}

// checkMergeIsOurs refuses a conflict unless the sides differ only in what dotpack owns.
func (t *target) checkMergeIsOurs() error {
	d := t.document
	oursRest, theirsRest := t.withoutClaims(d.root), t.withoutClaims(d.theirs)
	ours, oursErr := d.format.Patch(d.data, oursRest)
	theirs, theirsErr := d.format.Patch(d.theirsData, theirsRest)
	if errors.Join(oursErr, theirsErr) != nil || !bytes.Equal(withoutSpacing(ours), withoutSpacing(theirs)) ||
		!value.Equal(oursRest, theirsRest) {
		return foreignMerge(d.mergeLine)
	}
	return nil
}

// withoutSpacing drops the spacing and commas that come and go with a neighbouring entry.
func withoutSpacing(data []byte) []byte {
	return bytes.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == ',' {
			return -1
		}
		return r
	}, data)
}

func (t *target) withoutClaims(root value.Map) value.Map {
	if t.hasBlock() {
		return nil
	}
	remaining, _ := withoutSlots(root, 0, t.slots).(value.Map)
	return remaining
}

// withoutSlots returns v without what the slots own, or nil. The first depth segments of their keys lead to v.
// It drops the containers that this empties.
func withoutSlots(v value.Value, depth int, slots []*slot) value.Value {
	below, hashes := map[string][]*slot{}, map[string]bool{}
	for _, s := range slots {
		switch {
		case len(s.key) > depth:
			below[s.key[depth]] = append(below[s.key[depth]], s)
		case s.form == state.FormElement:
			hashes[s.hash] = true
			for _, claim := range s.recorded {
				hashes[claim.Hash] = true
			}
		case v != nil:
			own := s.withoutAddedHandlers(v)
			rest := foreignPart(own, s.ownFields())
			if value.Equal(own, v) {
				v = rest
			} else {
				v = hookgroup.ReplaceInEvents(v, own, rest)
			}
		}
	}
	if list, isList := v.(value.List); isList && len(hashes) > 0 {
		return withoutElements(list, func(hash string) bool { return hashes[hash] })
	}
	fields, isMap := v.(value.Map)
	if !isMap || len(below) == 0 {
		return v
	}
	var rest value.Map
	for _, field := range fields {
		if field.Value = withoutSlots(field.Value, depth+1, below[field.Key]); field.Value != nil {
			rest = append(rest, field)
		}
	}
	if rest == nil {
		return nil
	}
	return rest
}

func withoutElements(list value.List, isOurs func(hash string) bool) value.Value {
	var rest value.List
	for _, element := range list {
		if isOurs(digest.Value(element)) {
			continue
		}
		if element = hookgroup.Foreign(element, isOurs); element != nil {
			rest = append(rest, element)
		}
	}
	if rest == nil {
		return nil
	}
	return rest
}

// markRepaired makes sure that the plan shows the repair of a file, even if our side of it was right.
func (t *target) markRepaired() {
	if slices.ContainsFunc(t.slots, func(s *slot) bool { return s.action != "" && s.action != Adopt }) {
		return
	}
	at := slices.IndexFunc(t.slots, func(s *slot) bool { return s.found.merged })
	if at < 0 {
		at = max(0, slices.IndexFunc(t.slots, func(s *slot) bool { return s.conflict == "" }))
	}
	t.slots[at].repaired = true
}

func foreignMerge(line int) error {
	return diag.Problem{
		Position: diag.Position{Line: line},
		Message:  "a merge left a conflict in content that dotpack does not own",
		Mend:     "resolve your own part of it, keep either side of dotpack's, and run `dotpack apply` before you commit",
	}
}
