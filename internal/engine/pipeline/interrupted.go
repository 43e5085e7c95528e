package pipeline

import (
	"context"
	"errors"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/run/history"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/reconcile"
)

// causeInterrupted is the cause of the conflict that reports the journal of an interrupted run.
const causeInterrupted plan.Cause = "run interrupted"

// betweenRuns computes a plan while no run changes the workspace. A git hook soon gives up waiting,
// and its plan then warns of the run.
func betweenRuns(
	ctx context.Context, w *workspace.Workspace, request resolve.Request, compute func() (*Inspection, error),
) (o *Inspection, err error) {
	if request.Purpose == resolve.ForHook || w.Staged {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, hookTimeout)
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

func (o *Outcome) isInterrupted() bool {
	return slices.Contains(o.Warnings, diag.All(reconcile.ErrInterrupted)[0])
}

// CountInterruption adds a conflict for an interrupted run, so that plan and check do not pass. o may be nil.
// However the files look, the next apply will change them.
func CountInterruption(w *workspace.Workspace, o *Outcome) {
	if o != nil && o.isInterrupted() {
		journal := w.Root.LocalDir() + "/" + history.JournalFolder
		o.Conflicts = append(o.Conflicts, plan.Conflict{
			Subject: plan.Subject{Path: journal, Resource: "journal", Hosts: []string{}},
			Cause:   causeInterrupted, Mend: "run `dotpack apply`, which rolls it back first",
		})
	}
}
