package plan

import (
	"slices"
	"sync"

	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// explain turns the verdicts into changes, conflicts and skips.
func (p *planner) explain() {
	history := sync.OnceValue(func() history { return newHistory(p.Ledger, p.Wants) })
	for _, t := range p.targets {
		p.plan.Writes = append(p.plan.Writes, t.writes...)
		p.plan.Warnings = append(p.plan.Warnings, t.warnings...)
		for _, s := range t.slots {
			p.explainSlot(t, s, history)
		}
	}
}

func (p *planner) explainSlot(t *target, s *slot, history func() history) {
	switch {
	case s.conflict != "":
		p.plan.Conflicts = append(p.plan.Conflicts, Conflict{subjectOf(s.claim(), t.Path), s.conflict, s.mend(t.Path), s.found.text})
	case s.skip == skipExists || s.skip == skipEdited:
		p.plan.Skips = append(p.plan.Skips, Skip{subjectOf(s.claim(), t.Path), s.skip})
	}
	isMerged := s.found.merged || t.document.isMerged()
	switch {
	case s.repaired:
		p.plan.Changes = append(p.plan.Changes, Change{Action: Update, Subject: subjectOf(s.claim(), t.Path), Cause: MergeConflict})
	case s.action != "":
		claims := s.claims()
		if s.isWanted() {
			claims = claims[:len(s.wants)]
		} else {
			claims = []*state.Claim{s.claim()}
		}
		for i, claim := range claims {
			change := Change{Action: s.action, Subject: subjectOf(claim, t.Path), Cause: history().cause(s, claim), Note: s.note}
			if isMerged {
				change.Cause = MergeConflict
			}
			if s.isWanted() {
				change.Runs = s.wants[i].Runs
			}
			p.plan.Changes = append(p.plan.Changes, change)
		}
	}
}

func subjectOf(claim *state.Claim, path string) Subject {
	hosts := claim.Hosts
	if hosts == nil {
		hosts = []string{}
	}
	return Subject{Path: path, Key: claim.Key, Resource: claim.Resource, Overlay: claim.Overlay, Hosts: hosts}
}

func (s *slot) mend(path string) string {
	id := string(s.claim().Resource)
	switch {
	case s.conflict == NotOurs:
		return "keep yours with `dotpack forget " + id + "`, or replace it with `dotpack apply --force`"
	case s.conflict != EditedByHand:
		return "run `dotpack apply` where the source of " + id + " can be read"
	case !s.isWanted():
		return "leave it in place with `dotpack forget " + id + "`, or remove it with --force"
	}
	return "keep the edit with `dotpack capture " + path + "`, stop managing it with `dotpack forget " + id +
		"`, or overwrite it with `dotpack apply --force`"
}

// history tells what was there before and what still is, from which a change's cause follows.
type history struct {
	recordedHosts map[schema.ID][]string
	wantedHosts   map[schema.ID][]string
	overlayHosts  map[string][]string // as recorded
}

func newHistory(ledger *state.Ledger, wants []state.Want) history {
	h := history{map[schema.ID][]string{}, map[schema.ID][]string{}, map[string][]string{}}
	for _, claim := range ledger.Claims() {
		h.recordedHosts[claim.Resource] = withHosts(h.recordedHosts[claim.Resource], claim.Hosts)
		h.overlayHosts[claim.Overlay] = withHosts(h.overlayHosts[claim.Overlay], claim.Hosts)
	}
	for i := range wants {
		h.wantedHosts[wants[i].Resource] = withHosts(h.wantedHosts[wants[i].Resource], wants[i].Hosts)
	}
	return h
}

// withHosts adds to a set of hosts, and never returns an empty one.
func withHosts(set, hosts []string) []string {
	if set == nil {
		set = []string{noHost}
	}
	for _, host := range hosts {
		if !slices.Contains(set, host) {
			set = append(set, host)
		}
	}
	return set
}

func covers(set, hosts []string) bool {
	return set != nil && !slices.ContainsFunc(hosts, func(host string) bool { return !slices.Contains(set, host) })
}

func (h history) cause(s *slot, claim *state.Claim) Cause {
	record, kind := s.record(), claim.Resource.Kind()
	hasSource := claim.Overlay != "" || kind == schema.KindAgent || kind == schema.KindBlock
	switch {
	case !s.isWanted() && hasSource && covers(h.wantedHosts[claim.Resource], claim.Hosts):
		return SourceChanged
	case !s.isWanted():
		return NoLongerDeclared
	case record != nil && !s.found.present:
		return Missing
	case record != nil && record.Hash == s.hash && (s.found.asWanted && record.Executable || !s.found.asWanted && !s.isUntouched()):
		return EditedByHand
	case record != nil && hasSource && record.Overlay == claim.Overlay && record.Rank == claim.Rank:
		return SourceChanged
	case record != nil || claim.Overlay == "":
		return DeclarationChanged
	}
	// It is new. The source gained it, unless the resource or its overlay is new to one of these hosts.
	known := h.recordedHosts[claim.Resource]
	if known == nil && len(claim.Hosts) > 0 {
		known = h.overlayHosts[claim.Overlay]
	}
	if covers(known, claim.Hosts) || len(claim.Hosts) == 0 && h.overlayHosts[claim.Overlay] != nil {
		return SourceChanged
	}
	return DeclarationChanged
}
