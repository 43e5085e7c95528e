package capture

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// refuseMerging keeps a record that a merge left in conflict from being rewritten with both sides in it.
func refuseMerging(ledger *state.Ledger) error {
	for _, record := range ledger.Records {
		if record.Conflicted {
			return diag.Problem{Position: diag.Position{File: record.Path}, Message: "has the markers of a conflicted merge", Mend: "run `dotpack apply` first, which repairs it"}
		}
	}
	return nil
}

// IDs returns the ids that the ledger has, for a shell to offer.
func IDs(w *workspace.Workspace) ([]string, error) {
	ledger, err := plan.ReadLedger(w.FS, w.Root)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, claim := range ledger.Claims() {
		ids = append(ids, string(claim.Resource))
	}
	slices.Sort(ids)
	return slices.Compact(ids), nil
}

// rewriteLedger returns the writes of the records that gain a claim, or in which change alters one or with false drops it.
func (p places) rewriteLedger(ledger *state.Ledger, added []state.Claim, change func(*state.Claim) (state.Claim, bool)) []plan.Write {
	var writes []plan.Write
	gains := map[string][]state.Claim{}
	for _, claim := range added {
		path := p.w.Root.ClaimsPath(claim.Resource, claim.Personal)
		gains[path] = append(gains[path], claim)
	}
	for _, record := range ledger.Records {
		after := state.Record{Pins: record.Pins}
		for i := range record.Claims {
			if claim, stays := change(&record.Claims[i]); stays {
				after.Claims = append(after.Claims, claim)
			}
		}
		after.Claims = append(after.Claims, gains[record.Path]...)
		if slices.EqualFunc(record.Claims, after.Claims, state.Claim.Equal) {
			continue
		}
		write := plan.Write{Path: p.of(record.Path).Path, Before: record.Hash, Prune: 2}
		if len(after.Claims)+len(after.Pins) > 0 {
			write.Content, write.Prune = &schema.File{Data: after.Encode()}, 0
		}
		writes = append(writes, write)
	}
	return writes
}

// record returns the claim that makes an edited copy ours as it stands. Its hash is empty if the file is gone.
func (c *capturing) record(e *edit, wants *wantIndex) state.Claim {
	claim := *e.claim
	if e.isDeletion() {
		return state.Claim{}
	}
	want := c.standIn(e, wants)
	switch claim.Form {
	case state.FormFile:
		if claim.Hash = e.file.Hash; e.added {
			claim.Executable, claim.Made = e.file.Executable, claim.Made+strings.Count(strings.TrimPrefix(claim.Path, e.copy+"/"), "/")
		}
	case state.FormSection:
		claim.Hash, claim.Lines = digest.Exact([]byte(e.text)), strings.Count(e.text, "\n")+1
	case state.FormElement:
		claim.Hash = digest.Value(e.value)
	case state.FormEntry:
		claim.Hash, claim.Fields = ownPart(e.value, slices.Concat(claim.Fields, leaves(want.Value, nil)))
	}
	// What was imported keeps the host's own form, which now stands for the new rendering.
	if claim.Rendered = ""; claim.Origin == state.Imported && claim.Hash != hashOf(want) {
		claim.Rendered = hashOf(want)
	}
	return claim
}

// ownPart returns the hash and the leaves of what in an entry lies at or below the owned paths.
func ownPart(entry value.Value, owned []value.Path) (string, []value.Path) {
	fields := slices.DeleteFunc(leaves(entry, nil), func(leaf value.Path) bool {
		return !slices.ContainsFunc(owned, func(own value.Path) bool {
			shorter := min(len(own), len(leaf))
			return slices.Equal(own[:shorter], leaf[:shorter])
		})
	})
	if len(fields) == 0 {
		return digest.Value(entry), nil
	}
	slices.SortFunc(fields, slices.Compare)
	var part value.Map
	for _, leaf := range fields {
		part = setAt(part, leaf, pick.Map(entry).At(leaf))
	}
	return digest.Value(part), fields
}

func leaves(v value.Value, at value.Path) []value.Path {
	var all []value.Path
	for _, field := range pick.Map(v) {
		all = append(all, leaves(field.Value, append(slices.Clip(at), field.Key))...)
	}
	if all == nil && at != nil {
		return []value.Path{at}
	}
	return all
}
