package plan

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// target is one real file, with every claim on it.
type target struct {
	Path, Location string
	exists         bool
	missingFolders int
	obstacle       *disk.RealFile // a file or a folder of ours that has to go before this can be written

	slots     []*slot
	byID      map[string]*slot // built once there are many slots
	isOrdered bool             // some slot has an order

	tracking
	needsGit  bool                         // this plan depends on whether git tracks it
	committed map[schema.ID][]*state.Claim // the shared ledger's claims, if it is judged locally
	staying   map[schema.ID]bool           // the resources whose committed claims stay; built on first use

	exact    string    // hash of the file as read; empty if it is absent
	document *document // unless it is claimed whole

	writes    []Write
	warnings  []diag.Problem
	conflicts []Conflict // beyond those in its slots' verdicts
}

func (t *target) isWholeFile() bool { return t.slots[0].form == state.FormFile }
func (t *target) hasBlock() bool    { return t.slots[0].form == state.FormSection }

// slot returns the slot that a claim with the given content hash belongs to, adding it if need be.
func (t *target) slot(claim *state.Claim, hash string) *slot {
	id := slotID(claim, hash)
	if s := t.byID[id]; s != nil {
		return s
	}
	if len(t.slots) == 1 && t.slots[0].id == id {
		return t.slots[0]
	}
	s := &slot{id: id, form: claim.Form, key: claim.Key}
	if t.slots = append(t.slots, s); len(t.slots) == 2 {
		t.byID = map[string]*slot{t.slots[0].id: t.slots[0]}
	}
	if t.byID != nil {
		t.byID[id] = s
	}
	return s
}

func (t *target) addWant(want *state.Want) error {
	hash := claims.Hash(want)
	s := t.slot(&want.Claim, hash)
	if len(s.wants) > 0 && s.hash != hash {
		return t.collision(s.wants[0], want)
	}
	s.hash = hash
	if want.Order != 0 && len(want.Key) > 0 && !want.Positional && (s.order == 0 || want.Order > s.order) {
		s.order, t.isOrdered = want.Order, true
	}
	for i, other := range s.wants {
		if other.Resource == want.Resource && other.Personal == want.Personal {
			merged := *other
			merged.Hosts = slices.Compact(slices.Sorted(slices.Values(slices.Concat(other.Hosts, want.Hosts))))
			s.wants[i] = &merged
			return nil
		}
	}
	s.wants = append(s.wants, want)
	return nil
}

// settleForm makes a target either one whole file or a shared document. What is desired beats
// what is only recorded, and a plain file yields to the managed block. It returns the slots that lose.
func (t *target) settleForm() (dropped []*slot, err error) {
	whole := t.byID[slotID(&state.Claim{Form: state.FormFile}, "")]
	if whole == nil {
		return nil, nil
	}
	t.slots = slices.DeleteFunc(t.slots, func(s *slot) bool { return s == whole })
	shared := slices.IndexFunc(t.slots, (*slot).isWanted)
	switch {
	case !whole.isWanted() || shared >= 0 && whole.wants[0].Plain:
		return []*slot{whole}, nil
	case shared >= 0:
		return nil, t.collision(whole.wants[0], t.slots[shared].wants[0])
	}
	dropped, t.slots = t.slots, []*slot{whole}
	return dropped, nil
}

func (t *target) collision(a, b *state.Want) error {
	what := path.Base(t.Path)
	if len(a.Key) > 0 {
		what = a.Key.String()
	}
	return diag.Problem{
		Position: diag.Position{File: t.Path}, Resource: string(a.Resource),
		Message: fmt.Sprintf("%s (for %s) and %s (for %s) need different content at %s",
			a.Resource, hostList(a.Hosts), b.Resource, hostList(b.Hosts), what),
		Mend: "exclude one of them, or give its overlay a prefix",
	}
}

func hostList(hosts []string) string { return cmp.Or(strings.Join(hosts, ", "), "every host") }
