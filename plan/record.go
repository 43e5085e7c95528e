package plan

import (
	"maps"
	"path"
	"slices"

	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/state"
)

// revision is a record of the ledger that may have to change.
type revision struct {
	before recorded
	slots  []placedSlot  // those with a claim that belongs in it
	kept   []state.Claim // on files that are judged locally
	pins   []state.Pin

	foreign []*state.Claim // on such files too, but this checkout did not make them
}

type placedSlot struct {
	*slot
	target *target
}

// updateLedger writes the records that differ from what the verdicts call for.
func (p *planner) updateLedger() {
	p.apart = p.filesKeptApart()
	revisions, written := p.findRevisions(), state.Record{}
	for _, t := range p.targets {
		for _, s := range t.slots {
			p.addToRevisions(revisions, placedSlot{s, t})
			written.Claims = append(written.Claims, p.writtenAfter(t, s)...)
		}
	}
	for _, claim := range p.committed {
		r := revisions[p.recordPath(claim.Claim)]
		if claim.target.keepsCommitted(claim.Claim) {
			r.kept = append(r.kept, *claim.Claim)
		} else if claim.target.exists && !p.own[claim.Claim] {
			r.foreign = append(r.foreign, claim.Claim)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(revisions)) {
		if p.Only != nil && path.Dir(name) == p.Root.RecordsDir(false) {
			continue
		}
		r := revisions[name]
		after := state.Record{Path: name, Claims: slices.Grow(r.kept, len(r.slots)), Pins: r.pins}
		for _, s := range r.slots {
			after.Claims = p.claimsAfter(after.Claims, s.target, s.slot)
		}
		after.Claims = slices.DeleteFunc(after.Claims, func(c state.Claim) bool { return p.recordPath(&c) != name })
		if p.writeRecord(name, r.before, after) {
			p.explainRevision(r, after)
		}
	}
	p.writeRecord(p.Root.WrittenPath(), recorded{own: p.Ledger.Written}, written)
	if p.Root.User {
		p.markMachine()
		p.updateInstalled()
	}
}

func (p *planner) recordPath(claim *state.Claim) string {
	if p.apart[claim.Resource] {
		return p.Root.ClaimsPath(claim.Resource, claim.Personal)
	}
	return claims.RecordPath(p.Root, claim)
}

// findRevisions returns, by path, the records that may have to change. In most runs that is only
// the pins, which spares building the whole ledger again.
func (p *planner) findRevisions() map[string]*revision {
	revisions := map[string]*revision{}
	revise := func(name string) *revision {
		if revisions[name] == nil {
			revisions[name] = &revision{}
		}
		return revisions[name]
	}
	affected := slices.Clone(p.dropped)
	for _, claim := range p.committed {
		affected = append(affected, claim.Claim)
	}
	var after []state.Claim
	isEqual := func(a state.Claim, b *state.Claim) bool { return a.Equal(*b) }
	for _, t := range p.targets {
		for _, s := range t.slots {
			after = p.claimsAfter(after[:0], t, s)
			if t.local || t.document.isMerged() || !slices.EqualFunc(after, s.recorded, isEqual) {
				affected = append(affected, s.claims()...)
			}
		}
	}
	for _, record := range p.Ledger.Records {
		if home := p.homeOf(record); record.Conflicted || record.Hash == "" || !p.belongsIn(home, record) {
			revise(home)
			for i := range record.Claims {
				affected = append(affected, &record.Claims[i])
			}
		}
	}
	for _, claim := range affected {
		revise(p.recordPath(claim))
	}
	for _, pin := range p.Pins {
		r := revise(p.Root.PinPath(pin.Overlay, pin.Personal))
		r.pins = append(r.pins, pin) // an overlay has one for each source and ref that profiles give it
	}
	for _, record := range p.Ledger.Records {
		if home := p.homeOf(record); revisions[home] != nil {
			revisions[home].before.add(home, record)
		}
	}
	return revisions
}

// belongsIn reports whether a record holds claims, and only those that go to the record with that name.
func (p *planner) belongsIn(name string, record state.Record) bool {
	var last *state.Claim
	for i := range record.Claims {
		claim := &record.Claims[i]
		isLikeLast := last != nil && claim.Resource == last.Resource && claim.Overlay == last.Overlay
		if !isLikeLast && p.recordPath(claim) != name {
			return false
		}
		last = claim
	}
	return last != nil
}

// addToRevisions adds a slot to the revision of each resource that has a claim in it.
func (p *planner) addToRevisions(revisions map[string]*revision, s placedSlot) {
	if len(revisions) == 0 {
		return
	}
	for _, claim := range s.claims() {
		if r := revisions[p.recordPath(claim)]; r != nil && (r.slots == nil || r.slots[len(r.slots)-1] != s) {
			r.slots = append(r.slots, s)
		}
	}
}

// writeRecord adds the writes that turn what is recorded into a record, and reports whether they differ.
func (p *planner) writeRecord(name string, before recorded, after state.Record) bool {
	isEmpty := len(after.Claims)+len(after.Pins) == 0
	if !isEmpty && before.isSound() &&
		slices.Equal(before.own.Pins, after.Pins) && len(difference(before.claims(), after.Claims)) == 0 {
		return false
	}
	count := len(p.plan.Writes)
	after.Path = name
	p.replaceRecord(before.own.Hash, after)
	for _, part := range before.parts {
		p.replaceRecord(part.Hash, state.Record{Path: part.Path})
	}
	return len(p.plan.Writes) > count
}

// replaceRecord adds the write of a record whose file has the given hash. An empty record has no file.
func (p *planner) replaceRecord(hash string, record state.Record) {
	write := Write{Path: record.Path, Before: hash, Content: claims.RecordFile(record)}
	if write.Content == nil && hash == "" {
		return
	}
	if place, err := p.guard.Locate(record.Path); err == nil {
		write.Path = place.Path
	}
	if write.Content == nil {
		write.Prune = claims.RecordFolders
	}
	p.plan.Writes = append(p.plan.Writes, write)
}

// difference returns the claims that only one of the lists has, those of after first.
func difference(before, after []state.Claim) []*state.Claim {
	if slices.EqualFunc(before, after, state.Claim.Equal) {
		return nil
	}
	var differing []*state.Claim
	for _, pair := range [][2][]state.Claim{{after, before}, {before, after}} {
		type identity struct{ place, hash string }
		alike := map[identity][]*state.Claim{}
		for i := range pair[1] {
			id := identity{placeID(&pair[1][i]), pair[1][i].Hash}
			alike[id] = append(alike[id], &pair[1][i])
		}
		for i := range pair[0] {
			claim := &pair[0][i]
			isEqual := func(other *state.Claim) bool { return other.Equal(*claim) }
			if !slices.ContainsFunc(alike[identity{placeID(claim), claim.Hash}], isEqual) {
				differing = append(differing, claim)
			}
		}
	}
	return differing
}
