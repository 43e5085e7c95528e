package plan

import (
	"bytes"
	"path"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// In the user scope pins are shared and claims are each machine's own, so that the store can be in git.
// A machine with an older dotpack shares its claims too. Those files are never changed, since it may need them.

// The marker says that this machine's records are complete, so that the shared claims no longer count.
// It is named like a record, and its version makes a release that would go by those claims refuse the ledger.
const (
	markerName    = "machine.claims"
	markerContent = `{"version":2}` + "\n"
)

func markerPath(root state.Root) string { return root.RecordsDir(true) + "/" + markerName }

func readUserLedger(fsys Disk, guard *disk.Guard, root state.Root) (*state.Ledger, error) {
	own, err := readRecords(fsys, guard, root.RecordsDir(true), false, func(name string) bool {
		return state.IsRecordName(name) && name != markerName
	})
	if err != nil {
		return nil, err
	}
	isComplete, err := readMarker(fsys, guard, root)
	if err != nil {
		return nil, err
	}
	shared, err := readRecords(fsys, guard, root.RecordsDir(false), false, func(name string) bool {
		return state.IsRecordName(name) && (!isComplete || path.Ext(name) != path.Ext(markerName))
	})
	if err != nil {
		return nil, err
	}
	inherited := inherit(fsys, root, shared, own)
	pins := slices.DeleteFunc(shared, func(r state.Record) bool { return path.Ext(r.Path) == path.Ext(markerName) })
	return &state.Ledger{Records: slices.Concat(pins, own, inherited)}, nil
}

func readMarker(fsys Disk, guard *disk.Guard, root state.Root) (bool, error) {
	place, err := guard.Locate(markerPath(root))
	if err != nil || place.Info == nil {
		return false, err
	}
	data, err := disk.ReadFile(fsys, place.Location)
	if err == nil && !bytes.Equal(data, []byte(markerContent)) {
		err = diag.Problem{
			Position: diag.Position{File: markerPath(root), Line: 1},
			Message:  "this machine's ledger is damaged, or has a format newer than this dotpack reads",
			Mend:     "upgrade dotpack; if it is the newest, delete this file",
		}
	}
	return true, err
}

// inherit returns, as records that have yet to be written, the shared claims that match this machine's files.
// A resource that has a record here inherits none.
func inherit(fsys Disk, root state.Root, shared, own []state.Record) []state.Record {
	recorded := map[string]bool{}
	for _, record := range own {
		recorded[record.Path] = true
		for _, claim := range record.Claims {
			recorded[root.ClaimsPath(claim.Resource, false)] = true
		}
	}
	claims := slices.DeleteFunc((&state.Ledger{Records: shared}).Claims(), func(c *state.Claim) bool {
		return recorded[root.ClaimsPath(c.Resource, false)]
	})
	claims = matching(fsys, root, claims, (&state.Ledger{Records: own}).Claims())
	var records []state.Record
	index := map[schema.ID]int{}
	for _, claim := range claims {
		if _, known := index[claim.Resource]; !known {
			index[claim.Resource] = len(records)
			records = append(records, state.Record{Path: root.ClaimsPath(claim.Resource, false)})
		}
		record := &records[index[claim.Resource]]
		record.Claims = append(record.Claims, *claim)
	}
	return records
}

// matching returns those of another machine's claims that describe what is on this disk.
// The sections among known, this machine's own claims, tell the rest of a block from an edit.
func matching(fsys Disk, root state.Root, claims, known []*state.Claim) []*state.Claim {
	if len(claims) == 0 {
		return nil
	}
	p := newPlanner(Input{Root: root, Disk: fsys, Ledger: &state.Ledger{}}, untracked{})
	targets := map[string]*target{} // by form and location
	hasKnown := map[*target]bool{}
	known = slices.DeleteFunc(slices.Clone(known), func(c *state.Claim) bool { return c.Form != state.FormSection })
	for i, claim := range slices.Concat(claims, known) {
		place, err := p.guard.Locate(claim.Path)
		if err != nil || place.Info == nil || !place.Info.Mode().IsRegular() {
			continue // as with a variable that is not set here
		}
		id := string(claim.Form) + place.Location
		if targets[id] == nil && i < len(claims) {
			targets[id] = &target{Path: place.Path, Location: place.Location, exists: true}
			p.targets = append(p.targets, targets[id])
		}
		if t := targets[id]; t != nil {
			s := t.slot(claim, claim.Hash)
			s.recorded, hasKnown[t] = append(s.recorded, claim), i >= len(claims)
		}
	}
	// A file that does not parse matches nothing. Planning reports it, if it matters.
	_ = p.eachTarget(p.observe)
	matches := map[*state.Claim]bool{}
	isEdited := func(s *slot) bool { return s.found.present && s.found.asRecorded == nil }
	for _, t := range p.targets {
		// Text that nothing here accounts for would look like an edit of a section that matches.
		if t.hasBlock() && !hasKnown[t] && slices.ContainsFunc(t.slots, isEdited) {
			continue
		}
		for _, s := range t.slots {
			for _, claim := range s.recorded {
				matches[claim] = s.found.asRecorded != nil && s.found.asRecorded.Hash == claim.Hash
				// A hook has no name to be found by. Without its claim, an edited one would be added again and run twice.
				if !matches[claim] && claim.Form == state.FormElement && claim.Origin == state.Created {
					matches[claim], claim.Made, claim.WasNull = true, 0, false
				}
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(claims), func(c *state.Claim) bool { return !matches[c] })
}

// markMachine adds the marker to the first plan that has anything to record.
func (p *planner) markMachine() {
	place, err := p.guard.Locate(markerPath(p.Root))
	if err == nil && place.Info == nil && len(p.targets)+len(p.dropped) > 0 {
		p.plan.Writes = append(p.plan.Writes, Write{Path: place.Path, Content: &schema.File{Data: []byte(markerContent)}})
	}
}
