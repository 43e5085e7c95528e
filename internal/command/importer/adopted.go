package importer

import (
	"slices"

	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// recordAdopted adds the ledger's writes for what has no source, and is in a host's file just as dotpack would write
// it: the found rules, and the hooks that the bridge itself needs. What an apply has yet to write stays unrecorded.
func (t *trial) recordAdopted(o *pipeline.Inspection) error {
	records := map[string]schema.ID{}
	for _, change := range o.Changes {
		id := change.Resource
		isOurs := id == rulesID() && t.takesRules || id.Kind() == schema.KindHost && !t.before.unsettled[id]
		if change.Action == plan.Adopt && isOurs {
			records[t.recordOf(id)], t.Changes = id, append(t.Changes, change)
		}
	}
	for _, write := range o.Writes {
		id, isAdopted := records[write.Path]
		if !isAdopted {
			continue
		}
		record, err := state.DecodeRecord(write.Path, write.Content.Data, false)
		if err != nil {
			return err
		}
		record.Claims = slices.DeleteFunc(record.Claims, func(claim state.Claim) bool {
			return claim.Origin != state.Adopted || t.before.recorded[claims.AddressOf(&claim)] != nil
		})
		for i := range record.Claims {
			// An imported rule leaves the file with its line in the declaration, where an adopted one would stay.
			if claim := &record.Claims[i]; id == rulesID() && claim.Form == state.FormElement {
				claim.Origin, claim.Rendered, t.adopted[claims.AddressOf(claim)] = state.Imported, claim.Hash, true
			}
		}
		for _, claim := range t.before.claims[id] {
			record.Claims = append(record.Claims, *claim)
		}
		write.Content = claims.RecordFile(record)
		t.Writes = append(t.Writes, write)
	}
	return nil
}
