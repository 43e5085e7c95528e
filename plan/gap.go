package plan

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/claims/block"
	"github.com/dotpack/dotpack/schema"
)

// gaps finds an owner for each run of a block's lines that matches no section, so that no hand edit is lost.
type gaps struct {
	text               string // of the block
	pieces             []piece
	slots              []*slot // in the block's order
	position           map[*slot]int
	isUnmanagedSection func(*slot) bool
}

func newGaps(t *target, pieces []piece, isUnmanagedSection func(*slot) bool) gaps {
	position := make(map[*slot]int, len(t.slots))
	for i, s := range t.slots {
		position[s] = i
	}
	return gaps{blockOf(t.document.root), pieces, t.slots, position, isUnmanagedSection}
}

func (g gaps) each(visit func(at int)) {
	for at, piece := range g.pieces {
		if piece.slot == nil {
			visit(at)
		}
	}
}

// attribute makes a gap the edited text of the sections that should be there, or else an addition to a neighbour.
func (g gaps) attribute(at int) {
	owners := g.missingAt(at)
	if len(owners) == 0 {
		g.addToNeighbour(at)
		return
	}
	for _, s := range owners {
		s.found = finding{present: true, index: at}
	}
	// Nothing says where one edited section ends. An unmanaged one takes all the text, since --force never touches it.
	owners[max(0, slices.IndexFunc(owners, g.isUnmanagedSection))].found.text = g.pieces[at].text
}

// keepUnmanaged saves the text of an unmanaged section, which has no source to be built from again.
func (g gaps) keepUnmanaged(at int) {
	owners := g.missingAt(at)
	if i := slices.IndexFunc(owners, g.isUnmanagedSection); i >= 0 {
		owners[i].found = finding{present: true, index: at, text: g.pieces[at].text}
	}
}

// missingAt returns the recorded sections that belong between a gap's neighbours and were not found.
// If the block has no known text at all, it returns every desired section.
func (g gaps) missingAt(at int) []*slot {
	first, end := 0, len(g.slots)
	before, after := g.neighbours(at)
	if before != nil {
		first = g.position[before.slot]
	}
	if after != nil {
		end = max(first, g.position[after.slot])
	}
	var missing []*slot
	for _, s := range g.slots[first:end] {
		if !s.found.present && len(s.recorded) > 0 {
			missing = append(missing, s)
		}
	}
	if len(missing) == 0 && len(g.pieces) == 1 {
		return slices.DeleteFunc(slices.Clone(g.slots), func(s *slot) bool { return s.found.present })
	}
	return missing
}

// addToNeighbour gives a gap to the section that it touches, else to the one before it.
// A heading gets it only as a last resort.
func (g gaps) addToNeighbour(at int) {
	gap := g.pieces[at]
	switch before, after := g.neighbours(at); {
	case after != nil && (before == nil || !before.touches(gap) && (gap.touches(*after) || isBase(before.slot))):
		after.slot.found = finding{present: true, index: at, text: g.text[gap.start:after.end]}
	case before != nil:
		before.slot.found = finding{present: true, index: at - 1, text: before.slot.found.text + g.text[before.end:gap.end]}
	}
}

// neighbours returns the sections on either side of a gap; nil at an end of the block.
func (g gaps) neighbours(at int) (before, after *piece) {
	if at > 0 {
		before = &g.pieces[at-1]
	}
	if at+1 < len(g.pieces) {
		after = &g.pieces[at+1]
	}
	return before, after
}

// touches reports whether next starts on the line after p.
func (p piece) touches(next piece) bool { return p.end+1 == next.start }

func isBase(s *slot) bool { return s.claim().Resource.Kind() == schema.KindBlock }

// withoutRepeats drops the gaps that only repeat a section or one of dotpack's headings.
// A merge without conflicts can leave those.
func withoutRepeats(pieces []piece) (kept []piece, dropped bool) {
	if !slices.ContainsFunc(pieces, func(p piece) bool { return p.slot == nil }) {
		return pieces, false
	}
	known := newTextIndex[bool]()
	for _, heading := range block.Headings() {
		known.add([]string{heading}, true)
	}
	for _, p := range pieces {
		if p.slot != nil {
			known.add(strings.Split(p.text, "\n"), true)
		}
	}
	kept = slices.DeleteFunc(slices.Clone(pieces), func(p piece) bool { return p.slot == nil && isMadeOf(known, p.text) })
	return kept, len(kept) < len(pieces)
}

// isMadeOf reports whether a text holds nothing but known ones, and empty lines.
func isMadeOf(known textIndex[bool], text string) bool {
	lines := strings.Split(text, "\n")
	for budget := searchPerByte * len(lines); len(lines) > 0; {
		if strings.TrimSpace(lines[0]) == "" {
			lines = lines[1:]
			continue
		}
		matches, read := known.find(lines)
		if budget -= read; matches == nil || budget < 0 {
			return false
		}
		lines = lines[matches[len(matches)-1].length:]
	}
	return true
}
