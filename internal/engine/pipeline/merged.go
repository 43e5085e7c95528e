package pipeline

import (
	"fmt"
	"slices"

	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/state"
)

// mergedLedger returns the ledger to plan with. A shared file that git had in conflict may hold one side
// whole, with no markers, and the merged ledger no longer knows what the other side removed or changed.
// Those claims are added, in a record that has no file, or their entries would stay behind as the user's.
func mergedLedger(w *workspace.Workspace, r *resolve.Resolved) *state.Ledger {
	if w.Repo == nil {
		return r.Ledger
	}
	conflicted := w.Repo.Conflicted()
	if len(conflicted) == 0 {
		return r.Ledger
	}
	identity := func(c *state.Claim) string {
		return fmt.Sprintf("%q", []any{c.Resource, c.Path, c.Key, c.Part, c.Hash})
	}
	known := map[string]bool{}
	for _, claim := range r.Ledger.Claims() {
		known[identity(claim)] = true
	}
	var former state.Record
	for _, location := range conflicted {
		path, inProject := w.Root.Rel(location)
		if !inProject {
			continue
		}
		for _, claim := range formerClaims(w, path) {
			id, isPartWeMade := identity(&claim), claim.Form != state.FormFile && claim.Origin == state.Created
			if !known[id] && isPartWeMade && !r.IsUnavailable(&claim) && !r.IsUnmanaged(&claim) {
				known[id], former.Claims = true, append(former.Claims, claim)
			}
		}
	}
	return &state.Ledger{Records: append(slices.Clone(r.Ledger.Records), former), Written: r.Ledger.Written}
}

// formerClaims returns the claims on a file in the ledgers of the commits that a merge has joined.
func formerClaims(w *workspace.Workspace, path string) []state.Claim {
	var claims []state.Claim
	for _, data := range w.Repo.MergedVersions(w.Root.Abs(w.Root.RecordsDir(false)), path) {
		record, _ := state.DecodeRecord("", data, false) // what cannot be read counts as the user's
		for _, claim := range record.Claims {
			if claim.Path == path && claim.Origin != state.Adopted {
				claims = append(claims, claim)
			}
		}
	}
	return claims
}
