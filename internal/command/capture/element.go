package capture

import (
	"slices"

	"github.com/agnivade/levenshtein"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/claims/hookgroup"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// hookList is a list in a host's file that has hooks of ours.
type hookList struct {
	ours, present, staged map[string]bool // by hash
	// named has the hashes of the hooks that an argument names by id. Handlers added to those are captured too.
	named map[string]bool
	// foreign has the elements that no claim accounts for, and unstaged those of them that git's index lacks.
	foreign, unstaged *foreignElements
	// isWanted has the resources whose source gives one of the foreign elements.
	isWanted map[schema.ID]bool
	// byHandler is set if an entry of the declaration took over a handler here, which may be one of several in a group.
	byHandler bool
}

// withoutSharedGroups drops the groups of ours to which someone only added handlers. That is no edit, so their
// hooks count as present.
func (l *hookList) withoutSharedGroups(elements value.List) value.List {
	var singles value.List
	rest := slices.DeleteFunc(slices.Clone(elements), func(element value.Value) (isShared bool) {
		if l.ours[digest.Value(element)] {
			return false
		}
		isMissing := func(hash string) bool { return l.ours[hash] && !l.present[hash] && (l.byHandler || !l.named[hash]) }
		if l.byHandler && hookgroup.Handlers(element) != nil {
			singles, isShared = append(singles, hookgroup.Split(hookgroup.Foreign(element, isMissing))...), true
		}
		for _, hash := range hookgroup.Own(element, isMissing) {
			l.present[hash], isShared = true, true
		}
		return isShared
	})
	return append(rest, singles...)
}

// foreignElements are elements that may each be the edited form of one hook.
type foreignElements struct {
	*shortlist
	elements value.List
	byHash   map[string]int
	left     int // how many are not taken
}

func newForeignElements(list value.List, isKnown func(hash string) bool) *foreignElements {
	s := &foreignElements{byHash: map[string]int{}}
	for _, element := range list {
		hash := digest.Value(element)
		if _, isRepeated := s.byHash[hash]; !isRepeated && !isKnown(hash) {
			s.byHash[hash], s.elements = len(s.elements), append(s.elements, element)
		}
	}
	s.left = len(s.elements)
	s.shortlist = newShortlist(len(s.elements), func(i int) value.Value { return s.elements[i] })
	return s
}

func (s *foreignElements) take(element value.Value) {
	if i, ok := s.byHash[digest.Value(element)]; ok {
		s.taken[i] = true
		s.left--
	}
}

// elements finds edited hooks. An element is known by its hash, so after an edit ours is missing and a foreign
// one has appeared.
func (f *finder) elements() {
	lists := map[claims.Address]*hookList{}
	listOf := func(claim *state.Claim) claims.Address { return claims.At(claim.Path, claim.Key, "") }
	for _, claim := range claimsOnDisk(f.resolved.Ledger) {
		if claim.Form == state.FormElement {
			at := listOf(claim)
			if lists[at] == nil {
				lists[at] = &hookList{
					ours: map[string]bool{}, named: map[string]bool{},
					present: hashesIn(f.view, claim), isWanted: map[schema.ID]bool{},
				}
			}
			lists[at].ours[claim.Hash], lists[at].named[claim.Hash] = true, f.targets[target{id: claim.Resource}]
			lists[at].byHandler = lists[at].byHandler || claim.Overlay == "" && claim.Origin != state.Created
		}
	}
	for _, claim := range f.recorded {
		list := lists[listOf(claim)]
		if claim.Form != state.FormElement || list.present[claim.Hash] {
			continue
		}
		if claim.Resource.Kind() != schema.KindHook {
			f.noteMissingItem(claim)
			continue
		}
		if list.foreign == nil {
			elements, _ := f.view.Document(claim.Path).At(claim.Key).(value.List)
			isOurs := func(hash string) bool { return list.ours[hash] }
			list.foreign = newForeignElements(list.withoutSharedGroups(elements), isOurs)
			if list.foreign.left > 0 {
				list.staged = f.staged(claim)
			}
			list.unstaged = newForeignElements(list.foreign.elements, func(hash string) bool { return list.staged[hash] })
		}
		if list.present[claim.Hash] {
			continue // in a shared group
		}
		if edited := f.editedForm(claim, list); edited != nil {
			list.foreign.take(edited)
			list.unstaged.take(edited)
			f.add(claim, edit{value: edited})
		} else if list.foreign.left > 0 && (len(f.targets) == 0 || f.isNamed(claim)) {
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

// editedForm returns the foreign element that a missing one has become, or nil.
func (f *finder) editedForm(claim *state.Claim, list *hookList) value.Value {
	// A hook that git's index has beside ours is somebody's own. If only one is new, it may look less like ours.
	candidates, needed := list.foreign, 0.6
	if list.staged[claim.Hash] {
		if candidates = list.unstaged; candidates.left == 1 {
			needed = 0.25
		}
	}
	wants := f.wantsAt(f.wants, claim)
	if _, isKnown := list.isWanted[claim.Resource]; !isKnown {
		list.isWanted[claim.Resource] = slices.ContainsFunc(wants.all, func(want *state.Want) bool {
			_, isThere := candidates.byHash[claims.Hash(want)]
			return isThere
		})
	}
	if list.isWanted[claim.Resource] {
		return nil // the source has it already
	}
	// If its source has changed too, any of the resource's hooks may be the original.
	origins := wants.all[:min(len(wants.all), fewItems)]
	if own := wants.withHash(claims.RenderedHash(claim)); own != nil {
		origins = []*state.Want{own}
	}
	var best value.Value
	for _, want := range origins {
		for _, i := range candidates.near(want.Value) {
			before, after, err := f.translate(&edit{claim: claim, value: candidates.elements[i]}, want)
			if err != nil {
				continue
			}
			if score := hookSimilarity(before.Resource.Hooks, after.Resource.Hooks); score > needed {
				best, needed = candidates.elements[i], score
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
			return nil // without git, similarity alone decides
		}
		f.index = f.w.View(index, f.resolved.Ledger)
	}
	return hashesIn(f.index, claim)
}

// hookSimilarity is 1 for hooks that share a command, and less the more their commands and matchers differ.
func hookSimilarity(before, after []schema.Hook) float64 {
	best := 0.0
	candidates := newShortlist(len(after), func(i int) value.Value { return value.String(after[i].Command) })
	for _, old := range before {
		for _, i := range candidates.near(value.String(old.Command)) {
			now := after[i]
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
