package plan

import (
	"slices"

	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// decide applies the table of ownership to one slot.
func (p *planner) decide(t *target, s *slot) verdict {
	switch {
	case s.isWanted() && len(s.recorded) == 0:
		return p.decideNew(s)
	case s.isWanted():
		return p.decideWanted(s)
	case p.isUnmanagedSection(s):
		return verdict{stays: s.found.present && !p.Destroy}
	case slices.ContainsFunc(s.recorded, p.Held):
		return p.decideUnavailable(t, s)
	case s.found.present && len(s.recorded) == 0 && s.written != nil && p.Held(s.written):
		return verdict{stays: true, conflict: SourceChanged} // it is removed once its source is available
	case s.form == state.FormFile && s.claim().Path != t.Path:
		return verdict{note: "left in place, since a link now leads there"}
	case len(s.recorded) > 0:
		return p.decideUnwanted(s)
	case s.found.asWritten && s.written.Origin == state.Created:
		return verdict{action: Delete} // only this checkout remembers it: a pull took it out of the ledger
	}
	return verdict{}
}

// isUnmanagedSection reports whether a slot is an unmanaged section. No other unmanaged claim has a slot.
func (p *planner) isUnmanagedSection(s *slot) bool {
	return !s.isWanted() && len(s.recorded) > 0 && p.Unmanaged(s.recorded[0])
}

// The reasons for which something is left as it is, without a conflict.
const (
	skipExists = "exists"
	skipEdited = "edited"
)

func (p *planner) decideNew(s *slot) verdict {
	want, found := s.wants[0], s.found
	// What lies between our markers, or what this checkout wrote, was not there first.
	ours := s.form == state.FormSection || want.Path == state.AnchorExclude ||
		found.asWritten && s.written.Origin == state.Created || found.merged
	switch {
	case !found.present:
		return verdict{action: Create, origin: state.Created}
	case want.Origin == state.Imported:
		return verdict{action: Adopt, origin: state.Imported}
	case found.asWanted && ours:
		return verdict{origin: state.Created}
	case found.asWanted && !found.wrongMode:
		return verdict{action: Adopt, origin: state.Adopted}
	case found.asWritten && !ours:
		return verdict{action: Update, origin: s.written.Origin}
	case s.isUntouched(), p.Force && ours:
		return verdict{action: Update, origin: state.Created}
	case want.Plain && !s.isScript():
		return verdict{stays: true, skip: skipExists}
	case found.asWanted && !s.isScript():
		return verdict{action: Adopt, origin: state.Adopted}
	case p.Force:
		return verdict{action: Update, origin: state.Replaced, note: "replaces what was there"}
	}
	return verdict{stays: true, conflict: NotOurs}
}

func (p *planner) decideWanted(s *slot) verdict {
	record, found := s.record(), s.found
	origin := record.Origin
	switch {
	case !found.present && p.toleratesAbsence(s) && record.Hash == s.hash:
		return verdict{origin: origin}
	case !found.present:
		if origin == state.Adopted && !p.isIgnored(s) {
			origin = state.Created
		}
		return verdict{action: Create, origin: origin}
	case found.asWanted && s.sortsUnderAnotherResource():
		return verdict{action: Update, origin: origin, moves: true}
	case (found.asWanted || s.keepsImportedForm()) && (!found.wrongMode || origin == state.Adopted && !s.isScript()):
		return verdict{origin: origin}
	case s.isUntouched() || found.asWanted:
		return verdict{action: Update, origin: origin}
	case p.Force:
		return verdict{action: Update, origin: origin, note: "overwrites a hand edit"}
	case record.Plain && !record.Executable && record.Hash == s.hash && !s.isScript():
		return verdict{stays: true, skip: skipEdited}
	}
	return verdict{stays: true, conflict: EditedByHand}
}

func (p *planner) decideUnavailable(t *target, s *slot) verdict {
	record := s.record()
	switch {
	case !s.found.present && !p.toleratesAbsence(s):
		return verdict{stays: true, conflict: Missing}
	case t.local && s.found.asRecorded != nil && !t.isCommitted(record, record.Hash):
		return verdict{stays: true, conflict: SourceChanged}
	case !s.found.present, s.found.asRecorded != nil:
		return verdict{stays: true}
	case s.found.asWritten:
		return verdict{stays: true, conflict: SourceChanged}
	case record.Plain && !record.Executable && !p.mayBeScript(record):
		return verdict{stays: true, skip: skipEdited}
	}
	return verdict{stays: true, conflict: EditedByHand}
}

func (p *planner) decideUnwanted(s *slot) verdict {
	record := s.record()
	switch {
	case !s.found.present:
		return verdict{}
	case record.Path == state.AnchorExclude:
		return verdict{action: Delete} // even if adopted: released ledgers say that of another work tree's line
	case record.Origin == state.Adopted, record.Origin == state.Imported && p.Destroy:
		return verdict{note: "left in place, since it was there first"}
	case s.isUntouched():
		return verdict{action: Delete}
	case p.Force:
		return verdict{action: Delete, note: "takes a hand edit with it"}
	case record.Plain && !record.Executable:
		return verdict{skip: skipEdited}
	}
	return verdict{stays: true, conflict: EditedByHand}
}

func (p *planner) isIgnored(s *slot) bool {
	return s.form == state.FormFile && p.Ignored && !s.anyClaim(func(c *state.Claim) bool {
		return c.Personal || c.Origin == state.Imported || p.runByCommitted()[c.Resource]
	})
}

func (p *planner) toleratesAbsence(s *slot) bool {
	return p.AllowAbsent && p.isIgnored(s) && s.written == nil
}

// holdBackNewSections adds nothing to a block that has unrecorded text,
// which may be an older version of the same sections.
func (t *target) holdBackNewSections() {
	if !t.hasBlock() || !slices.ContainsFunc(t.slots, func(s *slot) bool { return s.conflict == NotOurs }) {
		return
	}
	for _, s := range t.slots {
		if s.action == Create && len(s.recorded) == 0 {
			s.verdict = verdict{stays: true, conflict: NotOurs}
		}
	}
}

// holdBack stops every change to a resource for the hosts on which it has a conflict,
// so that no host gets half of a skill.
func (p *planner) holdBack() {
	blocked := map[schema.ID][]string{}
	for _, t := range p.targets {
		for _, s := range t.slots {
			if s.conflict == "" && s.skip != skipExists {
				continue
			}
			for _, claim := range s.claims() {
				blocked[claim.Resource] = withHosts(blocked[claim.Resource], claim.Hosts)
			}
		}
	}
	if len(blocked) == 0 {
		return
	}
	isBlocked := func(claim *state.Claim) bool {
		hosts := blocked[claim.Resource]
		return len(claim.Hosts) == 0 && len(hosts) > 0 ||
			slices.ContainsFunc(claim.Hosts, func(host string) bool { return slices.Contains(hosts, host) })
	}
	for _, t := range p.targets {
		for _, s := range t.slots {
			if !s.stays && s.anyClaim(isBlocked) {
				s.verdict = verdict{stays: true}
			}
		}
	}
}
