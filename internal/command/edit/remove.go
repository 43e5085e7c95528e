package edit

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/source/declaration"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/reconcile"
	"github.com/dotpack/dotpack/schema"
)

// RemoveOverlay takes an overlay out of the declaration that has it, and returns that file and the plan.
// Its files stay until the next apply. It refuses to break a project that plans, but lets one that
// is broken be fixed an overlay at a time: then the file comes with the error that is left.
func RemoveOverlay(ctx context.Context, w *workspace.Workspace, name string) (string, *pipeline.Outcome, error) {
	file := declarationOf(w, name)
	write, err := w.Rewrite(file, func(data []byte) ([]byte, error) {
		return declaration.RemoveOverlay(file, data, name)
	})
	if err != nil {
		return "", nil, err
	}
	outcome, planErr := pipeline.Plan(ctx, w.With(write), resolve.Request{})
	if planErr != nil {
		if _, err := pipeline.Plan(ctx, w, resolve.Request{}); err == nil || ctx.Err() != nil {
			return "", nil, errors.Join(planErr, unchanged("overlay "+name+" was not removed"))
		}
	}
	if err := reconcile.Edit(w.Root, &plan.Plan{Writes: []plan.Write{write}}); err != nil {
		return "", nil, err
	}
	return file, outcome, planErr
}

// declarationOf returns the personal declaration if it has the overlay, and else the shared one.
func declarationOf(w *workspace.Workspace, overlay string) string {
	declarations, _ := w.Load() // one that does not load can still be edited
	isNamed := func(o schema.Overlay) bool { return o.Name == overlay }
	if declarations.Personal != nil && slices.ContainsFunc(declarations.Personal.Overlays, isNamed) {
		return filepath.Join(w.Root.Dir, workspace.PersonalName)
	}
	return w.Declaration
}
