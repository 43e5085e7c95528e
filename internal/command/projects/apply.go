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
	"github.com/dotpack/dotpack/internal/engine/resolve"
)

// Run is an apply over several projects. Each is all or nothing by itself.
type Run struct {
	Request resolve.Request
	// Confirm, if set, is asked once, when every project is planned and before any is written.
	Confirm func() bool
	// Done is called for each project that is in place, in order, before its setup scripts run.
	Done func(*Project)
	// Setup, if set, takes the output of the setup scripts. Without it they stay pending.
	Setup io.Writer
}

// Apply carries out a run. Its own error is only that the user declined.
func (all Projects) Apply(ctx context.Context, run Run) error {
	if run.Confirm != nil {
		all.Plan(ctx, run.Request)
		if slices.ContainsFunc(all, func(p *Project) bool { return p.Err == nil && p.Outcome.HasWork() }) && !run.Confirm() {
			return pipeline.ErrDeclined
		}
	}
	// Projects are written side by side, but report and run their scripts in turn.
	turns := make([]chan struct{}, len(all)+1)
	for i := range turns {
		turns[i] = make(chan struct{})
	}
	close(turns[0])
	slots := make(chan struct{}, sideBySide)
	for i, p := range all {
		slots <- struct{}{}
		go func() {
			if p.Err == nil {
				p.Err = parallel.Each(1, func(int) error { return p.apply(ctx, run, turns[i]) }) // which turns a panic into an error
			}
			<-turns[i]
			<-slots
			close(turns[i+1])
		}()
	}
	<-turns[len(all)]
	return nil
}

// IsSettled reports whether an apply left the project without an error or a conflict.
func (p *Project) IsSettled() bool { return p.Err == nil && len(p.Outcome.Conflicts) == 0 }

// AreSettled reports whether an apply left every project so.
func (all Projects) AreSettled() bool {
	return !slices.ContainsFunc(all, func(p *Project) bool { return !p.IsSettled() })
}

// sideBySide bounds the projects whose plans are in memory and whose locks are held at once.
const sideBySide = 8

func (p *Project) apply(ctx context.Context, run Run, turn <-chan struct{}) error {
	shown := p.Outcome
	p.Outcome = nil
	one := pipeline.Run{
		Command: "apply", Setup: run.Setup,
		Plan: func() (*pipeline.Outcome, error) { return pipeline.Plan(ctx, p.Workspace, run.Request) },
		Done: func(o *pipeline.Outcome) error {
			<-turn
			p.Outcome = o
			run.Done(p)
			return nil
		},
	}
	if run.Confirm != nil {
		one.Confirm = func(o *pipeline.Outcome) bool {
			return reflect.DeepEqual(o.Changes, shown.Changes) && reflect.DeepEqual(o.Setup, shown.Setup)
		}
	}
	_, err := pipeline.Execute(ctx, p.Workspace, one)
	if errors.Is(err, pipeline.ErrDeclined) {
		return diag.Problem{Message: "the plan changed after it was shown, so this project was left alone", Mend: "run this again"}
	}
	return err
}
