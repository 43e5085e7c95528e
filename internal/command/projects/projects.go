// Package projects plans, checks and changes one project, or in parallel all those at or below a folder.
// One project's error never stops another. It prints nothing.
package projects

import (
	"cmp"
	"context"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/internal/command/inventory"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/state"
)

// Project is one declaration, and what became of it.
type Project struct {
	// Dir is its folder, from where a recursive command ran. It is empty for a command that is not.
	Dir       string
	Workspace *workspace.Workspace // nil if it could not be opened
	Outcome   *pipeline.Outcome    // nil if it could not be planned
	Wants     []state.Want         // the desired claims, if [Check.Lines] asked for them
	Err       error
}

// Display returns a location, or a path of the project, as it is named from where the command ran.
func (p *Project) Display(location string) string {
	if p.Workspace != nil {
		location = p.Workspace.Display(location)
	}
	return Under(p.Dir, location)
}

// Under puts a folder in front of a project's path. One that starts from somewhere else stays.
func Under(dir, name string) string {
	first, _, _ := strings.Cut(name, "/")
	isElsewhere := filepath.IsAbs(name) || first == "~" || strings.HasPrefix(first, "$") || strings.Contains(first, ":")
	if dir == "" || name == "" || isElsewhere {
		return name
	}
	return path.Join(dir, name)
}

// Projects are in the order of their folders.
type Projects []*Project

// One returns the projects of a command that is not recursive.
func One(w *workspace.Workspace) Projects { return Projects{{Workspace: w}} }

// IsRecursive reports whether the projects come from [Find], however many they are.
func (all Projects) IsRecursive() bool { return all[0].Dir != "" }

// each runs work on those that have no error yet.
func (all Projects) each(work func(*Project) error) {
	parallel.Do(len(all), func(i int) {
		if p := all[i]; p.Err == nil {
			p.Err = work(p)
		}
	})
}

// Plan plans each project.
func (all Projects) Plan(ctx context.Context, request resolve.Request) {
	all.plan(judged(ctx, func(w *workspace.Workspace) (*pipeline.Outcome, error) {
		return pipeline.Plan(ctx, w, request)
	}))
}

// judged returns a planner that also holds what each plan would leave to the overlays' policies.
func judged(ctx context.Context, planner Planner) Planner {
	return func(w *workspace.Workspace) (*pipeline.Outcome, error) {
		o, err := planner(w)
		if err == nil {
			err = inventory.JudgeResult(ctx, o)
		}
		return o, err
	}
}

func (all Projects) plan(planner Planner) {
	all.each(func(p *Project) (err error) {
		p.Outcome, err = planner(p.Workspace)
		pipeline.CountInterruption(p.Workspace, p.Outcome)
		return err
	})
}

// Check says how projects are judged.
type Check struct {
	Staged bool              // judge git's index
	Policy *inventory.Policy // nil for none
	Lines  bool              // keep what is wanted, so that the line of a drift can be found
}

// Check judges each project.
func (all Projects) Check(ctx context.Context, check Check) {
	if check.Staged {
		all.each(func(p *Project) error { return p.Workspace.UseIndex() })
	}
	if check.Policy == nil && !check.Lines {
		all.plan(func(w *workspace.Workspace) (*pipeline.Outcome, error) { return inventory.Check(ctx, w) })
		return
	}
	all.each(func(p *Project) error { return p.inspect(ctx, check.Policy) })
}

func (p *Project) inspect(ctx context.Context, policy *inventory.Policy) error {
	found, err := pipeline.Inspect(ctx, p.Workspace, resolve.Request{Purpose: resolve.ForCheck})
	if err != nil {
		return err
	}
	p.Outcome, p.Wants = &found.Outcome, found.Resolved.Wants
	if err = inventory.JudgeOverlays(ctx, p.Workspace, found); err == nil && policy != nil {
		var breaches []diag.Problem
		breaches, err = inventory.IndexOf(p.Workspace, found).Judge(*policy)
		p.Outcome.PolicyBreaches = append(p.Outcome.PolicyBreaches, breaches...)
	}
	pipeline.CountInterruption(p.Workspace, p.Outcome)
	return err
}

// HasFailed reports whether the project met an error.
func (p *Project) HasFailed() bool { return p.Err != nil }

// Passes reports whether the project is in step, and keeps to the locks and policies.
func (p *Project) Passes() bool {
	return p.Err == nil && p.Outcome != nil && p.Outcome.Passes()
}

// Pass reports whether every project passes.
func (all Projects) Pass() bool {
	return !slices.ContainsFunc(all, func(p *Project) bool { return !p.Passes() })
}

// Err joins the projects' errors. Those of a recursive command each name a file, from where it ran.
func (all Projects) Err() error {
	var problems []error
	for _, p := range all {
		if p.Dir == "" || errors.Is(p.Err, context.Canceled) {
			problems = append(problems, p.Err)
			continue
		}
		for _, problem := range diag.All(p.Err) {
			problem.File = p.Display(cmp.Or(problem.File, workspace.DeclarationName))
			problems = append(problems, problem)
		}
	}
	return errors.Join(problems...)
}

// Close closes each workspace.
func (all Projects) Close() error {
	var problems []error
	for _, p := range all {
		if p.Workspace != nil {
			problems = append(problems, p.Workspace.Close())
		}
	}
	return errors.Join(problems...)
}
