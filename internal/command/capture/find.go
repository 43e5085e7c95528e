package capture

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// finder collects the hand edits.
type finder struct {
	*captureRun
	view     *workspace.View
	index    *workspace.View // what git has staged, once it is needed
	recorded []*state.Claim
	// drifted has the places at which the planner sees an edit.
	drifted map[owned]bool
	edits   []*edit
}

// owned is a resource at one file or key, which is all that a plan's conflict says about a claim.
type owned struct {
	resource schema.ID
	at       claims.Address
}

func ownedOf(claim *state.Claim) owned {
	return owned{claim.Resource, claims.At(claim.Path, claim.Key, "")}
}

func ownedIn(s plan.Subject) owned { return owned{s.Resource, claims.At(s.Path, s.Key, "")} }

// find returns by resource the edits that the arguments name, with any other drift of those resources.
func (c *captureRun) find(o *pipeline.Inspection, arguments []string) (map[schema.ID][]*edit, error) {
	f := finder{captureRun: c, view: c.w.View(c.w.FS, c.resolved.Ledger), drifted: map[owned]bool{}}
	f.recorded = slices.DeleteFunc(claimsOnDisk(c.resolved.Ledger), func(claim *state.Claim) bool {
		return c.resolved.IsUnmanaged(claim) || c.resolved.IsOrphaned(claim.Resource)
	})
	for _, conflict := range o.Conflicts {
		f.drifted[ownedIn(conflict.Subject)] = conflict.Cause == plan.EditedByHand
	}
	for _, skip := range o.Skips {
		f.drifted[ownedIn(skip.Subject)] = true
	}
	added, err := f.addedFiles()
	if err != nil {
		return nil, err
	}
	known := allClaims(c.resolved)
	for _, e := range added {
		known = append(known, e.claim)
	}
	targets, err := c.locator.targets(arguments, c.coverage(known))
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
	f.edits = append(f.edits, f.readAdded(added)...)
	f.noteForeign(o.Conflicts)
	return f.chosen(), nil
}

func (c *captureRun) isNamed(claim *state.Claim) bool {
	return len(c.targets) > 0 && slices.ContainsFunc(c.namesOf(claim), func(t target) bool { return c.targets[t] })
}

// chosen returns the edits to capture. An added or deleted file counts only if it is named, or nothing is.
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
	wants := f.wantsAt(f.wants, claim)
	if claim.Form == state.FormElement {
		e.want = wants.withHash(claims.RenderedHash(claim))
	} else if len(wants.all) > 0 {
		e.want = wants.all[len(wants.all)-1]
	}
	f.edits = append(f.edits, &e)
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
		case place.Info != nil && f.drifted[ownedOf(claim)]:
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
		if f.drifted[ownedOf(claim)] {
			f.add(claim, edit{value: found})
		} else if found != nil && f.serverHasGrown(claim, found) {
			f.add(claim, edit{value: found, added: true})
		}
	}
}

// noteForeign says why a named thing that is in conflict has no edit to capture.
func (f *finder) noteForeign(conflicts []plan.Conflict) {
	for _, conflict := range conflicts {
		if conflict.Cause == plan.NotOurs && f.isNamed(&state.Claim{Resource: conflict.Resource, Path: conflict.Path}) {
			f.warn(conflict.Path, conflict.Mend,
				"what stands in the place of %s was never dotpack's, so it is no edit to capture", conflict.Resource)
		}
	}
}

func (c *captureRun) warn(path, fix, format string, args ...any) {
	c.warnings = append(c.warnings, diag.Problem{
		Position: diag.Position{File: path}, Message: fmt.Sprintf(format, args...), Mend: fix,
	})
}
