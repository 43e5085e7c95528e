package plan

import (
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/formatter"
	"github.com/dotpack/dotpack/state"
)

// hashBeforeFormatting returns the desired or recorded hash that a file had before a formatter such as Prettier
// ran over it, or else the hash that it has.
func (p *planner) hashBeforeFormatting(t *target, hash string) string {
	s := t.slots[0]
	isKnown := func(hash string) bool {
		return hash == s.hash || s.recordWithHash(hash) != nil || s.written != nil && s.written.Hash == hash
	}
	if isKnown(hash) || len(s.recorded) == 0 || s.recorded[0].Plain || !formatter.Respells(t.Path) {
		return hash
	}
	data, err := disk.ReadFile(p.Disk, t.Location)
	if err != nil {
		return hash // too large to have been generated
	}
	for _, earlier := range formatter.Unformatted(t.Path, data) {
		if hash := digest.Exact([]byte(earlier)); isKnown(hash) {
			return hash
		}
	}
	return hash
}

// isReformatted reports whether a section is the desired one after a formatter, as with "+ a" for "- a".
// If it is still as we wrote it, the source has changed instead.
func (s *slot) isReformatted() bool {
	record := s.found.asRecorded
	return s.isWanted() && (record == nil || record.Rendered == s.hash) &&
		formatter.SameLists(s.found.text, s.wants[0].Text)
}

// keepFormatting records a section as a formatter left it. After its source changes, only its hash can find it.
func (s *slot) keepFormatting(claim *state.Claim) {
	if s.found.present && !s.writesContent() && s.found.text != s.wants[0].Text {
		claim.Hash, claim.Lines = claims.SectionHash(s.found.text), claims.SectionLines(s.found.text)
		claim.Rendered = s.hash
	}
}
