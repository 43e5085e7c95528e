package capture

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// draft holds the sources as the edits so far leave them.
type draft struct {
	*captureRun
	files   map[string]plan.Write   // by location
	entries map[string][]*entryEdit // by location; they are not in files yet
	trial   *trial
	changes []plan.Change
}

// trial is what the edits of one host's copy would add to a draft.
type trial struct {
	files map[string]plan.Write
	entry *entryEdit
	hooks *hookEdits // they are not in files yet
	// bound are the values of inputs that the edited resource has, and its sources must not get.
	bound []string
}

func newTrial() *trial { return &trial{files: map[string]plan.Write{}} }

func (t *trial) size() int {
	if t.entry != nil {
		return len(t.files) + 1
	}
	return len(t.files)
}

// includes reports whether t has every edit of other.
func (t *trial) includes(other *trial) bool {
	for location, write := range other.files {
		kept, ok := t.files[location]
		if !ok || disk.ContentHash(kept.Content) != disk.ContentHash(write.Content) {
			return false
		}
	}
	return other.entry == nil || other.entry.agrees(t.entry)
}

func (c *captureRun) draft(edits map[schema.ID][]*edit) *draft {
	d := &draft{captureRun: c, files: map[string]plan.Write{}, entries: map[string][]*entryEdit{}}
	for _, id := range slices.Sorted(maps.Keys(edits)) {
		if c.refused[id] == nil {
			c.refused[id] = d.take(edits[id])
		}
	}
	return d
}

// take tries each copy's edits of a resource by themselves, and keeps the result that includes all the others.
func (d *draft) take(edits []*edit) error {
	trials := map[string]*trial{}
	for _, e := range edits {
		if trials[e.copy] == nil {
			trials[e.copy] = newTrial()
		}
		d.trial = trials[e.copy]
		if err := d.move(e); err != nil {
			return err
		}
	}
	copies := slices.Sorted(maps.Keys(trials))
	for _, name := range copies {
		d.trial = trials[name]
		if err := d.writeHooks(); err != nil {
			return err
		}
	}
	best := slices.MaxFunc(copies, func(a, b string) int { return cmp.Compare(trials[a].size(), trials[b].size()) })
	for _, other := range copies {
		if !trials[best].includes(trials[other]) {
			return refusal("edited in different ways", "make the copies agree, or undo all edits but one, and run this again")
		}
	}
	d.keep(trials[best], edits[0].claim, best)
	return nil
}

// keep adds a trial to the draft. from is the copy whose edits it has.
func (d *draft) keep(t *trial, claim *state.Claim, from string) {
	change := plan.Change{Subject: subjectOf(claim), Cause: plan.EditedByHand}
	if t.size() == 0 {
		change.Action, change.Note = plan.Record, "the edit changes only the form, which the next apply restores"
		d.changes = append(d.changes, change)
		return
	}
	change.Key, change.Note = nil, "from "+from+"; `dotpack apply` carries it to the other hosts"
	if entry := t.entry; entry != nil {
		d.entries[entry.location] = append(d.entries[entry.location], entry)
		name, _ := d.w.Root.Rel(entry.location) // writing refuses one that lies outside
		change.Action, change.Path = plan.Update, d.of(name).Path
		d.changes = append(d.changes, change)
	}
	for _, location := range slices.Sorted(maps.Keys(t.files)) {
		write := t.files[location]
		change.Action, change.Path = plan.Update, write.Path
		if write.Content == nil {
			change.Action = plan.Delete
		} else if write.Before == "" {
			change.Action = plan.Create
		}
		d.files[location], d.changes = write, append(d.changes, change)
	}
}

func (d *draft) writes() []plan.Write {
	var writes []plan.Write
	for _, location := range slices.Sorted(maps.Keys(d.files)) {
		writes = append(writes, d.files[location])
	}
	return writes
}

var errGenerated = refusal("dotpack generates this, and no source holds it",
	"stop managing it with `dotpack forget`, or undo the edit with `dotpack apply --force`")

// errUnsupportedKind is for a kind whose shape capture knows, but not its content.
var errUnsupportedKind = refusal("capture cannot write this kind back to its source",
	"make the edit there yourself, then run `dotpack apply --force`")

// move applies one edit to its source, in the trial.
func (d *draft) move(e *edit) error {
	if err := d.refuseLocked(e.claim); err != nil {
		return err
	}
	r, o, info := d.source(e.claim), d.overlay(e.claim), kind.Of(e.claim.Resource.Kind())
	customized := d.refuseCustomized(e, r, o)
	switch {
	case o != nil && o.Remote:
		return d.explainOverride(e, o)
	case customized != nil:
		return customized
	case e.unclear != nil:
		return e.unclear
	case r != nil && r.Permissions != nil:
		return d.refuseRule(e, r)
	case r == nil && (e.want == nil || e.added):
		return refusal("it has no source any more",
			"keep it with `dotpack forget "+shell.Word(string(e.claim.Resource))+"`, or declare it again")
	case e.want == nil && !e.added, e.want != nil && claims.Hash(e.want) != claims.RenderedHash(e.claim):
		return refusal("its source has changed too",
			"make the edit in "+d.sourceName(e, r)+" yourself, then run `dotpack apply --force`")
	case e.claim.Plain && o != nil:
		return d.copied(filepath.Join(o.Dir, e.want.File.Path), e)
	case info.Kind == schema.KindBlock:
		return d.base(e)
	case r == nil:
		return errGenerated
	case e.claim.Form == state.FormSection:
		return d.section(e, r)
	case info.Shape == kind.Tree:
		return d.skillFile(e, r)
	case r.Settings != nil:
		return d.setting(e, r)
	case info.Shape == kind.Entries:
		return d.server(e, r)
	case info.Shape == kind.Elements:
		return d.hook(e, r)
	}
	return d.page(e, r)
}

func (d *draft) sourceName(e *edit, r *schema.Resource) string {
	if r == nil {
		return "the source of " + string(e.claim.Resource)
	}
	if kind.Of(r.Kind).Shape == kind.Tree {
		return d.w.Display(filepath.Dir(r.Source.File))
	}
	return d.w.Display(r.Source.File)
}

// source returns the resource that a claim comes from, or nil.
func (c *captureRun) source(claim *state.Claim) *schema.Resource {
	var found *schema.Resource
	for _, r := range c.sources[claim.Resource] {
		reaches := slices.ContainsFunc(claim.Hosts, func(host string) bool { return slices.Contains(r.Hosts, host) })
		if r.Overlay == claim.Overlay && (found == nil || reaches && claim.Personal) {
			found = r
		}
	}
	return found
}

func (c *captureRun) overlay(claim *state.Claim) *overlay.Overlay {
	var found *overlay.Overlay
	for _, l := range c.resolved.Layers {
		for i := range l.Overlays {
			if l.Overlays[i].Name == claim.Overlay && (found == nil || l.Personal == claim.Personal) {
				found = &l.Overlays[i]
			}
		}
	}
	return found
}
