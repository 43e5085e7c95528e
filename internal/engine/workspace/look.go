package workspace

import (
	"context"
	"errors"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/reconcile"
)

// causeInterrupted is the cause of the conflict that stands for a waiting journal.
const causeInterrupted plan.Cause = "run interrupted"

// Look calls read, again if need be, until it has seen the files as they are between two runs.
func (w *Workspace) Look(ctx context.Context, read func() error) error {
	return reconcile.Read(ctx, w.Root, func(holder string) { w.Notice("waiting for " + holder) }, read)
}

// betweenRuns is [Workspace.Look] for a plan. A git hook soon gives up waiting, and its plan then warns of the run.
func (w *Workspace) betweenRuns(ctx context.Context, request Request, compute func() (*Outcome, error)) (o *Outcome, err error) {
	if request.Confined || w.staged {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, patience)
		defer cancel()
	}
	waited := w.Look(ctx, func() error {
		o, err = compute()
		return nil
	})
	switch {
	case errors.Is(waited, context.DeadlineExceeded):
		return compute()
	case waited != nil:
		return nil, waited
	}
	return o, err
}

// Interruption returns the warning for a command that only looks, if a run has left its journal behind.
func (w *Workspace) Interruption() []diag.Problem {
	if !reconcile.Interrupted(w.Root) {
		return nil
	}
	return diag.All(reconcile.ErrInterrupted)
}

func (o *Outcome) isInterrupted() bool {
	return slices.Contains(o.Warnings, diag.All(reconcile.ErrInterrupted)[0])
}

// CountInterruption makes a waiting journal a conflict of an outcome that is a verdict. o may be nil.
// However the files look, the next apply will change them.
func (w *Workspace) CountInterruption(o *Outcome) {
	if o != nil && o.isInterrupted() {
		o.Conflicts = append(o.Conflicts, plan.Conflict{
			Subject: plan.Subject{Path: w.Root.LocalDir() + "/journal", Resource: "journal", Hosts: []string{}},
			Cause:   causeInterrupted, Mend: "run `dotpack apply`, which rolls it back first",
		})
	}
}
