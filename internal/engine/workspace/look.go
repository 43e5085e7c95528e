package workspace

import (
	"context"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/reconcile"
)

// Look calls read, and calls it again if another run changed files meanwhile.
func (w *Workspace) Look(ctx context.Context, read func() error) error {
	return reconcile.ReadBetweenRuns(ctx, w.Root, func(holder string) { w.Notice("waiting for " + holder) }, read)
}

// Interruption returns the warning for a command that only looks, if a run has left its journal behind.
func (w *Workspace) Interruption() []diag.Problem {
	if !reconcile.Interrupted(w.Root) {
		return nil
	}
	return diag.All(reconcile.ErrInterrupted)
}
