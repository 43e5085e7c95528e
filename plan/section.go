package plan

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/internal/digest"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// The block has no marker between its sections, which would cost the model tokens on every turn.
// A section is found by its length in lines and its hash; what matches none is someone's edit.

var partOrder = []state.Part{
	state.PartImports, state.PartBase, state.PartMemory, state.PartRulesBase, state.PartRules,
	state.PartRoutingBase, state.PartRouting, state.PartScopedRules, state.PartClosingBase,
}

func compareSections(a, b *slot) int {
	x, y := a.claim(), b.claim()
	if x.Part != y.Part {
		return cmp.Compare(slices.Index(partOrder, x.Part), slices.Index(partOrder, y.Part))
	}
	return cmp.Or(x.Rank.Compare(y.Rank), cmp.Compare(x.Resource, y.Resource))
}

// piece is a run of the block's lines: a known section, or with no slot a gap between two.
type piece struct {
	slot       *slot
	text       string
	start, end int // offsets in the block, without the last newline
}

func blockOf(root value.Map) string {
	block, _ := root.Get(backends.BlockKey).(value.String)
	return string(block)
}

// cutBlock splits the block into pieces, taking at each line the longest section that starts there.
func (t *target) cutBlock(root value.Map) []piece {
	slices.SortStableFunc(t.slots, compareSections)
	block, finder := blockOf(root), newSectionFinder(t.slots)
	var ends []int
	for offset := range len(block) {
		if block[offset] == '\n' {
			ends = append(ends, offset)
		}
	}
	var pieces []piece
	for line, start := 0, 0; line < len(ends); start = ends[line-1] + 1 {
		if strings.TrimSpace(block[start:ends[line]]) == "" {
			line++
			continue
		}
		s, length := finder.take(block, start, ends[line:])
		line += length
		if last := len(pieces) - 1; s == nil && last >= 0 && pieces[last].slot == nil {
			start, pieces = pieces[last].start, pieces[:last]
		}
		pieces = append(pieces, piece{s, block[start:ends[line-1]], start, ends[line-1]})
	}
	return pieces
}

type sectionFinder struct {
	byHash  map[string][]*slot
	lengths []int // in lines, longest first
	taken   map[*slot]bool
}

func newSectionFinder(slots []*slot) sectionFinder {
	finder, lengths := sectionFinder{byHash: map[string][]*slot{}, taken: map[*slot]bool{}}, map[int]bool{}
	// Of two sections with one text, the recorded one comes first.
	for _, s := range slots {
		for _, claim := range s.recorded {
			finder.byHash[claim.Hash], lengths[claim.Lines] = append(finder.byHash[claim.Hash], s), true
		}
	}
	for _, s := range slots {
		if s.isWanted() {
			finder.byHash[s.hash], lengths[lineCount(s.wants[0].Text)] = append(finder.byHash[s.hash], s), true
		}
	}
	finder.lengths = slices.Sorted(maps.Keys(lengths))
	slices.Reverse(finder.lengths)
	return finder
}

// take returns the section at start and its length, or no slot and one line.
func (f sectionFinder) take(block string, start int, ends []int) (*slot, int) {
	for _, length := range f.lengths {
		if length < 1 || length > len(ends) {
			continue
		}
		for _, s := range f.byHash[digest.Exact([]byte(block[start:ends[length-1]]))] {
			if !f.taken[s] {
				f.taken[s] = true
				return s, length
			}
		}
	}
	return nil, 1
}

func lineCount(text string) int { return strings.Count(text, "\n") + 1 }

func (t *target) observeSections(isGivenUp func(*slot) bool) {
	d := t.document
	if t.observeUnchangedBlock() {
		return
	}
	pieces := t.cutBlock(d.root)
	gaps := newGaps(t, pieces, isGivenUp)
	var theirs []piece
	if d.isMerged() {
		// A conflicted block is built again, from the sections that either side holds whole.
		theirs = t.cutBlock(d.theirs)
	}
	for i, piece := range slices.Concat(pieces, theirs) {
		if s := piece.slot; s != nil && (!s.found.present || s.found.asRecorded == nil) {
			hash := digest.Exact([]byte(piece.text))
			s.found = finding{present: true, text: piece.text, index: i, asWanted: hash == s.hash, asRecorded: s.recordWithHash(hash)}
		}
	}
	if !d.isMerged() {
		gaps.each(gaps.attribute)
		return
	}
	gaps.each(gaps.keepGivenUp)
	for _, s := range t.slots {
		s.found.merged = !s.found.asWanted
	}
	// A gap that both sides have lies outside the conflict, and is a hand edit like any other.
	gaps.each(func(at int) {
		if slices.ContainsFunc(theirs, func(other piece) bool { return other.slot == nil && other.text == pieces[at].text }) &&
			!slices.ContainsFunc(t.slots, func(s *slot) bool { return isGivenUp(s) && s.found.text == pieces[at].text }) {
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
	if joinSections(texts) != blockOf(t.document.root) {
		return false
	}
	for i, s := range t.slots {
		s.found = finding{present: true, text: texts[i], index: i, asWanted: true, asRecorded: s.recordWithHash(s.hash)}
	}
	return true
}

// restoreOrder updates a section that is in step but out of place, as after a change of priority.
func (t *target) restoreOrder() {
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
	return joinSections(texts)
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
