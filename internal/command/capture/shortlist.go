package capture

import (
	"slices"
	"strings"
	"unicode"

	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/value"
)

const (
	// fewItems is how many items are all compared with one another.
	fewItems = 32
	// mostCandidates is how many items of a longer list are compared with each value.
	mostCandidates = 4
)

// shortlist finds in a list the items that may be another form of a value: those that share its rarest words.
// Comparing each edited hook with every other would take quadratic time.
type shortlist struct {
	taken  []bool
	byWord map[string][]int // nil for a list of few items
}

func newShortlist(count int, item func(i int) value.Value) *shortlist {
	s := &shortlist{taken: make([]bool, count)}
	if count > fewItems {
		s.byWord = map[string][]int{}
		for i := range count {
			for _, word := range wordsIn(item(i)) {
				s.byWord[word] = append(s.byWord[word], i)
			}
		}
	}
	return s
}

func wordsIn(v value.Value) []string {
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return sets.Union(strings.FieldsFunc(string(value.JSON(v)), isSeparator))
}

// near returns the indexes of the candidates that are not taken.
func (s *shortlist) near(v value.Value) []int {
	var found []int
	if s.byWord == nil {
		for i, isTaken := range s.taken {
			if !isTaken {
				found = append(found, i)
			}
		}
		return found
	}
	words := wordsIn(v)
	slices.SortStableFunc(words, func(a, b string) int { return len(s.byWord[a]) - len(s.byWord[b]) })
	for _, word := range words {
		items := s.byWord[word]
		for len(items) > 0 && s.taken[items[0]] {
			items = items[1:]
		}
		s.byWord[word] = items
		for _, i := range items[:min(len(items), fewItems)] {
			if !s.taken[i] && !slices.Contains(found, i) {
				found = append(found, i)
			}
		}
		if len(found) >= fewItems {
			break
		}
	}
	// Where no word is rare by itself, the item that has most of them together is the one.
	shared := map[int]int{}
	for _, i := range found {
		for _, word := range words {
			if _, has := slices.BinarySearch(s.byWord[word], i); has {
				shared[i]++
			}
		}
	}
	slices.SortStableFunc(found, func(a, b int) int { return shared[b] - shared[a] })
	return found[:min(len(found), mostCandidates)]
}
