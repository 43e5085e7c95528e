package edit

import (
	"context"
	"errors"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/source/declaration"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/reconcile"
)

// Amendment is a change to the declarations that is not written yet.
type Amendment struct {
	Edits    []pipeline.Edit // each declaration before and after
	Done     []string        // what was changed, in the past tense
	Notes    []string        // what else the user should know
	Warnings []diag.Problem
	// Outcome is the plan after the change. It is nil if the project does not plan, before or after: see PlanErr.
	Outcome *pipeline.Outcome
	PlanErr error

	w      *workspace.Workspace
	writes []plan.Write
}

// Write changes the declarations and nothing else.
func (a *Amendment) Write() error { return reconcile.Edit(a.w.Root, &plan.Plan{Writes: a.writes}) }

// Applied returns the plan with the declarations among its writes, so that one run makes both and one revert
// undoes both.
func (a *Amendment) Applied() (*pipeline.Outcome, error) {
	if a.PlanErr != nil {
		return nil, errors.Join(a.PlanErr, unchanged("nothing was applied"))
	}
	o := *a.Outcome
	o.Writes = slices.Concat(a.writes, o.Writes)
	return &o, nil
}

// rewrite edits a declaration as the earlier edits left it.
func (a *Amendment) rewrite(file string, edit func(data []byte) ([]byte, error)) error {
	write, err := a.w.With(a.writes...).Rewrite(file, edit)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(a.writes, func(earlier plan.Write) bool { return earlier.Path == write.Path }); i >= 0 {
		a.writes[i].Content = write.Content
	} else {
		a.writes = append(a.writes, write)
	}
	a.Edits, err = pipeline.Edits(a.w, a.writes)
	return err
}

// plan works out the plan after the edits.
func (a *Amendment) plan(ctx context.Context, request resolve.Request) (*resolve.Resolved, error) {
	found, err := pipeline.Inspect(ctx, a.w.With(a.writes...), request)
	if err != nil {
		return nil, err
	}
	a.Outcome = &found.Outcome
	a.Outcome.Warnings = slices.Concat(a.Warnings, a.Outcome.Warnings)
	return found.Resolved, nil
}

// declare edits the shared or the personal declaration. It returns, for a message, the file that the last edit went to.
func (a *Amendment) declare(personal bool, edit func(*declaration.Editor) error) (shown string, err error) {
	writes, file, err := a.w.With(a.writes...).EditDeclaration(personal, edit)
	for i := 0; i < len(writes) && err == nil; i++ {
		err = a.rewrite(a.w.Root.Abs(writes[i].Path), func([]byte) ([]byte, error) { return writes[i].Content.Data, nil })
	}
	return a.w.Display(file), err
}
