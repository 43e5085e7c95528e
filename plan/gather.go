package plan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/dedupe"
	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/state"
)

// mention is one appearance of a claim in the input, among the desired ones or in a record.
type mention struct {
	claim   *state.Claim
	want    *state.Want // if it is desired
	written bool        // it is from this checkout's record of ignored files
	pulled  bool        // another machine wrote it inside the user's store
}

// gather sorts the desired and the recorded claims into targets and slots.
func (p *planner) gather() error {
	mentions := p.mentions()
	byPath, err := p.findTargets(mentions)
	if err != nil {
		return dedupe.Errors(err)
	}
	var problems []error
	for _, m := range mentions {
		t := byPath[m.claim.Path]
		if err := p.checkPlace(m.claim, t); err != nil {
			return err
		}
		if err := p.addMention(t, m); err != nil {
			problems = append(problems, err)
		}
	}
	p.targets = slices.DeleteFunc(p.targets, func(t *target) bool { return len(t.slots) == 0 })
	slices.SortFunc(p.targets, func(a, b *target) int { return cmp.Compare(a.Path, b.Path) })
	for _, t := range p.targets {
		dropped, err := t.settleForm()
		if err == nil {
			err = t.checkOverlaps()
		}
		if err != nil {
			problems = append(problems, err)
		}
		for _, s := range dropped {
			p.dropped = append(p.dropped, s.recorded...)
		}
	}
	return errors.Join(problems...)
}

// addMention puts a claim in its slot. A record names the real file, so where its path now leads
// to another, someone has put a link in our place, and what that leads to may never have been ours.
func (p *planner) addMention(t *target, m mention) error {
	isLinked := m.claim.Path != t.Path
	switch {
	case m.want != nil:
		if isLinked && p.isUnmanagedAt(t.Path, *m.claim) {
			return nil
		}
		return t.addWant(m.want)
	case m.pulled && (isLinked || len(t.slots) == 0 && p.installed.wanted[m.claim.Resource]):
		// That machine keeps the resource in a place where this one does not.
	case m.written:
		p.addWritten(t, m.claim, isLinked)
	case t.local && isShared(m.claim) && p.noteCommitted(t, m.claim):
	default:
		s := t.slot(m.claim, m.claim.Hash)
		if !isLinked && len(s.recorded) > 0 && s.recorded[0].Path != t.Path {
			s.recorded = slices.Insert(s.recorded, 0, m.claim) // the file's own record has its origin
		} else {
			s.recorded = append(s.recorded, m.claim)
		}
	}
	return nil
}

func (p *planner) isUnmanagedAt(path string, claim state.Claim) bool {
	claim.Path = path
	return p.Unmanaged(&claim)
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
		// An unmanaged section stays on record, or its lines would look like an edit of a neighbour.
		if claim.Form == state.FormSection || !p.Unmanaged(claim) {
			mentions = append(mentions, mention{claim: claim})
		} else {
			p.dropped = append(p.dropped, claim)
		}
	}
	for i := range p.Ledger.Written.Claims {
		if claim := &p.Ledger.Written.Claims[i]; claim.Form == state.FormSection || !p.Unmanaged(claim) {
			mentions = append(mentions, mention{claim: claim, written: true})
		}
	}
	for _, claim := range p.installed.pulled {
		mentions = append(mentions, mention{claim: claim, pulled: true})
	}
	return mentions
}

// findTargets returns the target of each path that is mentioned. Paths that links join share one.
func (p *planner) findTargets(mentions []mention) (map[string]*target, error) {
	byPath := make(map[string]*target, len(p.Wants))
	var paths []string
	hasRemovals := false
	for _, m := range mentions {
		if byPath[m.claim.Path] == nil {
			hasRemovals = hasRemovals || m.want == nil // the desired claims come first
			byPath[m.claim.Path], paths = &target{}, append(paths, m.claim.Path)
		}
	}
	if hasRemovals {
		p.guard = disk.NewGuard(disk.Spelled(p.Disk, paths), p.Root)
	}
	if err := parallel.Each(len(paths), func(i int) error {
		place, obstacle, err := p.locate(paths[i])
		if place.Path == paths[i] {
			place.Path = paths[i] // one copy of the string is enough
		}
		*byPath[paths[i]] = target{
			Path:           place.Path,
			Location:       place.Location,
			exists:         place.Info != nil,
			missingFolders: place.Missing,
			obstacle:       obstacle,
			tracking:       p.trackingByPath[place.Path],
		}
		return err
	}); err != nil {
		return nil, err
	}
	byLocation := make(map[string]*target, len(paths))
	for _, name := range paths {
		if t := byPath[name]; byLocation[t.Location] == nil {
			byLocation[t.Location], p.targets = t, append(p.targets, t)
		} else {
			byPath[name] = byLocation[t.Location]
		}
	}
	if hasRemovals {
		p.findRecased()
	}
	return byPath, nil
}

// checkPlace keeps claims out of the ledger's own folder, and out of .git but for a personal line in the exclude file.
func (p *planner) checkPlace(claim *state.Claim, t *target) error {
	isExclusion := claim.Personal && claim.Path == state.AnchorExclude && claim.Form == state.FormElement
	own := p.Root.LedgerDir()
	isInLedger := len(t.Path) >= len(own) && strings.EqualFold(t.Path[:len(own)], own) &&
		(len(t.Path) == len(own) || t.Path[len(own)] == '/')
	if !isInLedger && (p.Root.User || isExclusion || !strings.HasPrefix(t.Path, "$GIT_")) {
		return nil
	}
	return diag.Problem{
		Position: diag.Position{File: claim.Path}, Resource: string(claim.Resource),
		Message: fmt.Sprintf("is no place for %s, so dotpack will not write there", claim.Resource),
		Mend:    "correct the declaration or the ledger that names it",
	}
}
