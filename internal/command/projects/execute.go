package projects

import (
	"context"
	"errors"
	"io"
	"reflect"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/workspace"
)

// Planner works out what a command would change in one project.
type Planner func(*workspace.Workspace) (*pipeline.Outcome, error)

// Run is a command that changes files. Each project is all or nothing by itself.
type Run struct {
	Command string // for the history
	Plan    Planner
	// Confirm, if set, is asked before anything is written, when each project has its Outcome.
	// A recursive command asks once. Any other asks again if it has to plan again, and the new plan does more.
	Confirm func() bool
	// Done is called for each project that is in place, in order, before its setup scripts run.
	Done func(*Project) error
	// Setup, if set, takes the output of the setup scripts. Without it they stay pending.
	Setup io.Writer
}

// maxParallel bounds the projects whose plans are in memory and whose locks are held at once.
const maxParallel = 8

// Execute carries out a run. In a recursive command each project keeps its own error,
// and the only one returned is that the user declined.
func (all Projects) Execute(ctx context.Context, run Run) error {
	run.Plan = judged(ctx, run.Plan)
	if !all.IsRecursive() {
		return all[0].execute(ctx, run, func(o *pipeline.Outcome) bool {
			all[0].Outcome = o
			return run.Confirm()
		})
	}
	if run.Confirm != nil {
		all.plan(run.Plan)
		hasWork := slices.ContainsFunc(all, func(p *Project) bool { return p.Err == nil && p.Outcome.HasWork() })
		if hasWork && !run.Confirm() {
			return pipeline.ErrDeclined
		}
	}
	// Projects are written in parallel, but report and run their scripts in turn.
	turns := make([]chan struct{}, len(all)+1)
	for i := range turns {
		turns[i] = make(chan struct{})
	}
	close(turns[0])
	slots := make(chan struct{}, maxParallel)
	for i, p := range all {
		slots <- struct{}{}
		go func() {
			if p.Err == nil {
				// Each turns a panic into an error.
				p.Err = parallel.Each(1, func(int) error { return p.executeAsShown(ctx, run, turns[i]) })
			}
			<-turns[i]
			<-slots
			close(turns[i+1])
		}()
	}
	<-turns[len(all)]
	return nil
}

// executeAsShown carries out one project of a recursive command, unless its plan is no longer the confirmed one.
func (p *Project) executeAsShown(ctx context.Context, run Run, turn <-chan struct{}) error {
	shown, done := p.Outcome, run.Done
	p.Outcome = nil
	run.Done = func(p *Project) error {
		<-turn
		return done(p)
	}
	err := p.execute(ctx, run, func(o *pipeline.Outcome) bool {
		return reflect.DeepEqual(o.Changes, shown.Changes) && reflect.DeepEqual(o.Setup, shown.Setup)
	})
	if errors.Is(err, pipeline.ErrDeclined) {
		return diag.Problem{
			Message: "the plan changed after it was shown, so this project was left alone",
			Mend:    "run this again",
		}
	}
	return err
}

// execute carries out a run in one project. If the run asks at all, confirm answers for each plan.
func (p *Project) execute(ctx context.Context, run Run, confirm func(*pipeline.Outcome) bool) error {
	one := pipeline.Run{
		Command: run.Command,
		Setup:   run.Setup,
		Plan:    func() (*pipeline.Outcome, error) { return run.Plan(p.Workspace) },
		Done: func(o *pipeline.Outcome) error {
			p.Outcome = o
			return run.Done(p)
		},
	}
	if run.Confirm != nil {
		one.Confirm = confirm
	}
	_, err := pipeline.Execute(ctx, p.Workspace, one)
	return err
}

// IsSettled reports whether a run left the project without an error, a conflict or a breach.
func (p *Project) IsSettled() bool { return p.Err == nil && p.Outcome.IsSettled() }

// AreSettled reports whether a run left every project so.
func (all Projects) AreSettled() bool {
	return !slices.ContainsFunc(all, func(p *Project) bool { return !p.IsSettled() })
}
