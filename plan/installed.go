package plan

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// Some of what the user scope installs lies inside the store, where git may carry it to another machine.
// A shared copy of the claims on those files travels with them, and counts wherever it matches.

// installed is that shared copy. In its files, paths are relative to the store.
type installed struct {
	store   string         // the store's real path, with a slash at the end
	records []state.Record // with paths as in any claim
	pulled  []*state.Claim // those that match the disk, and that this machine has not recorded
	wanted  map[schema.ID]bool
}

func (p *planner) installedDir() string { return p.Root.LedgerDir() + "/installed" }

func (p *planner) readInstalled() error {
	if !p.Root.User {
		return nil
	}
	store, err := p.guard.Locate(p.Root.Store)
	if err != nil {
		return err
	}
	in := installed{store: store.Path + "/", wanted: map[schema.ID]bool{}}
	if in.records, err = readRecords(p.Disk, p.guard, p.installedDir(), false, state.IsRecordName); err != nil {
		return err
	}
	for i := range p.Wants {
		in.wanted[p.Wants[i].Resource] = true
	}
	own, recorded := p.Ledger.Claims(), map[string]bool{}
	for _, claim := range own {
		if strings.HasPrefix(claim.Path, in.store) {
			recorded[contentID(claim)] = true
		}
	}
	for _, claim := range (&state.Ledger{Records: in.records}).Claims() {
		claim.Path = in.store + claim.Path
		if !recorded[contentID(claim)] && !p.Unmanaged(claim) {
			in.pulled = append(in.pulled, claim)
		}
	}
	in.pulled = matching(p.Disk, p.Root, in.pulled, own)
	p.installed = in
	return nil
}

// contentID identifies a claim by what it says of the file, whichever machine made it.
func contentID(c *state.Claim) string {
	return strings.Join([]string{string(c.Resource), c.Path, slotID(c, c.Hash), c.Hash}, "\x02")
}

// updateInstalled brings the shared copy in step. A machine that finds it right leaves its bytes alone.
func (p *planner) updateInstalled() {
	if p.Only != nil {
		return
	}
	name := func(c *state.Claim) string { return p.installedDir() + "/" + path.Base(p.recordPath(c)) }
	before, after := map[string]recorded{}, map[string][]state.Claim{}
	planned, unsettled := map[string]bool{}, map[schema.ID]bool{}
	for _, t := range p.targets {
		if !strings.HasPrefix(t.Path, p.installed.store) {
			continue
		}
		planned[t.Path] = true
		for _, s := range t.slots {
			for _, claim := range p.claimsAfter(nil, t, s) {
				after[name(&claim)] = append(after[name(&claim)], claim)
			}
			for _, claim := range s.claims() {
				unsettled[claim.Resource] = unsettled[claim.Resource] || s.stays
			}
		}
	}
	for name, claims := range after {
		after[name] = slices.DeleteFunc(claims, func(c state.Claim) bool { return unsettled[c.Resource] })
	}
	for _, record := range p.installed.records {
		home := p.homeOf(record)
		was := before[home]
		was.add(home, record)
		before[home] = was
		kept := slices.DeleteFunc(slices.Clone(record.Claims), func(c state.Claim) bool {
			// What is wanted in a place that this machine lacks is another machine's to remove.
			return !unsettled[c.Resource] && (planned[c.Path] || !p.installed.wanted[c.Resource] && !p.Held(&c))
		})
		after[home] = append(after[home], kept...)
	}
	for _, name := range slices.Sorted(maps.Keys(after)) {
		was := before[name]
		if !was.isConflicted() && slices.Equal(contentIDs(was.claims()), contentIDs(after[name])) {
			continue
		}
		for i := range after[name] {
			after[name][i].Path = strings.TrimPrefix(after[name][i].Path, p.installed.store)
		}
		p.writeRecord(name, was, state.Record{Claims: after[name]})
	}
}

func contentIDs(claims []state.Claim) []string {
	ids := make([]string, len(claims))
	for i := range claims {
		ids[i] = contentID(&claims[i])
	}
	slices.Sort(ids)
	return ids
}
