package capture

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// finder collects the hand edits.
type finder struct {
	*capturing
	view     *workspace.View
	index    *workspace.View // what git has staged, once it is needed
	recorded []*state.Claim
	// drifted has the places at which the planner sees an edit.
	drifted map[spot]bool
	edits   []*edit
}

type spot struct {
	resource  schema.ID
	path, key string
}

func spotOf(s plan.Subject) spot { return spot{s.Resource, s.Path, s.Key.String()} }

// find returns by resource the edits that the arguments name, with any other drift of those resources.
func (c *capturing) find(o *pipeline.Inspection, arguments []string) (map[schema.ID][]*edit, error) {
	f := finder{capturing: c, view: c.w.View(c.w.FS, c.resolved.Ledger), drifted: map[spot]bool{}}
	f.recorded = slices.DeleteFunc(claimsOnDisk(c.resolved.Ledger), c.resolved.IsUnmanaged)
	for _, conflict := range o.Conflicts {
		f.drifted[spotOf(conflict.Subject)] = conflict.Cause == plan.EditedByHand
	}
	for _, skip := range o.Skips {
		f.drifted[spotOf(skip.Subject)] = true
	}
	added, err := f.addedFiles()
	if err != nil {
		return nil, err
	}
	known := allClaims(c.resolved)
	for _, e := range added {
		known = append(known, e.claim)
	}
	targets, err := c.places.targets(arguments, c.coverage(known))
	if err != nil {
		return nil, err
	}
	c.targets = map[target]bool{}
	for _, t := range targets {
		c.targets[t] = true
	}
	if err := f.changedFiles(); err != nil {
		return nil, err
	}
	f.entries()
	f.elements()
	f.sections(o.Conflicts)
	f.edits = append(f.edits, f.meant(added)...)
	f.noteForeign(o.Conflicts)
	return f.chosen(), nil
}

func (c *capturing) isNamed(claim *state.Claim) bool {
	return len(c.targets) > 0 && slices.ContainsFunc(c.namesOf(claim), func(t target) bool { return c.targets[t] })
}

func (f *finder) chosen() map[schema.ID][]*edit {
	picked, chosen := map[schema.ID]bool{}, map[schema.ID][]*edit{}
	for _, e := range f.edits {
		e.named = f.isNamed(e.claim)
		picked[e.claim.Resource] = picked[e.claim.Resource] || e.named || len(f.targets) == 0
	}
	for _, e := range f.edits {
		isDrift := !e.added && !e.isDeletion()
		if id := e.claim.Resource; picked[id] && (isDrift || e.named || len(f.targets) == 0) {
			chosen[id] = append(chosen[id], e)
		}
	}
	return chosen
}

func (f *finder) add(claim *state.Claim, e edit) {
	e.claim, e.copy = claim, cmp.Or(e.copy, claim.Path)
	if wants := f.wantsAt(f.wants, claim); claim.Form == state.FormElement {
		e.want = wants.withHash(rendered(claim))
	} else if len(wants.all) > 0 {
		e.want = wants.all[len(wants.all)-1]
	}
	f.edits = append(f.edits, &e)
}

// rendered returns the hash of what the source gave when the claim was recorded.
func rendered(claim *state.Claim) string { return cmp.Or(claim.Rendered, claim.Hash) }

func hashOf(want *state.Want) string {
	switch want.Form {
	case state.FormSection:
		return digest.Exact([]byte(want.Text))
	case state.FormFile:
		return disk.ContentHash(&want.File)
	}
	return digest.Value(want.Value)
}

func (f *finder) changedFiles() error {
	folders := f.skillFolders()
	for _, claim := range f.recorded {
		if claim.Form != state.FormFile {
			continue
		}
		e, place := edit{copy: folderOf(folders, claim)}, f.of(claim.Path)
		switch {
		case place.Info == nil && e.copy != "" && f.wasDeleted(claim, e.copy):
			f.add(claim, e)
		case place.Info != nil && f.drifted[spotOf(subjectOf(claim))]:
			file, err := disk.ReadContent(f.w.FS, place.Location)
			if err != nil {
				return err
			}
			e.file = &file
			f.add(claim, e)
		}
	}
	return nil
}

// entries finds edited entries, and servers that have gained arguments, variables or headers.
func (f *finder) entries() {
	for _, claim := range f.recorded {
		if claim.Form != state.FormEntry {
			continue
		}
		found := f.view.Document(claim.Path).At(claim.Key)
		if f.drifted[spotOf(subjectOf(claim))] {
			f.add(claim, edit{value: found})
		} else if wants := f.wantsAt(f.wants, claim).all; claim.Resource.Kind() == schema.KindServer && found != nil && len(wants) > 0 &&
			digest.Value(found) != claim.Hash && hashOf(wants[0]) == rendered(claim) && f.hasGrown(claim, wants[0], found) {
			f.add(claim, edit{value: found, added: true})
		}
	}
}

func (f *finder) hasGrown(claim *state.Claim, want *state.Want, found value.Value) bool {
	before, after, err := f.readServer(&edit{claim: claim, want: want, value: found}, want)
	return err == nil && !same(resource.ServerEntry(before), resource.ServerEntry(after))
}

// noteForeign says why a named thing that is in conflict has no edit to capture.
func (f *finder) noteForeign(conflicts []plan.Conflict) {
	for _, conflict := range conflicts {
		if conflict.Cause == plan.NotOurs && f.isNamed(&state.Claim{Resource: conflict.Resource, Path: conflict.Path}) {
			f.warn(conflict.Path, conflict.Mend, "what stands in the place of %s was never dotpack's, so it is no edit to capture", conflict.Resource)
		}
	}
}

func (c *capturing) warn(path, fix, format string, args ...any) {
	c.warnings = append(c.warnings, diag.Problem{Position: diag.Position{File: path}, Message: fmt.Sprintf(format, args...), Mend: fix})
}
