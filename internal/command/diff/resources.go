package diff

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"

	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/claims/script"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
)

// Resource is a resource, a plain file or a manifest's text that is added, changed or removed.
type Resource struct {
	Action  plan.Action `json:"action"`
	ID      schema.ID   `json:"resource"`
	Overlay string      `json:"overlay"`
	Changed []string    `json:"changedOn"` // the hosts that keep it, with other content
	Gained  []string    `json:"gainedBy"`
	Lost    []string    `json:"lostBy"`
	// Edits are those of its files that are no scripts.
	Edits []pipeline.Edit `json:"-"`
}

// Script is a file that can be run, and that is added, changed or removed.
type Script struct {
	Action   plan.Action   `json:"action"`
	Resource schema.ID     `json:"resource"`
	Path     string        `json:"path"`
	RunBy    []schema.ID   `json:"runBy,omitempty"`
	Edit     pipeline.Edit `json:"-"`
}

// isProgram is false for a file that a hook or server may only load.
func (s Script) isProgram() bool {
	return script.IsProgram(s.Path, s.Edit.After) || script.IsProgram(s.Path, s.Edit.Before)
}

// pair is one id on both sides.
type pair struct {
	id       schema.ID
	old, now snapshot
}

func (d *Diff) compareResources(before, after *side) error {
	old, now := before.snapshots(after), after.snapshots(after)
	ids := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(now))
	slices.SortFunc(ids, func(a, b schema.ID) int {
		return cmp.Or(trueFirst(a.Kind() != schema.KindFile, b.Kind() != schema.KindFile), cmp.Compare(a, b))
	})
	shown := sourceSet{}
	for _, id := range slices.Compact(ids) {
		p := pair{id, old[id], now[id]}
		// What a host needs for its own sake follows from the rest.
		if id.Kind() == schema.KindHost || !p.old.isPresent() && !p.now.isPresent() {
			continue
		}
		if err := d.compareResource(p, shown); err != nil {
			return err
		}
	}
	d.compareSetup(before, after)
	d.addGuardsWithoutScript(now)
	slices.SortStableFunc(d.Scripts, func(a, b Script) int { return trueFirst(a.isProgram(), b.isProgram()) })
	return nil
}

// hasSources reports whether the two can be compared as they are written, and not only as they are installed.
func (p pair) hasSources() bool {
	return (p.old.sources != nil || !p.old.isPresent()) && (p.now.sources != nil || !p.now.isPresent())
}

func (p pair) hosts() (old, now []string) {
	if p.hasSources() {
		return p.old.hosts, p.now.hosts
	}
	return p.old.claimedHosts(), p.now.claimedHosts()
}

// compareResource adds to shown, and leaves out a plain copy of what that has, unless a hook or server runs it.
func (d *Diff) compareResource(p pair, shown sourceSet) error {
	oldHosts, newHosts := p.hosts()
	r := Resource{
		Action: actionOf(p.old.isPresent(), p.now.isPresent()), ID: p.id, Overlay: p.now.overlay, Changed: []string{},
		Gained: sets.Without(newHosts, oldHosts),
		Lost:   sets.Without(oldHosts, newHosts),
	}
	if r.Action == plan.Delete {
		r.Overlay = p.old.overlay
	}
	edits, err := p.edits()
	if err != nil {
		return err
	}
	kept := sets.Among(oldHosts, newHosts)
	isChanged := !slices.Equal(p.old.rendering(kept), p.now.rendering(kept))
	if p.hasSources() && !scan.IsItemized(p.id.Kind()) {
		// A rendering also changes with the other hosts that share its file, which is of no interest.
		isChanged = len(edits) > 0 || isChanged && p.changesBridge()
	}
	if r.Action == plan.Update && !isChanged && len(r.Gained)+len(r.Lost) == 0 {
		return nil
	}
	if isChanged {
		r.Changed = append(r.Changed, kept...)
	}
	isCopy := shown.isCopied(p.now) || !p.now.isPresent() && shown.isCopied(p.old)
	shown.add(slices.Concat(p.old.sources, p.now.sources))
	for _, edit := range edits {
		s := Script{actionOf(edit.Before != nil, edit.After != nil), p.id, edit.Path, p.now.runBy(edit.After), edit}
		isFile := edit.Path != string(p.id) // unlike mcp-server/next.js
		isRun := s.RunBy != nil && !p.now.isDescription()
		if isCopy && isRun && s.isProgram() || !isCopy && isFile && (isRun || s.isProgram()) {
			d.Scripts = append(d.Scripts, s)
		} else {
			r.Edits = append(r.Edits, edit)
		}
	}
	d.compareCommands(p)
	d.compareGrants(p)
	if !isCopy && !scan.IsItemized(p.id.Kind()) { // those are listed rule by rule
		d.Resources = append(d.Resources, r)
	}
	return nil
}

func (p pair) changesBridge() bool {
	return p.old.sources != nil && p.now.sources != nil && p.old.sources[0].Bridge != p.now.sources[0].Bridge
}

// edits returns the files that differ. Of equal copies it returns the first.
func (p pair) edits() ([]pipeline.Edit, error) {
	var old, now map[string]*schema.File
	if p.hasSources() {
		var oldErr, newErr error
		if p.old.isPresent() {
			old, oldErr = p.old.sourceFiles()
		}
		if p.now.isPresent() {
			now, newErr = p.now.sourceFiles()
		}
		if err := errors.Join(oldErr, newErr); err != nil {
			return nil, err
		}
	} else if !scan.IsItemized(p.id.Kind()) {
		sections := (p.old.wants != nil || !p.old.isPresent()) && (p.now.wants != nil || !p.now.isPresent())
		old, now = p.old.installedFiles(sections), p.now.installedFiles(sections)
	}
	var edits []pipeline.Edit
	seen := map[[3]string]bool{}
	for _, name := range sets.Union(slices.Collect(maps.Keys(old)), slices.Collect(maps.Keys(now))) {
		before, after := old[name], now[name]
		key := [3]string{path.Base(name), disk.ContentHash(before), disk.ContentHash(after)}
		if p.hasSources() {
			key[0] = name
		}
		if !seen[key] && (key[1] != key[2] || cmp.Or(before, after).Executable != cmp.Or(after, before).Executable) {
			seen[key], edits = true, append(edits, pipeline.Edit{Path: name, Before: before, After: after})
		}
	}
	return edits, nil
}
