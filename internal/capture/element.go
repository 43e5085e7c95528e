package capture

import (
	"slices"

	"github.com/agnivade/levenshtein"

	"github.com/dotpack/dotpack/internal/digest"
	"github.com/dotpack/dotpack/internal/workspace"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// elements finds edited hooks. An element is known by its hash, so an edit shows as ours missing and a foreign one there.
func (f *finder) elements() {
	present, ours := map[spot]map[string]bool{}, map[spot]map[string]bool{}
	listOf := func(claim *state.Claim) spot { return spot{path: claim.Path, key: claim.Key.String()} }
	for _, claim := range f.resolved.Ledger.Claims() {
		if list := listOf(claim); claim.Form == state.FormElement {
			if ours[list] == nil {
				present[list], ours[list] = hashesIn(f.view, claim), map[string]bool{}
			}
			ours[list][claim.Hash] = true
		}
	}
	for _, claim := range f.recorded {
		if claim.Form != state.FormElement || claim.Resource.Kind() != schema.KindHook || present[listOf(claim)][claim.Hash] {
			continue
		}
		list, _ := f.view.Document(claim.Path).At(claim.Key).(value.List)
		foreign := slices.DeleteFunc(slices.Clone(list), func(element value.Value) bool { return ours[listOf(claim)][digest.Value(element)] })
		if successor := f.successor(claim, foreign); successor != nil {
			ours[listOf(claim)][digest.Value(successor)] = true
			f.add(claim, edit{value: successor})
		} else if len(foreign) > 0 && (len(f.targets) == 0 || f.isNamed(claim)) {
			f.warn(claim.Path, "if you edited it, make that edit in its source; `dotpack apply` adds it again",
				"%s is missing from %s, and no other hook there is clearly its edited form", claim.Resource, claim.Key)
		}
	}
}

func hashesIn(view *workspace.View, claim *state.Claim) map[string]bool {
	hashes := map[string]bool{}
	list, _ := view.Document(claim.Path).At(claim.Key).(value.List)
	for _, element := range list {
		hashes[digest.Value(element)] = true
	}
	return hashes
}

// successor returns the foreign element that a missing one has become, or nil.
func (f *finder) successor(claim *state.Claim, foreign value.List) value.Value {
	if len(foreign) == 0 {
		return nil
	}
	// What stood beside ours in git's index is somebody's own hook, and a single newcomer needs no likeness.
	needed := 0.6
	if staged := f.staged(claim); staged[claim.Hash] {
		foreign = slices.DeleteFunc(foreign, func(element value.Value) bool { return staged[digest.Value(element)] })
		if len(foreign) == 1 {
			needed = 0.25
		}
	}
	var best value.Value
	for _, want := range f.wantsAt(f.wants, claim) {
		for _, element := range foreign {
			if same(element, want.Value) {
				return nil // the source has it already
			}
			before, after, err := f.translate(&edit{claim: claim, value: element}, want)
			if err != nil {
				continue
			}
			if score := likeness(before.Resource.Hooks, after.Resource.Hooks); score > needed {
				best, needed = element, score
			}
		}
	}
	return best
}

func (f *finder) staged(claim *state.Claim) map[string]bool {
	if f.w.Repo == nil {
		return nil
	}
	if f.index == nil {
		index, err := f.w.Repo.Index()
		if err != nil {
			return nil // without git, likeness alone decides
		}
		f.index = f.w.View(index, f.resolved.Ledger)
	}
	return hashesIn(f.index, claim)
}

// likeness is 1 for hooks that share a command, and less the more their commands and matchers differ.
func likeness(before, after []schema.Hook) float64 {
	best := 0.0
	for _, old := range before {
		for _, now := range after {
			score := similarity(old.Command, now.Command)
			if score < 1 && old.Matcher != now.Matcher {
				score *= 0.8
			}
			best = max(best, score)
		}
	}
	return best
}

// similarity counts text that only grew or shrank at its end as close, however much.
func similarity(a, b string) float64 {
	score := 1 - float64(levenshtein.ComputeDistance(a, b))/float64(max(len(a), len(b), 1))
	if shorter := min(len(a), len(b)); shorter > 0 && a[:shorter] == b[:shorter] {
		return max(score, 0.9)
	}
	return score
}
