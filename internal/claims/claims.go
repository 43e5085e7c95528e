// Package claims holds the rules about claims that the planner shares with the commands: how content is hashed,
// which fields of an entry are ours, who owns a place, and how a record of the ledger is edited. It does no I/O.
package claims

import (
	"cmp"
	"strings"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/state"
)

// Hash returns the hash of a desired claim's content, as the ledger records it.
func Hash(want *state.Want) string {
	if want.Form == state.FormFile {
		return disk.ContentHash(&want.File)
	}
	if want.Form == state.FormSection {
		return SectionHash(want.Text)
	}
	return digest.Value(want.Value)
}

// RenderedHash returns what [Hash] gave when a claim was recorded. It differs from the claim's own hash only for an
// imported copy that keeps its host's spelling.
func RenderedHash(claim *state.Claim) string { return cmp.Or(claim.Rendered, claim.Hash) }

// SectionHash returns the hash of a section of the managed block.
func SectionHash(text string) string { return digest.Exact([]byte(text)) }

// SectionLines returns the length of a section, as [state.Claim.Lines] records it.
func SectionLines(text string) int { return strings.Count(text, "\n") + 1 }

// Commands returns what a user is shown of the commands that a host will run because of a desired claim.
func Commands(want *state.Want) []string {
	if len(want.Authored) > 0 {
		return want.Authored
	}
	return want.Runs
}
