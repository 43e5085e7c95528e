package align

import (
	"slices"

	"github.com/dotpack/dotpack/value"
)

// pair is an index into each of two lists.
type pair struct{ have, want int }

// embed matches all of the shorter list, in order, with the earliest elements of the longer that fit.
// It treats both directions alike, so removing what was added takes the very elements that were added.
func embed(haves, wants int, fits func(pair) bool) (pairs []pair, ok bool) {
	for p := (pair{}); p.have < haves && p.want < wants; {
		switch {
		case fits(p):
			pairs = append(pairs, p)
			p = pair{p.have + 1, p.want + 1}
		case haves > wants:
			p.have++
		default:
			p.want++
		}
	}
	return pairs, len(pairs) == min(haves, wants)
}

// equalPairs returns a long run of equal elements that both lists have in the same order.
func equalPairs(have, want value.List) []pair {
	haveKeys, wantKeys := canonical(have), canonical(want)
	if pairs, ok := embed(len(have), len(want), func(p pair) bool { return haveKeys[p.have] == wantKeys[p.want] }); ok {
		return pairs
	}
	// Equal elements at one position stay paired, or a repeated value would pull its neighbours out of place.
	settled := func(i int) bool { return len(have) == len(want) && haveKeys[i] == wantKeys[i] }
	places := make(map[string][]int, len(have))
	for i, key := range haveKeys {
		if !settled(i) {
			places[key] = append(places[key], i)
		}
	}
	var candidates []pair
	for i, key := range wantKeys {
		if settled(i) {
			candidates = append(candidates, pair{i, i})
		} else if free := places[key]; len(free) > 0 {
			candidates, places[key] = append(candidates, pair{free[0], i}), free[1:]
		}
	}
	return longestRising(candidates)
}

func canonical(list value.List) []string {
	keys := make([]string, len(list))
	for i, element := range list {
		keys[i] = string(value.Canonical(element))
	}
	return keys
}

// longestRising returns the longest subsequence whose have indexes rise.
func longestRising(pairs []pair) []pair {
	var ends []int // ends[n] is the pair that best ends a run of n+1
	previous := make([]int, len(pairs))
	for i, p := range pairs {
		n, _ := slices.BinarySearchFunc(ends, p.have, func(end, have int) int { return pairs[end].have - have })
		if n > 0 {
			previous[i] = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, i)
		}
		ends[n] = i
	}
	run := make([]pair, len(ends))
	for n := len(ends) - 1; n >= 0; n-- {
		run[n] = pairs[ends[n]]
		if n > 0 {
			ends[n-1] = previous[ends[n]]
		}
	}
	return run
}
