package capture

import (
	"slices"

	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// For a file that git does not carry, what this checkout wrote there counts, and not the shared ledger.

// claimID is equal for a claim in the ledger and its counterpart in this checkout's record.
type claimID struct {
	resource schema.ID
	part     state.Part
	at       claims.Address
}

func idOf(claim *state.Claim) claimID {
	return claimID{claim.Resource, claim.Part, claims.AddressOf(claim)}
}

// claimsOnDisk returns the ledger's claims, but this checkout's own where a pull has left its files behind the ledger.
// The old text would otherwise pass for an edit, and undo the pulled change.
func claimsOnDisk(ledger *state.Ledger) []*state.Claim {
	fileOf := func(claim *state.Claim) owned { return owned{claim.Resource, claims.At(claim.Path, nil, "")} }
	isWritten := map[owned]bool{}
	for i := range ledger.Written.Claims {
		isWritten[fileOf(&ledger.Written.Claims[i])] = true
	}
	var onDisk []*state.Claim
	shared, isClaimed := map[claimID]*state.Claim{}, map[owned]bool{}
	for _, claim := range ledger.Claims() {
		if claim.Personal || !isWritten[fileOf(claim)] {
			onDisk = append(onDisk, claim)
		} else {
			shared[idOf(claim)], isClaimed[fileOf(claim)] = claim, true
		}
	}
	for i := range ledger.Written.Claims {
		own := &ledger.Written.Claims[i]
		if counterpart := shared[idOf(own)]; counterpart != nil && counterpart.Hash == own.Hash {
			onDisk = append(onDisk, counterpart)
		} else if isClaimed[fileOf(own)] {
			onDisk = append(onDisk, own)
		}
	}
	return onDisk
}

// rewriteWritten returns the write, if any, that carries changes of the ledger's claims into this checkout's record.
// A claim that changes to one without a hash is dropped.
func (p locator) rewriteWritten(
	before state.Record, changes map[*state.Claim]state.Claim, added []state.Claim,
) []plan.Write {
	changed := map[claimID]state.Claim{}
	for was, now := range changes {
		changed[idOf(was)] = now
	}
	// Git may not track an added file, and no run has created it.
	added = slices.DeleteFunc(slices.Clone(added), func(claim state.Claim) bool { return claim.Personal || p.w.Root.User })
	content, isChanged := claims.EditRecord(before, added, func(was *state.Claim) (state.Claim, bool) {
		claim := *was
		if now, ok := changed[idOf(was)]; ok {
			claim.Hash, claim.Lines, claim.Fields, claim.Rendered = now.Hash, now.Lines, now.Fields, now.Rendered
		}
		return claim, claim.Hash != ""
	})
	if !isChanged {
		return nil
	}
	return []plan.Write{{Path: p.of(p.w.Root.WrittenPath()).Path, Before: before.Hash, Content: content}}
}
