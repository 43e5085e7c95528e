package workspace

import (
	"fmt"
	"slices"

	"github.com/dotpack/dotpack/state"
)

// mergedLedger returns the ledger to plan with. A shared file that git had in conflict may hold one side
// whole, with no markers, and the merged ledger no longer knows what the other side removed or changed.
// Those claims are added, in a record that has no file, or their entries would stay behind as the user's.
func (w *Workspace) mergedLedger(r *Resolved) *state.Ledger {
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
		for _, claim := range w.formerClaims(path) {
			if id := identity(&claim); !known[id] && claim.Form != state.FormFile && claim.Origin == state.Created && !r.IsHeld(&claim) && !r.IsUnmanaged(&claim) {
				known[id], former.Claims = true, append(former.Claims, claim)
			}
		}
	}
	return &state.Ledger{Records: append(slices.Clone(r.Ledger.Records), former), Written: r.Ledger.Written}
}
