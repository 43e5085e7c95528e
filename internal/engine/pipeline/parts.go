package pipeline

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/dotpack/dotpack/internal/disk/statcache"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
)

// The usual change is an edit of one resource's text. If that resource is a [resolve.Part], only it is resolved and
// compared again, and the rest of the outcome comes from the cache. Whatever else turns up calls for a full run.

// compareParts returns the outcome after a change in some parts, given by their notes, and which of them are in step.
// It returns nil if the change may reach further, or has a fault that a full run should report.
func compareParts(
	ctx context.Context, w *workspace.Workspace, request resolve.Request, rest cachedOutcome, notes [][]byte,
) (_ *Inspection, inStep []bool) {
	parts := make([]resolve.Part, len(notes))
	for i, note := range notes {
		if json.Unmarshal(note, &parts[i]) != nil {
			return nil, nil
		}
	}
	resolved, err := resolve.LeanParts(ctx, w, request, parts, rest.PluginNames)
	if err != nil || !slices.EqualFunc(parts, resolved.Parts, hasSameOutline) {
		return nil, nil
	}
	checkout := reviewCheckout(w, resolved)
	p, err := compute(w, w.NewIgnores(w.FS), plan.Input{
		Disk: w.FS, Ledger: resolved.Ledger, Wants: resolved.Wants, KeepsCRLF: checkout.isConverted,
	})
	if err != nil || checkout.askedGit ||
		len(p.Conflicts)+len(p.Skips)+len(p.Warnings) > 0 || w.CheckWrites(p.Writes) != nil {
		return nil, nil
	}
	isPending, coversPlan := pendingParts(w, p, resolved.Parts)
	// A hook needs the whole resolution to tell what it may write.
	if !coversPlan || request.Purpose == resolve.ForHook && len(p.Writes) > 0 ||
		request.Purpose == resolve.ForApply && lacksContent(p) {
		return nil, nil
	}
	o := &Inspection{Outcome: rest.Outcome, Resolved: resolved}
	o.Changes, o.Writes, o.Steps = p.Changes, p.Writes, stepsFor(p, rest.AllSteps)
	before, after := listedTokens(unrecorded(w), o)
	for i, size := range o.Sizes {
		o.Sizes[i].TokensBefore += before[size.Host] - after[size.Host]
	}
	for _, part := range parts {
		inStep = append(inStep, !isPending[part.ID])
	}
	return &Inspection{Outcome: o.Outcome}, inStep
}

func hasSameOutline(a, b resolve.Part) bool { return a.ID == b.ID && a.Outline == b.Outline }

// pendingParts returns the resources that a plan changes, and whether all that it does is to update parts.
func pendingParts(w *workspace.Workspace, p *plan.Plan, parts []resolve.Part) (map[schema.ID]bool, bool) {
	isPending, isRewritable := map[schema.ID]bool{}, map[string]bool{}
	for _, change := range p.Changes {
		if change.Action != plan.Update && change.Action != plan.Record {
			return nil, false
		}
		isPending[change.Resource] = true
	}
	count := 0
	for _, part := range parts {
		if isPending[part.ID] {
			count++
			for _, location := range slices.Concat(part.Inputs, part.Outputs) {
				isRewritable[location] = true
			}
		}
	}
	reachesFurther := func(write plan.Write) bool { return !isRewritable[w.Root.Abs(write.Path)] }
	return isPending, count == len(isPending) && !slices.ContainsFunc(p.Writes, reachesFurther)
}

// partsToSave returns the parts for the cache, and whether the plan changes nothing else.
func partsToSave(w *workspace.Workspace, request resolve.Request, o *Inspection) ([]statcache.Part, bool) {
	parts := o.Resolved.Parts
	// A policy may judge anything, and one warning counts all the scripts that git checked out with CRLF.
	if hasPolicies(o.Resolved) || o.usesIndex ||
		request.Purpose != resolve.ForCheck && len(parts) > 0 && hasIgnoredOutput(w, o) {
		parts = nil
	}
	isPending, coversPlan := pendingParts(w, &o.Plan, parts)
	if !coversPlan {
		return nil, false
	}
	saved := make([]statcache.Part, len(parts))
	for i, part := range parts {
		note, _ := json.Marshal(part) // strings cannot fail
		saved[i] = statcache.Part{Inputs: part.Inputs, Outputs: part.Outputs, Note: note, IsPending: isPending[part.ID]}
	}
	return saved, true
}

// hasIgnoredOutput reports whether git ignores a claimed file. Any run that writes then records all such files.
func hasIgnoredOutput(w *workspace.Workspace, o *Inspection) bool {
	if w.Repo == nil {
		return false
	}
	paths := map[string]bool{}
	for _, claim := range o.Resolved.Ledger.Claims() {
		paths[claim.Path] = true
	}
	ignored, _ := clone{w, o.ignores}.ignored(paths)
	return len(ignored) > 0 || o.ignores.Err() != nil
}

// onceInStep returns the outcome without the changes to its parts.
func (o *Inspection) onceInStep() Outcome {
	rest := o.Outcome
	if rest.InStep() {
		return rest
	}
	rest.Changes, rest.Writes, rest.Steps, rest.Sizes = nil, nil, nil, slices.Clone(rest.Sizes)
	for i := range rest.Sizes {
		rest.Sizes[i].TokensBefore = rest.Sizes[i].TokensAfter
	}
	return rest
}
