package plan

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/value"
)

// The block has no marker between its sections, which would cost the model tokens on every turn.
// A section is found by its length in lines and its hash; what matches none is someone's edit.

func compareSections(a, b *slot) int { return claims.CompareSections(a.claim(), b.claim()) }

func blockOf(root value.Map) string {
	block, _ := root.Get(backends.BlockKey).(value.String)
	return string(block)
}

func (t *target) observeSections(isUnmanagedSection func(*slot) bool) {
	d := t.document
	if t.observeUnchangedBlock() {
		return
	}
	pieces := t.cutBlock(d.root)
	pieces, d.hasRepeats = withoutRepeats(pieces)
	gaps := newGaps(t, pieces, isUnmanagedSection)
	var theirs []piece
	if d.isMerged() {
		// A conflicted block is built again, from the sections that either side holds whole.
		theirs = t.cutBlock(d.theirs)
	}
	for i, piece := range slices.Concat(pieces, theirs) {
		if s := piece.slot; s != nil && (!s.found.present || s.found.asRecorded == nil) {
			hash := claims.SectionHash(piece.text)
			s.found = finding{present: true, text: piece.text, index: i, asRecorded: s.recordWithHash(hash)}
			s.found.asWanted = hash == s.hash || s.isReformatted()
		}
	}
	if !d.isMerged() {
		gaps.each(gaps.attribute)
		return
	}
	gaps.each(gaps.keepUnmanaged)
	for _, s := range t.slots {
		s.found.merged = !s.found.asWanted
	}
	// A gap that both sides have lies outside the conflict, and is a hand edit like any other.
	isEdit := map[string]bool{}
	for _, other := range theirs {
		if other.slot == nil {
			isEdit[other.text] = true
		}
	}
	for _, s := range t.slots {
		if isUnmanagedSection(s) {
			delete(isEdit, s.found.text)
		}
	}
	gaps.each(func(at int) {
		if isEdit[pieces[at].text] {
			gaps.attribute(at)
		}
	})
}

// observeUnchangedBlock is the usual case, which needs no search.
func (t *target) observeUnchangedBlock() bool {
	slices.SortStableFunc(t.slots, compareSections)
	texts := make([]string, len(t.slots))
	for i, s := range t.slots {
		if !s.isWanted() {
			return false
		}
		texts[i] = s.wants[0].Text
	}
	if strings.Trim(joinSections(texts), "\n") != strings.Trim(blockOf(t.document.root), "\n") {
		return false
	}
	for i, s := range t.slots {
		s.found = finding{present: true, text: texts[i], index: i, asWanted: true, asRecorded: s.recordWithHash(s.hash)}
	}
	return true
}

// restoreSectionOrder updates a section that is in step but out of place, as after a change of priority.
func (t *target) restoreSectionOrder() {
	previous := -1
	for _, s := range t.slots {
		if !s.found.present || s.action == Delete || t.document.isMerged() {
			continue
		}
		if s.found.index < previous && s.action == "" && !s.stays && s.isWanted() {
			s.action, s.note = Update, "moves within the block"
			return
		}
		previous = s.found.index
	}
}

func (t *target) composeBlock() string {
	var texts []string
	for _, s := range t.slots {
		switch {
		case s.writesContent():
			texts = append(texts, s.wants[0].Text)
		case s.action != Delete && s.found.text != "":
			texts = append(texts, s.found.text)
		}
	}
	// A formatter wants empty lines inside the markers. A block that is there already keeps its layout.
	block := joinSections(texts)
	if before := blockOf(t.document.root); block != "" && (before == "" || strings.HasPrefix(before, "\n")) {
		return "\n" + block + "\n"
	}
	return block
}

// joinSections puts a blank line between sections, but none between two that form one list.
func joinSections(texts []string) string {
	var block strings.Builder
	size := 0
	for _, text := range texts {
		size += len(text) + len("\n\n")
	}
	block.Grow(size)
	for i, text := range texts {
		if i > 0 {
			previous := texts[i-1]
			if !strings.HasPrefix(text, "- ") || !strings.HasPrefix(previous[strings.LastIndexByte(previous, '\n')+1:], "- ") {
				block.WriteByte('\n')
			}
		}
		block.WriteString(text)
		block.WriteByte('\n')
	}
	return block.String()
}
