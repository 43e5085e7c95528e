package capture

import (
	"slices"

	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// For a file that git does not carry, what this checkout wrote there counts, and not the shared ledger.

// claimID is what a claim in the ledger has in common with its twin in this checkout's record.
type claimID struct {
	spot
	part state.Part
	hash string // of an element, which nothing else tells from its neighbours
}

func idOf(claim *state.Claim) claimID {
	id := claimID{spot: spotOf(subjectOf(claim)), part: claim.Part}
	if claim.Form == state.FormElement {
		id.hash = claim.Hash
	}
	return id
}

// claimsOnDisk returns the ledger's claims, but this checkout's own where a pull has left its files behind the ledger.
// The old text would otherwise pass for an edit, and undo the pulled change.
func claimsOnDisk(ledger *state.Ledger) []*state.Claim {
	fileOf := func(claim *state.Claim) spot { return spot{resource: claim.Resource, path: claim.Path} }
	isWritten := map[spot]bool{}
	for i := range ledger.Written.Claims {
		isWritten[fileOf(&ledger.Written.Claims[i])] = true
	}
	var claims []*state.Claim
	shared, isClaimed := map[claimID]*state.Claim{}, map[spot]bool{}
	for _, claim := range ledger.Claims() {
		if claim.Personal || !isWritten[fileOf(claim)] {
			claims = append(claims, claim)
		} else {
			shared[idOf(claim)], isClaimed[fileOf(claim)] = claim, true
		}
	}
	for i := range ledger.Written.Claims {
		own := &ledger.Written.Claims[i]
		if twin := shared[idOf(own)]; twin != nil && twin.Hash == own.Hash {
			claims = append(claims, twin)
		} else if isClaimed[fileOf(own)] {
			claims = append(claims, own)
		}
	}
	return claims
}

// rewriteWritten returns the write, if any, that carries changes of the ledger's claims into this checkout's record.
// A claim that changes to one without a hash is dropped.
func (p places) rewriteWritten(before state.Record, changes map[*state.Claim]state.Claim, added []state.Claim) []plan.Write {
	changed := map[claimID]state.Claim{}
	for was, now := range changes {
		changed[idOf(was)] = now
	}
	var after state.Record
	for _, claim := range before.Claims {
		if now, isChanged := changed[idOf(&claim)]; isChanged {
			claim.Hash, claim.Lines, claim.Fields, claim.Rendered = now.Hash, now.Lines, now.Fields, now.Rendered
		}
		if claim.Hash != "" {
			after.Claims = append(after.Claims, claim)
		}
	}
	for _, claim := range added { // git may not track such a file, and no run has created it
		if !claim.Personal && !p.w.Root.User {
			after.Claims = append(after.Claims, claim)
		}
	}
	if slices.EqualFunc(before.Claims, after.Claims, state.Claim.Equal) {
		return nil
	}
	write := plan.Write{Path: p.of(p.w.Root.WrittenPath()).Path, Before: before.Hash}
	if len(after.Claims) > 0 {
		write.Content = &schema.File{Data: after.Encode()}
	}
	return []plan.Write{write}
}
