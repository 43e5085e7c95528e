package capture

import (
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// wantIndex finds the desired claims at a claim's place without a search, however many its resource has.
type wantIndex struct {
	unsorted map[schema.ID][]*state.Want // of the resources that have not been looked up yet
	slots    map[slot]*wantsOfSlot
}

type slot struct {
	resource schema.ID
	form     state.Form
	part     state.Part
	personal bool
	at       claims.Address
}

func slotOf(claim *state.Claim, path string) slot {
	return slot{claim.Resource, claim.Form, claim.Part, claim.Personal, claims.At(path, claim.Key, "")}
}

// wantsOfSlot has several wants only for a list.
type wantsOfSlot struct {
	all    []*state.Want
	byHash map[string]*state.Want
	alike  *shortlist
}

func wantsByID(resolved *resolve.Resolved) *wantIndex {
	index := &wantIndex{map[schema.ID][]*state.Want{}, map[slot]*wantsOfSlot{}}
	for i := range resolved.Wants {
		want := &resolved.Wants[i]
		index.unsorted[want.Resource] = append(index.unsorted[want.Resource], want)
	}
	return index
}

// wantsAt returns the wants at a claim's place, which they may name through a link.
func (c *captureRun) wantsAt(index *wantIndex, claim *state.Claim) *wantsOfSlot {
	at := func(where slot) *wantsOfSlot {
		if index.slots[where] == nil {
			index.slots[where] = &wantsOfSlot{}
		}
		return index.slots[where]
	}
	for _, want := range index.unsorted[claim.Resource] {
		written, located := at(slotOf(&want.Claim, want.Path)), at(slotOf(&want.Claim, c.of(want.Path).Path))
		written.all = append(written.all, want)
		if located != written {
			located.all = append(located.all, want)
		}
	}
	delete(index.unsorted, claim.Resource)
	return at(slotOf(claim, claim.Path))
}

// withHash returns the want whose content has a hash, or nil.
func (w *wantsOfSlot) withHash(hash string) *state.Want {
	if w.byHash == nil {
		w.byHash = map[string]*state.Want{}
		for _, want := range w.all {
			w.byHash[claims.Hash(want)] = want
		}
	}
	return w.byHash[hash]
}

// near returns the wants that may mean what an element does.
func (w *wantsOfSlot) near(element value.Value) []*state.Want {
	if len(w.all) <= fewItems {
		return w.all
	}
	if w.alike == nil {
		w.alike = newShortlist(len(w.all), func(i int) value.Value { return w.all[i].Value })
	}
	var found []*state.Want
	for _, i := range w.alike.near(element) {
		found = append(found, w.all[i])
	}
	return found
}
