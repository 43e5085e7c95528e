package plan

import (
	"slices"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/state"
)

// claimsAfter appends what the ledger will say about a slot.
func (p *planner) claimsAfter(after []state.Claim, t *target, s *slot) []state.Claim {
	if t.local {
		return append(after, t.asCommitted(p.ownClaimsAfter(nil, t, s))...)
	}
	return p.ownClaimsAfter(after, t, s)
}

// ownClaimsAfter appends the claims on a slot that follow from its verdict.
func (p *planner) ownClaimsAfter(after []state.Claim, t *target, s *slot) []state.Claim {
	for _, record := range s.recorded {
		isWanted := slices.ContainsFunc(s.wants, func(want *state.Want) bool { return want.Resource == record.Resource })
		if s.stays || !isWanted && s.isWanted() && p.Held(record) {
			after = append(after, *record)
		}
	}
	if s.stays {
		return after
	}
	for _, want := range s.wants {
		claim := want.Claim
		claim.Path, claim.Origin, claim.Hash = t.Path, s.origin, s.hash
		claim.Made, claim.WasNull = p.madeAround(t, s)
		switch s.form {
		case state.FormFile:
			claim.Executable = want.File.Executable || !hasModes && s.record() != nil && s.record().Executable
		case state.FormSection:
			claim.Lines = claims.SectionLines(want.Text)
			s.keepFormatting(&claim)
		case state.FormEntry:
			claim.Fields = claims.Fields(want.Value)
		case state.FormElement: // its hash says all
		}
		if s.origin == state.Imported && !s.writesContent() && s.found.present {
			s.keepImportedForm(&claim)
		}
		after = append(after, claim)
	}
	return after
}

// keepImportedForm records an imported copy as it is, beside the hash of the rendering that means the same.
func (s *slot) keepImportedForm(claim *state.Claim) {
	switch record := s.found.asRecorded; {
	case s.keepsImportedForm():
		claim.Hash, claim.Fields, claim.Rendered = record.Hash, record.Fields, record.Rendered
	case s.found.asWanted:
	case s.form == state.FormEntry:
		claim.Hash, claim.Fields, claim.Rendered = digest.Value(s.found.value), claims.Fields(s.found.value), s.hash
	default:
		claim.Hash, claim.Rendered = s.found.hash, s.hash
	}
}
