package plan

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/formatter"
	"github.com/dotpack/dotpack/value"
)

// piece is a run of the block's lines: a known section, or with no slot a gap between two.
type piece struct {
	slot       *slot
	text       string
	start, end int // offsets in the block, without the last newline
}

// cutBlock splits the block into pieces, taking at each line the longest section that starts there.
func (t *target) cutBlock(root value.Map) []piece {
	slices.SortStableFunc(t.slots, compareSections)
	f := newSectionFinder(blockOf(root), t.slots)
	var pieces []piece
	for line := 0; line < len(f.lines); {
		if strings.TrimSpace(f.lines[line]) == "" {
			line++
			continue
		}
		last := len(pieces) - 1
		inGap := last >= 0 && pieces[last].slot == nil
		s, length := f.take(line, inGap)
		start, end := f.starts[line], f.starts[line+length]-1
		line += length
		if s == nil && inGap {
			start, pieces = pieces[last].start, pieces[:last]
		}
		pieces = append(pieces, piece{s, f.block[start:end], start, end})
	}
	return pieces
}

// textIndex finds the texts that start at a line, in one walk down a tree of their lines.
type textIndex[T any] struct {
	next   map[textEdge]int
	owners map[int][]T
}

type textEdge struct {
	from int
	line string
}

// textMatch is the owners of the texts that are as long as length, in lines.
type textMatch[T any] struct {
	owners []T
	length int
}

func newTextIndex[T any]() textIndex[T] { return textIndex[T]{map[textEdge]int{}, map[int][]T{}} }

func (x textIndex[T]) add(lines []string, owner T) {
	node := 0
	for _, line := range lines {
		edge := textEdge{node, line}
		if node = x.next[edge]; node == 0 {
			node = len(x.next) + 1
			x.next[edge] = node
		}
	}
	x.owners[node] = append(x.owners[node], owner)
}

// find returns the texts with which lines start, the shortest first, and how many lines it read.
func (x textIndex[T]) find(lines []string) (matches []textMatch[T], read int) {
	node := 0
	for i, line := range lines {
		if node = x.next[textEdge{node, line}]; node == 0 {
			return matches, i
		}
		if owners := x.owners[node]; owners != nil {
			matches = append(matches, textMatch[T]{owners, i + 1})
		}
	}
	return matches, len(lines)
}

// A search may read searchFloor bytes, plus searchPerByte for each byte of the block. That keeps it linear.
// What it has not found by then counts as edited, which loses nothing.
const (
	searchFloor   = 64 << 20
	searchPerByte = 64
	hashCost      = 128 // of finishing one hash
	lineCost      = 32  // of looking up one line
)

// sectionFinder finds a desired section by its text, and one that is only on record by its length and hash.
type sectionFinder struct {
	block  string
	data   []byte
	lines  []string // as formatter.ListItem spells them
	starts []int    // of each line, and of what follows the last

	byHash    map[string][]*slot
	wanted    textIndex[*slot]
	lengths   []int // of the sections whose text is not known, in lines and rising
	following map[*slot]*slot
	expected  *slot // the recorded one that should come next
	taken     map[*slot]bool

	textBudget, hashBudget int
}

func newSectionFinder(block string, slots []*slot) *sectionFinder {
	budget := searchFloor + searchPerByte*len(block)
	f := &sectionFinder{
		block: block, data: []byte(block), starts: []int{0}, byHash: map[string][]*slot{}, wanted: newTextIndex[*slot](),
		following: map[*slot]*slot{}, taken: map[*slot]bool{}, textBudget: budget, hashBudget: budget,
	}
	for line := range bytes.Lines(f.data) {
		f.starts = append(f.starts, f.starts[len(f.starts)-1]+len(line))
	}
	f.lines = listItems(block)[:len(f.starts)-1]
	lengths := map[int]bool{}
	for _, s := range slices.Backward(slots) {
		f.following[s] = f.expected
		if len(s.recorded) > 0 {
			f.expected = s
		}
	}
	// Of two sections with one text, the recorded one comes first.
	for _, s := range slots {
		for _, claim := range s.recorded {
			f.byHash[claim.Hash] = append(f.byHash[claim.Hash], s)
			if claim.Hash != s.hash {
				lengths[claim.Lines] = true
			}
		}
	}
	for _, s := range slots {
		if s.isWanted() {
			f.byHash[s.hash] = append(f.byHash[s.hash], s)
			f.wanted.add(listItems(s.wants[0].Text), s)
		}
	}
	f.lengths = slices.Sorted(maps.Keys(lengths))
	return f
}

func listItems(text string) []string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = formatter.ListItem(line)
	}
	return lines
}

// take returns the section at a line and its length, or no slot and one line.
func (f *sectionFinder) take(line int, inGap bool) (*slot, int) {
	var s *slot
	var length int
	if f.expected != nil {
		var lengths []int
		for _, claim := range f.expected.recorded {
			lengths = append(lengths, claim.Lines)
		}
		slices.Sort(lengths)
		s, length = f.byLength(line, lengths, &f.textBudget)
	}
	// A section follows an empty line or another section, or goes on with a list.
	if s == nil && (!inGap || strings.TrimSpace(f.lines[line-1]) == "" || strings.HasPrefix(f.lines[line], "- ")) {
		s, length = f.byLength(line, f.lengths, &f.hashBudget)
	}
	if longer, itsLength := f.byText(line, length); longer != nil {
		s, length = longer, itsLength
	}
	f.expected = f.following[s]
	if s == nil {
		return nil, 1
	}
	f.taken[s] = true
	return s, length
}

// byLength returns the longest section at a line that has one of the lengths.
func (f *sectionFinder) byLength(line int, lengths []int, budget *int) (*slot, int) {
	fitting, _ := slices.BinarySearch(lengths, len(f.lines)-line+1)
	if fitting == 0 || lengths[0] < 1 || *budget < 0 {
		return nil, 0
	}
	ends := make([]int, fitting)
	for i := range ends {
		ends[i] = f.starts[line+lengths[i]] - 1 - f.starts[line]
	}
	*budget -= ends[fitting-1] + hashCost*fitting
	for i, hash := range slices.Backward(digest.Prefixes(f.data[f.starts[line]:], ends)) {
		if s := f.withHash(hash); s != nil {
			return s, lengths[i]
		}
	}
	return nil, 0
}

// byText returns the longest desired section at a line, if it has more lines than least.
func (f *sectionFinder) byText(line, least int) (*slot, int) {
	if f.textBudget < 0 {
		return nil, 0
	}
	matches, read := f.wanted.find(f.lines[line:])
	f.textBudget -= f.starts[line+read] - f.starts[line] + read*lineCost
	for _, match := range slices.Backward(matches) {
		if match.length <= least || f.textBudget < 0 {
			break
		}
		start, end := f.starts[line], f.starts[line+match.length]-1
		f.textBudget -= end - start
		if s := f.withHash(digest.Exact(f.data[start:end])); s != nil {
			return s, match.length
		}
		at := slices.IndexFunc(match.owners, func(s *slot) bool { return !f.taken[s] })
		if at >= 0 && formatter.SameLists(f.block[start:end], match.owners[at].wants[0].Text) {
			return match.owners[at], match.length
		}
	}
	return nil, 0
}

// withHash returns the first section with a hash that is not yet taken, or nil.
func (f *sectionFinder) withHash(hash string) *slot {
	for slots := f.byHash[hash]; len(slots) > 0; slots = slots[1:] {
		if !f.taken[slots[0]] {
			return slots[0]
		}
		f.byHash[hash] = slots[1:]
	}
	return nil
}
