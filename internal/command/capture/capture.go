// Package capture deals with hand edits of what dotpack manages. [Plan] moves an edit into its source, and [Forget]
// stops managing the edited thing. Both only plan writes.
//
// Plan finds the edits (find.go), applies them to a draft of the sources (draft.go, and a file for each shape of
// resource), and renders that draft to prove that no edit is lost (verify.go).
package capture

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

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
	// unclear says why the edit cannot be captured as it was found, as when it spans two sections.
	unclear error
}

func (e *edit) isDeletion() bool { return e.claim.Form == state.FormFile && e.file == nil }

// depth returns how many folders lie between a skill's folder and the edited file.
func (e *edit) depth() int { return strings.Count(strings.TrimPrefix(e.claim.Path, e.copy+"/"), "/") }

// captureRun is the state of one run of [Plan].
type captureRun struct {
	locator
	resolved *resolve.Resolved
	targets  map[target]bool
	wants    *wantIndex
	sources  map[schema.ID][]*schema.Resource
	refused  map[schema.ID]error
	warnings []diag.Problem
	// Caches, since many edits may ask about one file.
	serverFiles map[string]*serverFile
	skillFiles  map[*schema.Resource]map[string]bool
	declared    map[schema.ID]bool
}

func newCaptureRun(w *workspace.Workspace, resolved *resolve.Resolved) *captureRun {
	c := &captureRun{
		locator:     newLocator(w),
		resolved:    resolved,
		wants:       wantsByID(resolved),
		sources:     map[schema.ID][]*schema.Resource{},
		refused:     map[schema.ID]error{},
		serverFiles: map[string]*serverFile{},
		skillFiles:  map[*schema.Resource]map[string]bool{},
		declared:    map[schema.ID]bool{},
	}
	for _, l := range resolved.Layers {
		for _, entry := range l.Config.Inline {
			c.declared[entry.ID()] = true
		}
		for _, r := range slices.Concat(l.Resources, l.Guidance) {
			c.sources[r.ID()] = append(c.sources[r.ID()], r)
		}
	}
	return c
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
	c := newCaptureRun(w, o.Resolved)
	edits, err := c.find(o, arguments)
	if err != nil {
		return nil, err
	}
	for { // each repeat leaves out at least one more resource
		d := c.draft(edits)
		if !d.writeEntries() {
			continue
		}
		wants, err := c.verify(ctx, d, edits)
		if errors.Is(err, errNewRefusal) {
			continue
		} else if err != nil {
			return nil, err
		}
		return c.outcome(d, edits, wants), nil
	}
}

func (c *captureRun) outcome(d *draft, edits map[schema.ID][]*edit, wants *wantIndex) *pipeline.Outcome {
	o := &pipeline.Outcome{}
	o.Changes, o.Writes, o.Warnings = d.changes, d.writes(), c.warnings
	recorded := c.releaseOrphans(o)
	var added []state.Claim
	for _, id := range slices.Sorted(maps.Keys(edits)) {
		if err := c.refused[id]; err != nil {
			c.report(o, edits[id], err)
			continue
		}
		for _, e := range edits[id] {
			claim := c.record(e, wants)
			if e.added && e.claim.Form == state.FormFile {
				added = append(added, claim)
			} else {
				recorded[e.claim] = claim
			}
		}
	}
	change := func(claim *state.Claim) (state.Claim, bool) {
		if now, isCaptured := recorded[claim]; isCaptured {
			return now, now.Hash != ""
		}
		return *claim, true
	}
	o.Writes = append(o.Writes, c.rewriteLedger(c.resolved.Ledger, added, change)...)
	o.Writes = append(o.Writes, c.rewriteWritten(c.resolved.Ledger.Written, recorded, added)...)
	return o
}

// releaseOrphans drops the claims on each named copy whose source in place is gone, which makes it the source.
// It must be named, since that would otherwise bring back a source that was deleted.
func (c *captureRun) releaseOrphans(o *pipeline.Outcome) map[*state.Claim]state.Claim {
	dropped := map[*state.Claim]state.Claim{}
	for _, orphan := range c.resolved.Orphans {
		if !c.isNamed(&state.Claim{Resource: orphan.Resource, Path: orphan.Path}) {
			if len(c.targets) == 0 {
				o.Conflicts = append(o.Conflicts, orphan)
			}
			continue
		}
		o.Changes = append(o.Changes, plan.Change{Action: plan.Record, Subject: orphan.Subject, Note: "is the source now"})
		for _, claim := range c.resolved.Ledger.Claims() {
			if claim.Resource == orphan.Resource && claim.Form == state.FormFile && slices.Equal(claim.Hosts, orphan.Hosts) {
				dropped[claim] = state.Claim{}
			}
		}
	}
	return dropped
}

// report makes a refusal a conflict, or only a warning where nothing has drifted and nobody asked.
func (c *captureRun) report(o *pipeline.Outcome, edits []*edit, err error) {
	problem := diag.All(err)[0]
	if !slices.ContainsFunc(edits, func(e *edit) bool { return !e.added || e.named }) {
		id := string(edits[0].claim.Resource)
		o.Warnings = append(o.Warnings, diag.Problem{
			Position: diag.Position{File: edits[0].claim.Path}, Resource: id,
			Message: "what was added to " + id + " is not captured: " + problem.Message, Mend: problem.Mend,
		})
		return
	}
	if problem.File != "" {
		problem.File = c.w.Display(problem.File)
		problem.Message = problem.String() + ": " + problem.Message
	}
	for _, e := range edits {
		conflict := plan.Conflict{Subject: subjectOf(e.claim), Cause: plan.Cause(problem.Message), Mend: problem.Mend}
		o.Conflicts = append(o.Conflicts, conflict)
	}
}

// refusal says why an edit is not captured, and what to do instead.
func refusal(cause, fix string) error { return diag.Problem{Message: cause, Mend: fix} }
