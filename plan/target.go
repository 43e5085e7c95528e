package plan

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/digest"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/parallel"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// target is one real file, with every claim on it.
type target struct {
	disk.Place
	slots []*slot
	byID  map[string]*slot // built once there are many slots

	exact    string      // hash of the file as read; empty if it is absent
	content  schema.File // of a whole file that is about to be replaced
	document *document   // unless it is claimed whole

	writes   []Write
	warnings []diag.Problem
}

func (t *target) isWholeFile() bool { return t.slots[0].form == state.FormFile }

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

// mention is one appearance of a claim in the input.
type mention struct {
	claim   *state.Claim
	want    *state.Want // if it is wanted
	written bool        // it is from this checkout's record of ignored files
	place   disk.Place
}

// gather sorts the wanted and the recorded claims into targets and slots.
func (p *planner) gather() error {
	mentions := p.mentions()
	if err := parallel.Each(len(mentions), func(i int) (err error) {
		mentions[i].place, err = p.locate(mentions[i].claim)
		return err
	}); err != nil {
		return distinct(err)
	}
	byLocation := make(map[string]*target, len(p.Wants))
	var problems []error
	for _, m := range mentions {
		t := byLocation[m.place.Location]
		if t == nil {
			t = &target{Place: m.place}
			byLocation[t.Location], p.targets = t, append(p.targets, t)
		}
		switch {
		case m.want != nil:
			problems = append(problems, t.addWant(m.want))
		case m.written:
			t.slot(m.claim, m.claim.Hash).written = m.claim
		default:
			s := t.slot(m.claim, m.claim.Hash)
			s.recorded = append(s.recorded, m.claim)
		}
	}
	slices.SortFunc(p.targets, func(a, b *target) int { return cmp.Compare(a.Path, b.Path) })
	for _, t := range p.targets {
		problems = append(problems, t.settleForm())
	}
	return errors.Join(problems...)
}

func (p *planner) mentions() []mention {
	recorded := p.Ledger.Claims()
	mentions := make([]mention, 0, len(p.Wants)+len(recorded))
	for i := range p.Wants {
		if want := &p.Wants[i]; !p.Unmanaged(&want.Claim) {
			mentions = append(mentions, mention{claim: &want.Claim, want: want})
		}
	}
	for _, claim := range recorded {
		// An unmanaged section stays on record, or its lines would pass for an edit of a neighbour.
		if claim.Form == state.FormSection || !p.Unmanaged(claim) {
			mentions = append(mentions, mention{claim: claim})
		}
	}
	for i := range p.Ledger.Written.Claims {
		if claim := &p.Ledger.Written.Claims[i]; claim.Form == state.FormFile && !p.Unmanaged(claim) {
			mentions = append(mentions, mention{claim: claim, written: true})
		}
	}
	return mentions
}

func (p *planner) locate(claim *state.Claim) (disk.Place, error) {
	place, err := p.guard.Locate(claim.Path)
	if err != nil || place.Info != nil && place.Info.IsDir() {
		if vacated, ok := p.vacated(claim.Path); ok {
			place, err = vacated, nil
		}
	}
	if err != nil {
		return place, err
	}
	isExclusion := claim.Personal && claim.Path == state.AnchorExclude && claim.Form == state.FormElement
	if !p.Root.User && strings.HasPrefix(place.Path, "$GIT_") && !isExclusion ||
		strings.HasPrefix(strings.ToLower(place.Path)+"/", strings.ToLower(p.Root.LedgerDir())+"/") {
		return place, diag.Problem{
			Position: diag.Position{File: claim.Path}, Resource: string(claim.Resource),
			Message: fmt.Sprintf("is no place for %s, so dotpack will not write there", claim.Resource),
			Mend:    "correct the declaration or the ledger that names it",
		}
	}
	return place, nil
}

// vacated returns the place of a file that takes over from a folder of ours, or lies below what is now a file of ours.
func (p *planner) vacated(name string) (disk.Place, bool) {
	if !fs.ValidPath(name) {
		return disk.Place{}, false
	}
	owned := p.Ledger.Claims()
	for i := range p.Ledger.Written.Claims {
		owned = append(owned, &p.Ledger.Written.Claims[i])
	}
	for _, claim := range owned {
		rest, isBelow := strings.CutPrefix(name, claim.Path+"/")
		if claim.Form != state.FormFile || !isBelow && !strings.HasPrefix(claim.Path, name+"/") {
			continue
		}
		if old, err := p.guard.Locate(claim.Path); err == nil && old.Path == claim.Path && old.Info != nil && !old.Info.IsDir() {
			place := disk.Place{Path: name, Location: p.Root.Abs(name)}
			if isBelow {
				place.Missing = strings.Count(rest, "/") + 1
			}
			return place, true
		}
	}
	return disk.Place{}, false
}

func (t *target) addWant(want *state.Want) error {
	hash := contentHash(want)
	s := t.slot(&want.Claim, hash)
	if len(s.wants) > 0 && s.hash != hash {
		return t.collision(s.wants[0], want)
	}
	s.hash = hash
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

func contentHash(want *state.Want) string {
	switch {
	case want.Form == state.FormSection:
		return digest.Exact([]byte(want.Text))
	case want.Form != state.FormFile:
		return digest.Value(want.Value)
	case want.File.Hash != "":
		return want.File.Hash
	}
	return digest.Content(want.File.Data)
}

// settleForm makes a target either one whole file or a shared document. What is wanted beats
// what is only recorded, and a plain file yields to the managed block.
func (t *target) settleForm() error {
	whole := t.byID[slotID(&state.Claim{Form: state.FormFile}, "")]
	if whole == nil {
		return nil
	}
	t.slots = slices.DeleteFunc(t.slots, func(s *slot) bool { return s == whole })
	shared := slices.IndexFunc(t.slots, (*slot).isWanted)
	switch {
	case !whole.isWanted() || shared >= 0 && whole.wants[0].Plain:
		return nil
	case shared >= 0:
		return t.collision(whole.wants[0], t.slots[shared].wants[0])
	}
	t.slots = []*slot{whole}
	return nil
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

// distinct drops repeated problems: one bad folder fails every path below it.
func distinct(err error) error {
	var kept []error
	seen := map[diag.Problem]bool{}
	for _, problem := range diag.All(err) {
		if !seen[problem] {
			seen[problem], kept = true, append(kept, problem)
		}
	}
	return errors.Join(kept...)
}
