// Package capture settles hand edits of what dotpack manages: it plans to move one into its source,
// or to give the thing up. It plans writes and carries none out.
package capture

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// edit is one claim whose content someone has changed, or a file added to a skill.
type edit struct {
	claim *state.Claim // as recorded; for an added file, as it will be
	want  *state.Want  // what the source gives for it now, if anything
	// copy is where the host has the resource: a skill's folder, else the claim's file.
	copy string

	file  *schema.File // nil if it was deleted
	text  string       // of a section
	value value.Value  // of an entry or an element

	added bool // it adds a file or fields, which is no drift
	named bool // an argument names it
	// unclear says why the edit cannot be told from its neighbours'.
	unclear error
}

func (e *edit) isDeletion() bool { return e.claim.Form == state.FormFile && e.file == nil }

type capturing struct {
	places
	resolved *resolve.Resolved
	targets  map[target]bool
	wants    *wantIndex
	sources  map[schema.ID][]*schema.Resource
	refused  map[schema.ID]error
	warnings []diag.Problem
	// What is read once, and asked about by many edits.
	serverFiles map[string]*serverFile
	skillFiles  map[*schema.Resource]map[string]bool
	declared    map[schema.ID]bool
}

// Plan plans to move hand edits into their local sources: those of the named paths and resources, or all.
// What cannot be moved whole is a conflict, and changes nothing of its resource.
func Plan(ctx context.Context, w *workspace.Workspace, arguments []string) (*pipeline.Outcome, error) {
	o, err := pipeline.Inspect(ctx, w, resolve.Request{Purpose: resolve.ForCheck})
	if err == nil {
		err = refuseMerging(o.Resolved.Ledger)
	}
	if err != nil {
		return nil, err
	}
	c := &capturing{places: newPlaces(w), resolved: o.Resolved, wants: wantsByID(o.Resolved), sources: map[schema.ID][]*schema.Resource{}, refused: map[schema.ID]error{}}
	c.serverFiles, c.skillFiles, c.declared = map[string]*serverFile{}, map[*schema.Resource]map[string]bool{}, map[schema.ID]bool{}
	for _, l := range o.Resolved.Layers {
		for _, entry := range l.Config.Inline {
			c.declared[entry.ID()] = true
		}
		for _, r := range slices.Concat(l.Resources, l.Guidance) {
			c.sources[r.ID()] = append(c.sources[r.ID()], r)
		}
	}
	edits, err := c.find(o, arguments)
	if err != nil {
		return nil, err
	}
	for {
		d := c.draft(edits)
		if !d.writeEntries() {
			continue
		}
		wants, err := c.verify(ctx, d, edits)
		if errors.Is(err, errRefusedMore) {
			continue
		} else if err != nil {
			return nil, err
		}
		return c.outcome(d, edits, wants), nil
	}
}

func (c *capturing) outcome(d *draft, edits map[schema.ID][]*edit, wants *wantIndex) *pipeline.Outcome {
	o := &pipeline.Outcome{}
	o.Changes, o.Writes, o.Warnings = d.changes, d.writes(), c.warnings
	recorded := map[*state.Claim]state.Claim{}
	var added []state.Claim
	for _, id := range slices.Sorted(maps.Keys(edits)) {
		if err := c.refused[id]; err != nil {
			c.report(o, edits[id], err)
			continue
		}
		for _, e := range edits[id] {
			if claim := c.record(e, wants); e.added && e.claim.Form == state.FormFile {
				added = append(added, claim)
			} else {
				recorded[e.claim] = claim
			}
		}
	}
	o.Writes = append(o.Writes, c.rewriteLedger(c.resolved.Ledger, added, func(claim *state.Claim) (state.Claim, bool) {
		if now, isCaptured := recorded[claim]; isCaptured {
			return now, now.Hash != ""
		}
		return *claim, true
	})...)
	o.Writes = append(o.Writes, c.rewriteWritten(c.resolved.Ledger.Written, recorded, added)...)
	return o
}

// report makes a refusal a conflict, or only a warning where nothing has drifted and nobody asked.
func (c *capturing) report(o *pipeline.Outcome, edits []*edit, err error) {
	problem := diag.All(err)[0]
	if !slices.ContainsFunc(edits, func(e *edit) bool { return !e.added || e.named }) {
		o.Warnings = append(o.Warnings, diag.Problem{
			Position: diag.Position{File: edits[0].claim.Path}, Resource: string(edits[0].claim.Resource),
			Message: "what was added to " + string(edits[0].claim.Resource) + " is not captured: " + problem.Message, Mend: problem.Mend,
		})
		return
	}
	if problem.File != "" {
		problem.File = c.w.Display(problem.File)
		problem.Message = problem.String() + ": " + problem.Message
	}
	for _, e := range edits {
		o.Conflicts = append(o.Conflicts, plan.Conflict{Subject: subjectOf(e.claim), Cause: plan.Cause(problem.Message), Mend: problem.Mend})
	}
}
