package e2e

import (
	"context"
	"fmt"

	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// inProcess drives the pipeline in this process, for tests that need hundreds of runs.
type inProcess struct {
	dir, home string
}

func (c inProcess) open() (*workspace.Workspace, error) {
	return workspace.Here(workspace.Options{Dir: c.dir, Env: testenv.Env(c.home), Offline: true})
}

func (c inProcess) run(plan func(*workspace.Workspace) (*pipeline.Outcome, error)) (*pipeline.Outcome, error) {
	w, err := c.open()
	if err != nil {
		return nil, err
	}
	defer w.Close()
	o, err := pipeline.Execute(context.Background(), w, pipeline.Run{
		Command: "test", Plan: func() (*pipeline.Outcome, error) { return plan(w) },
	})
	if err == nil && len(o.Conflicts) > 0 {
		err = fmt.Errorf("conflicts: %+v", o.Conflicts)
	}
	return o, err
}

func (c inProcess) apply() (*pipeline.Outcome, error) {
	return c.run(func(w *workspace.Workspace) (*pipeline.Outcome, error) {
		return pipeline.Plan(context.Background(), w, resolve.Request{})
	})
}

func (c inProcess) destroy() error {
	_, err := c.run(func(w *workspace.Workspace) (*pipeline.Outcome, error) { return pipeline.PlanDestroy(w, false) })
	return err
}

// settled fails unless check passes and an apply would write nothing.
func (c inProcess) settled() error {
	w, err := c.open()
	if err != nil {
		return err
	}
	defer w.Close()
	o, err := pipeline.Plan(context.Background(), w, resolve.Request{Purpose: resolve.ForCheck})
	if err == nil && (!o.InStep() || o.HasWork()) {
		err = fmt.Errorf("not in step: %+v %+v", o.Changes, o.Conflicts)
	}
	return err
}
