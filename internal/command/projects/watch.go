package projects

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/disk/watch"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
)

// Watch applies again whenever a file that the last apply read has changed. It never forces, and runs no setup script.
type Watch struct {
	Options workspace.Options
	Open    func(workspace.Options) (Projects, error)
	NoSetup bool // pending setup scripts are not listed either
	// Report is called for each project that was changed, or of which there is something new to say.
	// fresh is its outcome without the warnings and losses that the last one had, or nil after an error.
	Report func(p *Project, fresh *pipeline.Outcome) error
	// Ready is called once, when the first apply has ended.
	Ready func()

	// last has, by a project's folder, what was said of it after the last apply.
	last map[string]remarks
	// outside has the sources outside a project that the first apply read.
	outside map[string]bool
	started bool
	busy    string // the marker of git's that it is waiting for
}

// remarks are what a report says beside the changes, in a form that can be compared.
type remarks struct {
	obstacles string // errors, conflicts, breaches and pending scripts
	warnings  []diag.Problem
	losses    []adapters.Loss
}

// Run watches until the context ends, which is no error. It fails only if it cannot start, or cannot watch.
func (w *Watch) Run(ctx context.Context) error {
	w.last, w.outside = map[string]remarks{}, map[string]bool{}
	for ctx.Err() == nil {
		if err := w.applyAndWait(ctx); err != nil && ctx.Err() == nil {
			return err
		}
	}
	return nil
}

func (w *Watch) applyAndWait(ctx context.Context) error {
	files, err := watch.New()
	if err != nil {
		return err
	}
	if err = w.apply(ctx, files); err == nil {
		err = files.Wait(ctx)
	}
	return errors.Join(err, files.Close())
}

func (w *Watch) apply(ctx context.Context, files *watch.Files) (err error) {
	options := w.Options
	options.Disk = files
	all, err := w.Open(options)
	if err != nil && w.started {
		return w.report(&Project{Err: err})
	} else if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, all.Close()) }()
	if w.waitsForGit(all, files) {
		return nil
	}
	err = all.Execute(ctx, Run{Command: "apply --watch", Plan: w.planner(ctx), Done: func(*Project) error { return nil }})
	if ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		all[0].Err = err
	}
	for _, p := range all {
		if err := w.report(p); err != nil {
			return err
		}
	}
	if !w.started {
		w.started = true
		w.Ready()
	}
	return nil
}

// waitsForGit reports whether git is at work. A write would then spoil a checkout, or stop a rebase.
func (w *Watch) waitsForGit(all Projects, files *watch.Files) bool {
	was := w.busy
	w.busy = ""
	for _, p := range all {
		if p.Workspace == nil || p.Workspace.Repo == nil {
			continue
		}
		for _, marker := range p.Workspace.Repo.BusyMarkers() {
			// Only one that is there is watched, since any `git status` makes a lock come and go.
			if _, err := files.OS.Lstat(marker); err != nil {
				continue
			}
			if files.Note(marker); !p.Workspace.Exists(marker) {
				continue
			}
			w.busy = marker
			if marker != was {
				p.Workspace.Notice("waiting for git to finish, and remove " + p.Workspace.Display(marker))
			}
			return true
		}
	}
	return false
}

// planner fetches only at the start, and refuses a folder outside the project that appears later, since a branch that
// is checked out may name either.
func (w *Watch) planner(ctx context.Context) Planner {
	return func(in *workspace.Workspace) (*pipeline.Outcome, error) {
		request := resolve.Request{NoSetup: w.NoSetup}
		if w.started {
			request.Sources = resolve.Cached
		}
		o, err := pipeline.Plan(ctx, in, request)
		if err != nil || !w.started {
			return o, err
		}
		for _, source := range o.Sources {
			if source.Outside != "" && !w.outside[source.Outside] {
				return nil, diag.Problem{
					Message: source.Name + " lies outside the project, at " + source.Outside +
						", and was not read when the watch began, so nothing was changed",
					Mend: "if you mean to read from there, start `dotpack apply --watch` again",
				}
			}
		}
		return o, nil
	}
}

func (w *Watch) report(p *Project) error {
	last, isKnown := w.last[p.Dir]
	now := remarks{fmt.Sprint(p.Err), last.warnings, last.losses}
	if p.Err != nil {
		if w.last[p.Dir] = now; now.obstacles == last.obstacles {
			return nil
		}
		return w.Report(p, nil)
	}
	o, fresh := p.Outcome, *p.Outcome
	for _, source := range o.Sources {
		w.outside[source.Outside] = true
	}
	now = remarks{fmt.Sprint(o.Conflicts, o.Breaches, o.PolicyBreaches, len(o.Setup)), o.Warnings, o.Losses}
	fresh.Warnings, fresh.Losses = without(o.Warnings, last.warnings), without(o.Losses, last.losses)
	w.last[p.Dir] = now
	if isKnown && len(o.Writes)+len(fresh.Warnings)+len(fresh.Losses) == 0 && now.obstacles == last.obstacles {
		return nil
	}
	return w.Report(p, &fresh)
}

func without[T comparable](all, known []T) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return slices.Contains(known, item) })
}
