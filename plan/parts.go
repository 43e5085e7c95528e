package plan

import (
	"path"
	"slices"

	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// Version 1 of the ledger has a record for each plain file. Those are read as parts of their overlay's record,
// and stay as they are until a claim in it changes. That plan writes the one record and deletes the parts.

// recorded is what the ledger holds for one record: its own file, and the parts. Either may be absent.
type recorded struct {
	own   state.Record
	parts []state.Record
}

// add takes a record whose home has the given name.
func (r *recorded) add(home string, record state.Record) {
	if record.Path == home {
		r.own = record
	} else {
		r.parts = append(r.parts, record)
	}
}

func (r *recorded) claims() []state.Claim {
	all := slices.Clip(r.own.Claims)
	for _, part := range r.parts {
		all = append(all, part.Claims...)
	}
	return all
}

func (r *recorded) isConflicted() bool {
	return r.own.Conflicted || slices.ContainsFunc(r.parts, func(part state.Record) bool { return part.Conflicted })
}

// isSound reports whether all of it is on disk, with no conflict markers.
func (r *recorded) isSound() bool {
	isUnwritten := func(record state.Record) bool { return record.Hash == "" && len(record.Claims) > 0 }
	return !r.isConflicted() && !isUnwritten(r.own) && !slices.ContainsFunc(r.parts, isUnwritten)
}

// homeOf returns the path of the record of which this one is a part, or else its own.
func (p *planner) homeOf(record state.Record) string {
	if len(record.Claims) == 0 || !p.isOfOneFile(record) {
		return record.Path
	}
	return path.Dir(record.Path) + "/" + path.Base(p.recordPath(&record.Claims[0]))
}

// isOfOneFile reports whether a record is that of one plain file, and is named for it.
func (p *planner) isOfOneFile(record state.Record) bool {
	first := &record.Claims[0]
	return claims.IsOverlayFile(first.Resource, first.Overlay) &&
		path.Base(record.Path) == path.Base(p.Root.ClaimsPath(first.Resource, false)) &&
		!slices.ContainsFunc(record.Claims, func(c state.Claim) bool { return c.Resource != first.Resource })
}

// filesKeptApart returns the plain files whose own record names two overlays, as when a flat file has passed from one
// to the other while it was edited. Such a record is a part of neither's, and to split it would be drift.
func (p *planner) filesKeptApart() map[schema.ID]bool {
	apart := map[schema.ID]bool{}
	for _, record := range p.Ledger.Records {
		isOfAnother := func(c state.Claim) bool { return c.Overlay != record.Claims[0].Overlay }
		if !record.Conflicted && slices.ContainsFunc(record.Claims, isOfAnother) && p.isOfOneFile(record) {
			apart[record.Claims[0].Resource] = true
		}
	}
	return apart
}
