package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/command/projects"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
)

func newApplyCommand(a *app) *cobra.Command {
	var request resolve.Request
	var r reach
	e := execution{verb: "Applied"}
	cmd := &cobra.Command{
		Use:   "apply [PLANFILE]",
		Short: "Bring the files in step with the declaration",
		Long: `Do what plan shows, all or nothing. On a terminal it asks first. Without one it goes ahead,
but runs setup scripts only with --yes.

A conflict holds back that resource for that host, the rest is applied, and the exit code is 2.`,
		Example: `  dotpack apply
  dotpack apply --yes --no-setup
  dotpack apply --force    # overwrite conflicts; dotpack revert brings them back
  dotpack apply --recursive
  dotpack apply next.plan`,
		Args: takes(cobra.MaximumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			if request.NoSetup && request.RerunSetup {
				return diag.Problem{Message: "--no-setup and --rerun-setup ask for opposite things", Mend: "drop one of them"}
			}
			if len(args) > 0 && (request.Force || request.RerunSetup) {
				return diag.Problem{Message: "a saved plan is carried out as it was shown", Mend: "give --force to `dotpack plan --out` instead, and --rerun-setup to an apply without a saved plan"}
			}
			if len(args) > 0 && r.recursive {
				return diag.Problem{Message: "a saved plan is for one project", Mend: "drop --recursive"}
			} else if r.recursive {
				return a.projects(r, func(all projects.Projects) error { return a.applyAll(cmd.Context(), all, request, e.yes) })
			}
			return a.declared(func(w *workspace.Workspace) error {
				e.plan = func() (*pipeline.Outcome, error) { return pipeline.Plan(cmd.Context(), w, request) }
				if len(args) > 0 {
					e.plan = func() (*pipeline.Outcome, error) { return pipeline.LoadPlan(w, args[0], request.NoSetup) }
				}
				return a.execute(cmd, w, e)
			})
		},
	}
	addApplyFlags(cmd, &e, &request)
	cmd.Flags().BoolVar(&request.RerunSetup, "rerun-setup", false, "run setup scripts that have run before")
	r.addFlag(cmd)
	return cmd
}

func addApplyFlags(cmd *cobra.Command, e *execution, request *resolve.Request) {
	e.addYesFlag(cmd, "do not ask, and run setup scripts")
	cmd.Flags().BoolVar(&request.Force, "force", false, "overwrite hand edits and things that are not ours")
	cmd.Flags().BoolVar(&request.NoSetup, "no-setup", false, "run no setup script")
}

// applyAll is [app.execute] for several projects, with one question for them all.
func (a *app) applyAll(ctx context.Context, all projects.Projects, request resolve.Request, yes bool) error {
	run, isShown := projects.Run{Request: request}, false
	if yes || a.canAsk() {
		if run.Setup = a.stdout; a.isJSON() {
			run.Setup = a.stderr
		}
	}
	if !yes && a.canAsk() {
		run.Confirm = func() bool {
			asking := *a.print
			if isShown = !a.isJSON() && isTerminal(a.stdout); !isShown {
				asking.Out, asking.ColorOut = a.stderr, a.print.ColorErr
			}
			return asking.Plans(all, false) == nil && a.ask(ctx, "\nGo ahead?")
		}
	}
	run.Done = func(p *projects.Project) {
		if !a.isJSON() {
			a.print.Applied(p, isShown)
		}
		if scripts := len(p.Outcome.Setup); scripts > 0 && run.Setup == nil {
			a.print.Notice(text.Count(scripts, "setup script") + " not run in " + p.Dir + ": that takes a terminal, or --yes")
		}
	}
	if err := all.Apply(ctx, run); err != nil {
		return err
	}
	if a.isJSON() {
		return cmp.Or(a.showResults(all), unless(all.AreSettled()))
	}
	a.print.AppliedTotal(all)
	return unless(all.AreSettled())
}
