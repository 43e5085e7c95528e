package plan

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/conflict"
	"github.com/dotpack/dotpack/internal/digest"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// splitMerge takes a document with conflict markers apart into its two sides. Planning then
// works on our side, and writes again whatever the other side had of ours.
func (p *planner) splitMerge(t *target, decodeErr error) error {
	d := t.document
	sides, conflicted := conflict.Split(d.data)
	if !conflicted || decodeErr == nil && !t.hasLiveMarkers() {
		return decodeErr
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

// hasLiveMarkers tells a conflict from an example of one, in a file that parses either way.
func (t *target) hasLiveMarkers() bool {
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
	return slices.ContainsFunc(t.slots, (*slot).hasRivalRecords) ||
		conflict.InMarkdown([]byte(blockOf(d.root))) > 0 && !slices.ContainsFunc(t.slots, wantsMarkers)
}

// checkMergeIsOurs refuses a conflict unless the sides differ only in what dotpack owns.
func (t *target) checkMergeIsOurs() error {
	d := t.document
	ours, oursErr := d.format.Patch(d.data, t.withoutClaims(d.root))
	theirs, theirsErr := d.format.Patch(d.theirsData, t.withoutClaims(d.theirs))
	if errors.Join(oursErr, theirsErr) != nil || !bytes.Equal(substance(ours), substance(theirs)) ||
		!value.Equal(t.withoutClaims(d.root), t.withoutClaims(d.theirs)) {
		return foreignMerge(d.mergeLine)
	}
	return nil
}

// substance drops the spacing and commas that come and go with a neighbouring entry.
func substance(data []byte) []byte {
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
	var rest value.Value = root
	for _, s := range t.slots {
		if s.form == state.FormElement {
			rest = prune(rest, s.key, s.withoutElement)
			continue
		}
		for _, field := range s.ownFields() {
			rest = prune(rest, slices.Concat(s.key, field), func(value.Value) value.Value { return nil })
		}
	}
	remaining, _ := rest.(value.Map)
	return remaining
}

func (s *slot) withoutElement(v value.Value) value.Value {
	list, ok := v.(value.List)
	if !ok {
		return v
	}
	list = slices.DeleteFunc(slices.Clone(list), func(element value.Value) bool {
		hash := digest.Value(element)
		return hash == s.hash || s.recordWithHash(hash) != nil
	})
	if len(list) == 0 {
		return nil
	}
	return list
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
