package plan

import (
	"maps"
	"slices"

	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// A committed ledger describes the files that were committed with it. A file that git does not track is
// "judged locally": compared with what this checkout wrote there. Its committed claims stay the same for everyone.

// Checkout answers for the git work tree that a project lies in. A plan with nothing to do does not ask it.
type Checkout interface {
	Tracks(path string) bool
	// Ignores is called concurrently.
	Ignores(path string) bool
	// Made reports whether a past run in this checkout made the claim, and whether the history says either way.
	Made(*state.Claim) (made, known bool)
}

// tracking says which record counts for a file. With the zero value, only the shared ledger does.
type tracking struct {
	tracked    bool // git is known to track it, so what this checkout once wrote there no longer counts
	remembered bool // its claims are kept in [state.Ledger.Written]
	local      bool // it is judged by those, and by the shared claims that are this checkout's own
}

// untracked is what a planner knows of the files that git does not track.
type untracked struct {
	trackingByPath map[string]tracking // by a target's path
	own            map[*state.Claim]bool
}

// judgeAll returns a planner that has a verdict for every slot. It starts again if git shows
// that one was based on the wrong record.
func judgeAll(in Input) (*planner, error) {
	known := untracked{map[string]tracking{}, map[*state.Claim]bool{}}
	for _, claim := range in.Ledger.Written.Claims {
		if claim.Form != state.FormFile {
			known.trackingByPath[claim.Path] = tracking{remembered: true, local: true}
		}
	}
	p := newPlanner(in, known)
	err := p.judgeTargets()
	if err == nil && in.Checkout != nil && p.askCheckout() {
		p = newPlanner(in, known)
		err = p.judgeTargets()
	}
	return p, err
}

// needsCheckout reports whether it matters to a slot's verdict, or to what is remembered of it, who wrote the file.
func (p *planner) needsCheckout(t *target, s *slot) bool {
	acts := s.action != "" || s.conflict != "" || t.document.isMerged()
	switch {
	case !s.anyClaim(isShared) && s.written == nil:
		return false
	case t.local:
		return acts || len(s.recorded) == 0
	case !p.isIgnored(s):
		return acts || s.written != nil && !s.found.asWritten
	case s.found.asWritten:
		return acts && s.record() != nil && s.record().Origin != s.written.Origin
	}
	return s.found.present
}

func isShared(claim *state.Claim) bool { return !claim.Personal }

// askCheckout asks git about the files that need it, and reports whether the answers call for new verdicts.
func (p *planner) askCheckout() (again bool) {
	// The history drops old runs, so every run records the ignored files that only the history knows to be ours.
	isRun := slices.ContainsFunc(p.targets, func(t *target) bool {
		return slices.ContainsFunc(t.slots, func(s *slot) bool { return s.action != "" })
	})
	var asked []*target
	for i, isAsked := range parallel.Map(p.targets, func(t *target) bool {
		return t.needsGit || isRun && t.lacksLocalRecord() && p.Checkout.Ignores(t.Path)
	}) {
		if isAsked {
			asked = append(asked, p.targets[i])
		}
	}
	if len(asked) == 0 {
		return false
	}
	written, records := p.writtenByPath(), recordsByClaim(p.Ledger)
	for _, t := range asked {
		now := tracking{tracked: p.Checkout.Tracks(t.Path)}
		if !now.tracked {
			isIgnored := p.Checkout.Ignores(t.Path)
			now.remembered = written[t.Path] != nil || isIgnored
			now.local = t.exists && written[t.Path] != nil || t.local
			for _, claim := range t.sharedClaims() {
				p.own[claim] = t.exists && p.isOwn(claim, records[claim], isIgnored, written[t.Path][claim.Resource])
				now.local = now.local || t.exists && !p.own[claim]
			}
		}
		again = again || now.local || now.tracked && written[t.Path] != nil
		t.tracking, p.trackingByPath[t.Path] = now, now
	}
	return again
}

// lacksLocalRecord reports whether only the shared ledger claims a file that is there.
func (t *target) lacksLocalRecord() bool {
	return t.exists && !t.local && slices.ContainsFunc(t.slots, func(s *slot) bool {
		return s.written == nil && slices.ContainsFunc(s.recorded, isShared)
	})
}

// writtenByPath returns the resources that this checkout remembers in each file.
func (p *planner) writtenByPath() map[string]map[schema.ID]bool {
	written := map[string]map[schema.ID]bool{}
	for _, claim := range p.Ledger.Written.Claims {
		if written[claim.Path] == nil {
			written[claim.Path] = map[schema.ID]bool{}
		}
		written[claim.Path][claim.Resource] = true
	}
	return written
}

// isOwn reports whether a shared claim on a file that git does not track was made in this checkout.
// If the history does not say, it was when git treats its record like the file: both ignored, or neither committed.
func (p *planner) isOwn(claim *state.Claim, record string, isIgnored, isRemembered bool) bool {
	place, err := p.guard.Locate(record)
	isLocal := err == nil && !p.Checkout.Tracks(place.Path) && (!isIgnored || p.Checkout.Ignores(place.Path))
	if isLocal && state.IsFilesRecord(record) { // a run may have moved the claim there from a record that git brought
		part, err := p.guard.Locate(p.Root.ClaimsPath(claim.Resource, false))
		isLocal = err == nil && !p.Checkout.Tracks(part.Path)
	}
	if isRemembered && !isLocal {
		return false
	}
	made, known := p.Checkout.Made(claim)
	return made || isLocal && !known
}

func recordsByClaim(ledger *state.Ledger) map[*state.Claim]string {
	names := map[*state.Claim]string{}
	for _, record := range ledger.Records {
		for i := range record.Claims {
			names[&record.Claims[i]] = record.Path
		}
	}
	return names
}

// sharedClaims returns the shared ledger's claims on a file.
func (t *target) sharedClaims() []*state.Claim {
	if t.local {
		return slices.Concat(slices.Collect(maps.Values(t.committed))...)
	}
	var claims []*state.Claim
	for _, s := range t.slots {
		claims = append(claims, s.recorded...)
	}
	return slices.DeleteFunc(claims, func(c *state.Claim) bool { return c.Personal })
}

// noteCommitted notes a shared claim on a file that is judged locally, and reports whether it stays out of the verdict.
// One whose source is unavailable may enter, since that changes nothing and must still be verified.
func (p *planner) noteCommitted(t *target, claim *state.Claim) bool {
	if t.committed == nil {
		t.committed = map[schema.ID][]*state.Claim{}
	}
	t.committed[claim.Resource] = append(t.committed[claim.Resource], claim)
	p.committed = append(p.committed, placedClaim{claim, t})
	return !p.own[claim] && (!p.Held(claim) || t.slot(claim, claim.Hash).isWanted())
}

type placedClaim struct {
	*state.Claim
	target *target
}

// addWritten puts in its slot what this checkout last wrote. Where the file is judged locally, that is its record.
func (p *planner) addWritten(t *target, claim *state.Claim, isLinked bool) {
	isOutdated := slices.ContainsFunc(t.committed[claim.Resource], func(c *state.Claim) bool { return p.own[c] })
	if t.tracked && !p.Ignored || claim.Form != state.FormFile && (!t.local || isOutdated || isLinked) {
		return
	}
	s := t.slot(claim, claim.Hash)
	if claim.Form == state.FormFile && (s.written == nil || !isLinked) {
		s.written = claim
	}
	if t.local && !isOutdated && (claim.Form != state.FormFile || !p.Held(claim)) {
		s.recorded = append(s.recorded, claim)
	}
}

// committedAs returns the shared ledger's claim on the same thing as another, or nil.
func (t *target) committedAs(claim *state.Claim) *state.Claim {
	var found *state.Claim
	for _, c := range t.committed[claim.Resource] {
		isSame := c.Form == claim.Form && c.Part == claim.Part && slices.Equal(c.Key, claim.Key)
		if isSame && (found == nil || c.Hash == claim.Hash) {
			found = c
		}
	}
	return found
}

// isCommitted reports whether the shared ledger has a claim with that content.
func (t *target) isCommitted(claim *state.Claim, hash string) bool {
	probe := *claim
	probe.Hash = hash
	committed := t.committedAs(&probe)
	return committed != nil && committed.Hash == hash
}

// keepsCommitted reports whether a resource's shared claims on a file that is judged locally stay as they are.
func (t *target) keepsCommitted(claim *state.Claim) bool {
	if t.staying == nil {
		t.staying = map[schema.ID]bool{}
		for _, s := range t.slots {
			for _, c := range s.claims() {
				t.staying[c.Resource] = t.staying[c.Resource] || s.stays && isShared(c)
			}
		}
	}
	return t.staying[claim.Resource]
}

// asCommitted turns this checkout's claims on a file that is judged locally into those of the shared ledger.
// They keep their committed origin, which one checkout must not change for everyone.
func (t *target) asCommitted(claims []state.Claim) []state.Claim {
	claims = slices.DeleteFunc(claims, func(c state.Claim) bool { return isShared(&c) && t.keepsCommitted(&c) })
	for i := range claims {
		claim := &claims[i]
		switch committed := t.committedAs(claim); {
		case committed == nil || claim.Personal || claim.Origin == state.Imported:
		case committed.Origin == state.Imported && committed.Rendered == claim.Hash:
			claim.Hash, claim.Fields, claim.Rendered = committed.Hash, committed.Fields, committed.Rendered
			fallthrough
		default:
			claim.Origin, claim.Made, claim.WasNull = committed.Origin, committed.Made, committed.WasNull
		}
	}
	return claims
}

// writtenAfter returns what this checkout will remember having written to a slot of a file that git ignores.
func (p *planner) writtenAfter(t *target, s *slot) []state.Claim {
	switch {
	case s.stays && s.written != nil:
		return []state.Claim{*s.written}
	case s.stays && s.form == state.FormFile, !t.remembered && s.written == nil && !p.isIgnored(s):
		return nil
	case s.stays:
		var kept []state.Claim
		for _, claim := range s.recorded {
			if isShared(claim) && (p.own[claim] || !t.local || !slices.Contains(t.committed[claim.Resource], claim)) {
				kept = append(kept, *claim)
			}
		}
		return kept
	case !s.found.present && s.action != Create:
		return nil
	}
	claims := slices.DeleteFunc(p.ownClaimsAfter(nil, t, s), func(c state.Claim) bool { return c.Personal })
	for i := range claims {
		if claim := &claims[i]; s.action == Create && claim.Origin != state.Imported && (s.record() == nil || !t.local) {
			claim.Origin = state.Created
		} else if s.written != nil && !t.local {
			claim.Origin = s.written.Origin
		}
	}
	if s.form == state.FormFile {
		return claims[:min(1, len(claims))]
	}
	return claims
}
