package importer

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// trial is a draft being tried on a preview of the files.
type trial struct {
	*draft
	plan.Plan
	writers map[string]*version // by the location of each new source
	failed  bool
	dropped map[*found]bool
	adopted map[claims.Address]bool // the found rules that are taken over where they are
}

// try returns the result of a draft that leaves nothing to apply. Otherwise it drops
// the copies and hosts that are to blame, and returns nil.
func (j *job) try(ctx context.Context, d *draft) (*Result, error) {
	t := &trial{
		draft: d, writers: map[string]*version{}, dropped: map[*found]bool{}, adopted: map[claims.Address]bool{},
	}
	defer func() { j.copies = slices.DeleteFunc(j.copies, func(f *found) bool { return t.dropped[f] }) }()
	if err := t.write(); err != nil || t.failed {
		return nil, err
	}
	taken, err := pipeline.Inspect(ctx, j.w.With(t.Writes...), resolve.Request{NoSetup: true, Importing: d.importing})
	if err != nil {
		return nil, t.blameSources(err)
	}
	t.judgeFolders(taken)
	if !t.failed {
		t.judge(taken, true)
	}
	if t.failed {
		return nil, nil
	}
	if err := errors.Join(t.record(taken), t.recordAdopted(taken)); err != nil {
		return nil, err
	}
	after, err := pipeline.Inspect(ctx, j.w.With(t.Writes...), resolve.Request{NoSetup: true})
	if err != nil {
		return nil, err
	}
	t.judge(after, false)
	if t.failed {
		return nil, nil
	}
	return t.result(after), nil
}

// write adds the new sources and the declaration.
func (t *trial) write() error {
	folded := map[string]bool{}
	for _, v := range t.versions {
		if v.first == nil {
			continue
		}
		if t.options.InPlace { // there is no source to write
			if t.isSource(v, v.first) {
				t.writers[v.first.location] = v
			}
			continue
		}
		writes, err := t.sources(v)
		if err == nil && folded[strings.ToLower(writes[0].Path)] {
			err = diag.Problem{
				Message: "its source would differ from another's only by case",
				Mend:    "rename one of the two, then import again",
			}
		}
		if err != nil {
			t.drop(v.first, err)
			continue
		}
		folded[strings.ToLower(writes[0].Path)] = true
		for _, write := range writes {
			t.writers[t.w.Root.Abs(write.Path)], t.writers[write.Path] = v, v
		}
		t.Writes = append(t.Writes, writes...)
	}
	writes, _, err := t.w.EditDeclaration(false, t.declare)
	if err == nil && digest.Exact(writes[0].Content.Data) != writes[0].Before {
		t.Writes = append(t.Writes, writes...)
	}
	return err
}

func (t *trial) drop(f *found, why error) {
	t.failed = true
	if !t.dropped[f] {
		t.dropped[f] = true
		t.reject(f, why)
	}
}

// blameSources drops the copies that the problems are about. It returns them if they are about none.
func (t *trial) blameSources(err error) error {
	for _, problem := range diag.All(err) {
		v := t.writers[problem.File]
		if versions := t.byID[schema.ID(problem.Resource)]; v == nil && versions != nil {
			v = versions[len(versions)-1]
		}
		if v != nil && v.first != nil {
			t.drop(v.first, diag.Problem{Message: problem.Message, Mend: problem.Mend})
		} else {
			t.excludeCause(problem)
		}
	}
	if t.failed {
		return nil
	}
	return err
}

// judge withdraws a resource from a host if managing it there would change a file, or would miss the host's copy.
func (t *trial) judge(o *pipeline.Inspection, mayRecord bool) {
	for _, change := range o.Changes {
		if !mayRecord || change.Action != plan.Adopt && change.Action != plan.Record {
			t.blame(change.Subject, "managing it would "+string(change.Action)+" "+change.Path)
		}
	}
	for _, conflict := range o.Conflicts {
		t.blame(conflict.Subject, "managing it would be a conflict at "+conflict.Path)
	}
	if t.failed {
		return
	}
	reached := map[hostPart][]string{}
	for i := range o.Resolved.Wants {
		want := &o.Resolved.Wants[i]
		for _, host := range want.Hosts {
			reached[hostPart{want.Resource, host}] = append(reached[hostPart{want.Resource, host}], want.Path)
		}
	}
	for _, v := range t.versions {
		for host, f := range v.copies {
			if v.overlay == t.inPlace && (f == nil || f == v.first) { // the host loads the source itself
				continue
			}
			if paths := reached[hostPart{v.ID(), host}]; paths == nil || f != nil && !slices.Contains(paths, f.Path) {
				t.withdraw(v, host, "the declaration would not give "+string(v.ID())+" to "+host)
			}
		}
	}
}

// blame withdraws the new hosts that cause a change: first those that read another's copy, then the copy's owner.
// A version without new hosts can only be disturbed by another with its id.
func (t *trial) blame(subject plan.Subject, why string) {
	versions := t.byID[subject.Resource]
	isSubject := func(v *version) bool { return v.overlay == subject.Overlay && len(v.copies) > 0 }
	if at := slices.IndexFunc(versions, isSubject); at >= 0 {
		versions = versions[at : at+1]
	}
	for _, v := range versions {
		gained := slices.Sorted(maps.Keys(v.copies))
		// The other hosts of an unrecorded version wait for an apply.
		if named := sets.Among(gained, subject.Hosts); len(named) > 0 || t.isUnrecorded(v) {
			gained = named
		}
		otherReaders := slices.DeleteFunc(slices.Clone(gained), func(host string) bool {
			return v.copies[host] != nil && v.copies[host].owners[0] == host
		})
		if len(otherReaders) > 0 {
			gained = otherReaders
		}
		for _, host := range gained {
			t.withdraw(v, host, why)
		}
	}
}

func (t *trial) withdraw(v *version, host, why string) {
	t.failed = true
	switch f := v.copies[host]; {
	case f == nil:
		t.withheld[hostPart{v.ID(), host}] = true
	case f.owners[0] == host && (!t.isSource(v, f) || len(f.owners) == 1):
		t.drop(f, diag.Problem{Message: why, Mend: "keep it by hand"})
	default:
		f.owners, f.readers = sets.Without(f.owners, []string{host}), sets.Without(f.readers, []string{host})
	}
}

// recordOf returns the path of a resource's record as a write has it: the user's store may lie behind a link.
func (t *trial) recordOf(id schema.ID) string {
	place, _ := t.guard.Locate(t.w.Root.ClaimsPath(id, false)) // planning has read it
	return place.Path
}

// record adds the ledger's writes for the imported resources, and none for what else may be pending.
func (t *trial) record(o *pipeline.Inspection) (err error) {
	records := map[string]schema.ID{}
	for _, v := range t.versions {
		if len(v.copies) > 0 {
			records[t.recordOf(v.ID())] = v.ID()
		}
	}
	for _, write := range o.Writes {
		id, isImported := records[write.Path]
		if t.unrecorded[id] {
			if write, err = onlyImported(write); err != nil {
				return err
			}
		}
		if isImported {
			t.Writes = append(t.Writes, write)
		}
	}
	for _, change := range o.Changes {
		isPending := t.unrecorded[change.Resource] && change.Action != plan.Adopt
		if records[t.recordOf(change.Resource)] != "" && !isPending {
			t.Changes = append(t.Changes, change)
		}
	}
	return nil
}

// onlyImported takes from the write of a record the claims that only an apply would make true.
func onlyImported(write plan.Write) (plan.Write, error) {
	record, err := state.DecodeRecord(write.Path, write.Content.Data, false)
	if err != nil {
		return write, err
	}
	write.Content, _ = claims.EditRecord(record, nil, func(claim *state.Claim) (state.Claim, bool) {
		return *claim, claim.Origin == state.Imported
	})
	return write, nil
}
