package plan

import (
	"slices"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/state"
)

// claimsAfter appends what the ledger will say about a slot.
func (p *planner) claimsAfter(claims []state.Claim, t *target, s *slot) []state.Claim {
	if t.local {
		return append(claims, t.forEveryone(p.ownClaimsAfter(nil, t, s))...)
	}
	return p.ownClaimsAfter(claims, t, s)
}

// ownClaimsAfter appends the claims on a slot that follow from its verdict.
func (p *planner) ownClaimsAfter(claims []state.Claim, t *target, s *slot) []state.Claim {
	for _, record := range s.recorded {
		isWanted := slices.ContainsFunc(s.wants, func(want *state.Want) bool { return want.Resource == record.Resource })
		if s.stays || !isWanted && s.isWanted() && p.Held(record) {
			claims = append(claims, *record)
		}
	}
	if s.stays {
		return claims
	}
	for _, want := range s.wants {
		claim := want.Claim
		claim.Path, claim.Origin, claim.Hash = t.Path, s.origin, s.hash
		claim.Made, claim.WasNull = p.madeAround(t, s)
		switch s.form {
		case state.FormFile:
			claim.Executable = want.File.Executable || !hasModes && s.record() != nil && s.record().Executable
		case state.FormSection:
			claim.Lines = lineCount(want.Text)
			s.keepFormatting(&claim)
		case state.FormEntry:
			claim.Fields = recordedFields(want.Value)
		}
		if s.origin == state.Imported && !s.writesContent() && s.found.present {
			s.keepImportedForm(&claim)
		}
		claims = append(claims, claim)
	}
	return claims
}

// keepImportedForm records the host's own form of a thing, beside the rendering that it stands for.
func (s *slot) keepImportedForm(claim *state.Claim) {
	switch record := s.found.asRecorded; {
	case s.keepsImportedForm():
		claim.Hash, claim.Fields, claim.Rendered = record.Hash, record.Fields, record.Rendered
	case s.found.asWanted:
	case s.form == state.FormEntry:
		claim.Hash, claim.Fields, claim.Rendered = digest.Value(s.found.value), recordedFields(s.found.value), s.hash
	default:
		claim.Hash, claim.Rendered = s.found.hash, s.hash
	}
}
