package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/command/projects"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
)

// watch is `dotpack apply --watch`.
func (a *app) watch(cmd *cobra.Command, request resolve.Request, cover coverage, hasSavedPlan bool) error {
	if request.Force || request.RerunSetup || hasSavedPlan {
		return diag.Problem{
			Message: "--watch never forces, runs a setup script or carries out a saved plan",
			Mend:    "do that once without --watch, then start watching",
		}
	}
	var declaration string
	open := func(options workspace.Options) (projects.Projects, error) {
		w, err := workspace.Open(options)
		if err != nil {
			return nil, err
		}
		// On a branch without it, the nearest declaration is another project's.
		if declaration = cmp.Or(declaration, w.Declaration); declaration != w.Declaration {
			return nil, errors.Join(diag.Problem{
				Position: diag.Position{File: declaration}, Message: "is no longer the nearest declaration",
				Mend: "bring it back, or start `dotpack apply --watch` again",
			}, w.Close())
		}
		a.print.Display, a.print.UserScope = w.Display, w.Root.User
		return projects.One(w), nil
	}
	if cover.recursive {
		open = cover.find
	}
	options := a.options()
	options.Progress = nil // most rounds print nothing that would clear the meter
	watch := projects.Watch{
		Options: options, Open: open, NoSetup: request.NoSetup, Report: a.showWatched,
		Ready: func() { a.print.Notice("watching for changes; Ctrl-C ends it") },
	}
	return watch.Run(cmd.Context())
}

func (a *app) showWatched(p *projects.Project, fresh *pipeline.Outcome) error {
	a.measureTerminals() // the window may have been resized
	if p.Err != nil {
		a.print.Error(projects.Projects{p}.Err())
		return nil
	}
	if len(p.Outcome.Setup) > 0 {
		defer a.print.Notice("--watch runs no setup script; `dotpack apply` does")
	}
	if a.isJSON() {
		return a.showResults(projects.Projects{p})
	}
	shown := *p
	shown.Outcome = fresh
	a.print.Applied(&shown, false)
	return nil
}
