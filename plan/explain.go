package plan

import (
	"slices"
	"sync"

	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// explain turns the verdicts into changes, conflicts and skips.
func (p *planner) explain() {
	causes := sync.OnceValue(func() causeIndex { return newCauseIndex(p.Ledger, p.Wants) })
	writes := 0
	for _, t := range p.targets {
		writes += len(t.writes)
	}
	p.plan.Writes, p.plan.Changes = slices.Grow(p.plan.Writes, writes), slices.Grow(p.plan.Changes, writes)
	for _, t := range p.targets {
		p.plan.Writes = append(p.plan.Writes, t.writes...)
		p.plan.Warnings = append(p.plan.Warnings, t.warnings...)
		p.plan.Conflicts = append(p.plan.Conflicts, t.conflicts...)
		for _, s := range t.slots {
			p.explainSlot(t, s, causes)
		}
	}
}

func (p *planner) explainSlot(t *target, s *slot, causes func() causeIndex) {
	switch {
	case s.conflict != "":
		p.plan.Conflicts = append(p.plan.Conflicts, Conflict{
			Subject: subjectOf(s.claim(), t.Path), Cause: s.conflict, Mend: s.fix(t.Path), Text: s.found.text,
		})
	case s.skip != "":
		p.plan.Skips = append(p.plan.Skips, Skip{subjectOf(s.claim(), t.Path), s.skip})
	}
	isMerged := s.found.merged || t.document.isMerged()
	switch {
	case s.repaired:
		repair := Change{Action: Update, Subject: subjectOf(s.claim(), t.Path), Cause: MergeConflict}
		p.plan.Changes = append(p.plan.Changes, repair)
	case s.action != "":
		changed := []*state.Claim{s.claim()}
		if s.isWanted() {
			changed = s.claims()[:len(s.wants)]
		}
		for i, claim := range changed {
			change := Change{Action: s.action, Subject: subjectOf(claim, t.Path), Cause: causes().cause(s, claim), Note: s.note}
			if isMerged {
				change.Cause = MergeConflict
			}
			// The script of a new overlay lists no commands, since the change to its hook or server does.
			if s.isWanted() && (!s.isScript() || causes().overlayHosts[claim.Overlay] != nil) {
				change.Runs = claims.Commands(s.wants[i])
			}
			p.plan.Changes = append(p.plan.Changes, change)
		}
	}
}

// explainRevision adds a change for each difference in a record that no change to a file accounts for.
func (p *planner) explainRevision(r *revision, after state.Record) {
	add := func(claim *state.Claim, path string, cause Cause, note string) {
		change := Change{Action: Record, Subject: subjectOf(claim, path), Cause: cause, Note: note}
		p.plan.Changes = append(p.plan.Changes, change)
	}
	before := state.Record{Claims: r.before.claims(), Pins: r.before.own.Pins}
	switch whole := ownerOf(after, before); {
	case r.before.isConflicted():
		add(whole, after.Path, MergeConflict, "repairs the ledger")
		return
	case len(after.Pins) > 0:
		isNew := func(pin state.Pin) bool { return !slices.Contains(before.Pins, pin) }
		commit := after.Pins[max(0, slices.IndexFunc(after.Pins, isNew))].Commit
		add(whole, after.Path, DeclarationChanged, "pins commit "+commit[:min(12, len(commit))])
	case len(before.Claims)+len(after.Claims) == 0:
		add(whole, after.Path, NoLongerDeclared, "")
	}
	shown, notes := map[string]bool{}, map[string]string{}
	for _, claim := range r.foreign {
		notes[placeID(claim)] = "left in place, since this checkout has no record of writing it"
	}
	for _, s := range r.slots {
		for _, claim := range s.claims() {
			shown[placeID(claim)] = shown[placeID(claim)] || s.action != "" || s.repaired
			notes[placeID(claim)] = s.note
		}
		shown[s.target.Path+keyID(s.key)] = shown[s.target.Path+keyID(s.key)] || s.action != "" || s.repaired
	}
	was, will := sync.OnceValue(func() byPlace { return indexByPlace(before) }),
		sync.OnceValue(func() byPlace { return indexByPlace(after) })
	for _, claim := range difference(before.Claims, after.Claims) {
		place := placeID(claim)
		if shown[place] {
			continue
		}
		shown[place] = true
		cause := DeclarationChanged
		if will()[place] == nil {
			cause = NoLongerDeclared
		} else if old := was()[place]; old != nil && old.Hash != claim.Hash && claim.Overlay != "" {
			cause = SourceChanged
		}
		add(claim, claim.Path, cause, notes[place])
	}
}

func placeID(claim *state.Claim) string { return claim.Path + keyID(claim.Key) }

// byPlace has the first claim of a record at each [placeID].
type byPlace map[string]*state.Claim

func indexByPlace(record state.Record) byPlace {
	index := make(byPlace, len(record.Claims))
	for i := range slices.Backward(record.Claims) {
		index[placeID(&record.Claims[i])] = &record.Claims[i]
	}
	return index
}

// ownerOf returns a claim that names whose record it is, going by the first version that is not empty.
func ownerOf(versions ...state.Record) *state.Claim {
	for _, record := range versions {
		if len(record.Claims) > 0 {
			return &state.Claim{Resource: record.Claims[0].Resource, Overlay: record.Claims[0].Overlay}
		} else if len(record.Pins) > 0 {
			overlay := record.Pins[0].Overlay
			return &state.Claim{Resource: schema.NewID(schema.KindOverlay, overlay), Overlay: overlay}
		}
	}
	return &state.Claim{Resource: "ledger/empty"}
}

func subjectOf(claim *state.Claim, path string) Subject {
	hosts := claim.Hosts
	if hosts == nil {
		hosts = []string{}
	}
	return Subject{Path: path, Key: claim.Key, Resource: claim.Resource, Overlay: claim.Overlay, Hosts: hosts}
}

func (s *slot) fix(path string) string {
	id := shell.Word(string(s.claim().Resource))
	switch {
	case s.conflict == NotOurs:
		return "keep yours with `dotpack forget " + id + "`, or replace it with `dotpack apply --force`"
	case s.conflict != EditedByHand:
		return "run `dotpack apply` where the source of " + id + " can be read"
	case !s.isWanted():
		return "leave it in place with `dotpack forget " + id + "`, or remove it with --force"
	case s.claim().Resource.Kind() == schema.KindPermission, s.claim().Resource.Kind() == schema.KindHost:
		return "make the change in the declaration if it should stay, then overwrite the edit with `dotpack apply --force`"
	}
	return "keep the edit with `dotpack capture " + shell.Path(path) + "`, stop managing it with `dotpack forget " +
		id + "`, or overwrite it with `dotpack apply --force`"
}
