package plan

import (
	"maps"
	"path"
	"slices"

	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// updateLedger writes the records that differ from what the verdicts call for.
func (p *planner) updateLedger() {
	before, after := p.suspectRecords()
	notes, written := map[claimPlace]string{}, state.Record{}
	isSuspect := func(c *state.Claim) bool { return after[owner{c.Resource, c.Personal}] != nil }
	for _, t := range p.targets {
		for _, s := range t.slots {
			if !p.Ignored && s.written == nil && !s.anyClaim(isSuspect) {
				continue
			}
			claims := p.claimsAfter(nil, t, s)
			for _, claim := range claims {
				if record := after[owner{claim.Resource, claim.Personal}]; record != nil {
					record.Claims = append(record.Claims, claim)
				}
			}
			if s.note != "" {
				notes[placeOf(s.claim())] = s.note
			}
			written.Claims = append(written.Claims, p.writtenAfter(s, claims)...)
		}
	}
	records := map[string]state.Record{}
	for name := range before {
		records[name] = state.Record{Path: name}
	}
	for _, record := range after {
		records[record.Path] = *record
	}
	for _, pin := range p.Pins {
		name := p.Root.PinPath(pin.Overlay, pin.Personal)
		records[name] = state.Record{Path: name, Pins: []state.Pin{pin}}
	}
	shown := make(map[claimPlace]bool, len(p.plan.Changes))
	for _, change := range p.plan.Changes {
		shown[claimPlace{change.Resource, change.Path, keyID(change.Key)}] = true
	}
	for _, name := range slices.Sorted(maps.Keys(records)) {
		if (p.Only == nil || path.Dir(name) != p.Root.RecordsDir(false)) && p.writeRecord(name, before[name], records[name]) {
			p.explainRecord(before[name], records[name], shown, notes)
		}
	}
	p.writeRecord(p.Root.WrittenPath(), p.Ledger.Written, written)
}

// owner is whose claims one record holds.
type owner struct {
	resource schema.ID
	personal bool
}

// suspectRecords returns the records that may have to change: those on disk by path, and an empty one to fill for each owner.
// In most runs that is none, which spares building the whole ledger again.
func (p *planner) suspectRecords() (before map[string]state.Record, after map[owner]*state.Record) {
	before, after = map[string]state.Record{}, map[owner]*state.Record{}
	suspect := func(claim *state.Claim) bool {
		if o := (owner{claim.Resource, claim.Personal}); after[o] == nil {
			after[o] = &state.Record{Path: p.Root.ClaimsPath(o.resource, o.personal)}
		}
		return false
	}
	var claims []state.Claim
	for _, t := range p.targets {
		for _, s := range t.slots {
			claims = p.claimsAfter(claims[:0], t, s)
			if !slices.EqualFunc(claims, s.recorded, func(a state.Claim, b *state.Claim) bool { return a.Equal(*b) }) || t.document.isMerged() {
				s.anyClaim(suspect)
			}
		}
	}
	for _, claim := range p.dropped {
		suspect(claim)
	}
	for _, record := range p.Ledger.Records {
		if record.Conflicted || len(record.Claims) == 0 || !p.isFiledRight(record) {
			for i := range record.Claims {
				suspect(&record.Claims[i])
			}
			before[record.Path] = record
		}
	}
	for _, record := range p.Ledger.Records {
		if len(record.Claims) > 0 && after[owner{record.Claims[0].Resource, record.Claims[0].Personal}] != nil {
			before[record.Path] = record
		}
	}
	return before, after
}

func (p *planner) isFiledRight(record state.Record) bool {
	first := record.Claims[0]
	return record.Path == p.Root.ClaimsPath(first.Resource, first.Personal) &&
		!slices.ContainsFunc(record.Claims, func(c state.Claim) bool { return c.Resource != first.Resource })
}

// writeRecord adds the write that turns one record into another, and reports whether they differ.
func (p *planner) writeRecord(name string, before, after state.Record) bool {
	isEmpty := len(after.Claims)+len(after.Pins) == 0
	if isEmpty && before.Hash == "" ||
		!isEmpty && !before.Conflicted && slices.Equal(before.Pins, after.Pins) && len(difference(before.Claims, after.Claims)) == 0 {
		return false
	}
	write := Write{Path: name, Before: before.Hash}
	if place, err := p.guard.Locate(name); err == nil {
		write.Path = place.Path
	}
	if isEmpty {
		write.Prune = 2 // the records' folder and .dotpack; the local folder is never empty
	} else {
		write.Content = &schema.File{Data: after.Encode()}
	}
	p.plan.Writes = append(p.plan.Writes, write)
	return true
}

// difference returns the claims that only one of the lists has, those of after first.
func difference(before, after []state.Claim) []state.Claim {
	if slices.EqualFunc(before, after, state.Claim.Equal) {
		return nil
	}
	var differing []state.Claim
	for _, pair := range [][2][]state.Claim{{after, before}, {before, after}} {
		byPath := map[string][]state.Claim{}
		for _, claim := range pair[1] {
			byPath[claim.Path] = append(byPath[claim.Path], claim)
		}
		for _, claim := range pair[0] {
			if !slices.ContainsFunc(byPath[claim.Path], claim.Equal) {
				differing = append(differing, claim)
			}
		}
	}
	return differing
}

type claimPlace struct {
	resource  schema.ID
	path, key string
}

func placeOf(claim *state.Claim) claimPlace {
	return claimPlace{claim.Resource, claim.Path, keyID(claim.Key)}
}

// explainRecord adds a change for each difference in a record that no change to a file accounts for.
func (p *planner) explainRecord(before, after state.Record, shown map[claimPlace]bool, notes map[claimPlace]string) {
	add := func(subject Subject, cause Cause, note string) {
		p.plan.Changes = append(p.plan.Changes, Change{Action: Record, Subject: subject, Cause: cause, Note: note})
	}
	whole := &state.Claim{Resource: "ledger/unused"}
	if claims := slices.Concat(after.Claims, before.Claims); len(claims) > 0 {
		whole = &state.Claim{Resource: claims[0].Resource, Overlay: claims[0].Overlay}
	} else if pins := slices.Concat(after.Pins, before.Pins); len(pins) > 0 {
		whole = &state.Claim{Resource: schema.NewID(schema.KindOverlay, pins[0].Overlay), Overlay: pins[0].Overlay}
	}
	switch {
	case before.Conflicted:
		add(subjectOf(whole, after.Path), MergeConflict, "repairs the ledger")
		return
	case len(after.Pins) > 0:
		add(subjectOf(whole, after.Path), DeclarationChanged, "pins commit "+after.Pins[0].Commit[:min(12, len(after.Pins[0].Commit))])
	case len(before.Claims)+len(after.Claims) == 0:
		add(subjectOf(whole, after.Path), NoLongerDeclared, "")
	}
	for _, claim := range difference(before.Claims, after.Claims) {
		place := placeOf(&claim)
		if shown[place] {
			continue
		}
		shown[place] = true
		isThere := func(c state.Claim) bool { return placeOf(&c) == place }
		cause := DeclarationChanged
		if i := slices.IndexFunc(before.Claims, isThere); !slices.ContainsFunc(after.Claims, isThere) {
			cause = NoLongerDeclared
		} else if i >= 0 && before.Claims[i].Hash != claim.Hash && claim.Overlay != "" {
			cause = SourceChanged
		}
		add(subjectOf(&claim, claim.Path), cause, notes[place])
	}
}
