package capture

import (
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/state"
)

// refuseMerging keeps a record that a merge left in conflict from being rewritten with both sides in it.
func refuseMerging(ledger *state.Ledger) error {
	for _, record := range ledger.Records {
		if record.Conflicted {
			return diag.Problem{
				Position: diag.Position{File: record.Path},
				Message:  "has the markers of a conflicted merge",
				Mend:     "run `dotpack apply` first, which repairs it",
			}
		}
	}
	return nil
}

// IDs returns the ids that the ledger has, for a shell to offer.
func IDs(w *workspace.Workspace) ([]string, error) {
	ledger, err := w.ReadLedger()
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, claim := range ledger.Claims() {
		ids = append(ids, string(claim.Resource))
	}
	return sets.Union(ids), nil
}

// rewriteLedger returns the writes of the records that change. change is as for [claims.EditRecord].
func (p locator) rewriteLedger(
	ledger *state.Ledger, added []state.Claim, change func(*state.Claim) (state.Claim, bool),
) []plan.Write {
	exists := map[string]bool{}
	for _, record := range ledger.Records {
		exists[record.Path] = true
	}
	addedTo := map[string][]state.Claim{}
	for _, claim := range added {
		path := p.w.Root.ClaimsPath(claim.Resource, claim.Personal)
		if !exists[path] { // a plain file may still have a record of its own
			path = claims.RecordPath(p.w.Root, &claim)
		}
		addedTo[path] = append(addedTo[path], claim)
	}
	var writes []plan.Write
	for _, record := range ledger.Records {
		content, changed := claims.EditRecord(record, addedTo[record.Path], change)
		if !changed {
			continue
		}
		write := plan.Write{Path: p.of(record.Path).Path, Before: record.Hash, Content: content}
		if content == nil {
			write.Prune = claims.RecordFolders
		}
		writes = append(writes, write)
	}
	return writes
}

// record returns the claim that makes an edited copy ours as it is now. Its hash is empty if the file is gone.
func (c *captureRun) record(e *edit, wants *wantIndex) state.Claim {
	claim := *e.claim
	if e.isDeletion() {
		return state.Claim{}
	}
	want := c.matchingWant(e, wants)
	switch claim.Form {
	case state.FormFile:
		claim.Hash = e.file.Hash
		if e.added {
			claim.Executable = e.file.Executable
			claim.Made += e.depth()
		}
	case state.FormSection:
		claim.Hash, claim.Lines = claims.SectionHash(e.text), claims.SectionLines(e.text)
	case state.FormElement:
		claim.Hash = digest.Value(e.value)
	case state.FormEntry:
		claim.Hash, claim.Fields = claims.OwnPart(e.value, slices.Concat(claim.Fields, claims.Fields(want.Value)))
	}
	// An imported copy keeps the host's own spelling, so the claim notes which rendering it equals.
	claim.Rendered = ""
	if claim.Origin == state.Imported && claim.Hash != claims.Hash(want) {
		claim.Rendered = claims.Hash(want)
	}
	return claim
}
