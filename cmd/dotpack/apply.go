package main

import (
	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/command/projects"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
)

func newApplyCommand(a *app) *cobra.Command {
	var request resolve.Request
	var cover coverage
	var watches bool
	e := execution{verb: "Applied"}
	cmd := &cobra.Command{
		Use:   "apply [PLANFILE]",
		Short: "Bring the files in step with the declaration",
		Long: `Do what plan shows, all or nothing. On a terminal it asks first. Without one it goes ahead,
but runs setup scripts only with --yes.

A conflict holds back that resource for that host, the rest is applied, and the exit code is 2.

--watch applies again whenever a file that it read changes, until you interrupt it. It does not ask,
never forces, runs no setup script, and waits while git is in the middle of a merge or a rebase.`,
		Example: `  dotpack apply
  dotpack apply --dry-run
  dotpack apply --yes --no-setup
  dotpack apply --force    # overwrite conflicts; dotpack revert brings them back
  dotpack apply --recursive
  dotpack apply --watch
  dotpack apply --scope user -t profile=work    # later commands use that value too
  dotpack apply next.plan`,
		Args: takes(cobra.MaximumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := checkApplyFlags(request, cover, len(args) > 0); err != nil {
				return err
			}
			if watches && e.dryRun {
				return diag.Problem{Message: "--dry-run changes nothing, so it cannot go with --watch", Mend: "drop one of them"}
			}
			if watches {
				return a.watch(cmd, request, cover, len(args) > 0)
			}
			if len(args) > 0 && len(a.tags) > 0 {
				return diag.Problem{
					Message: "a saved plan is carried out as it was shown", Mend: "give -t to `dotpack plan --out` instead",
				}
			}
			plan := func(w *workspace.Workspace) (*pipeline.Outcome, error) {
				if len(args) > 0 {
					return pipeline.LoadPlan(w, args[0], request.NoSetup)
				}
				return pipeline.Plan(cmd.Context(), w, request)
			}
			return a.projects(cover, func(all projects.Projects) error { return a.execute(cmd, e, all, plan) })
		},
	}
	addApplyFlags(cmd, &e, &request)
	e.addDryRunFlag(cmd)
	cmd.Flags().BoolVar(&request.RerunSetup, "rerun-setup", false, "run setup scripts that have run before")
	cmd.Flags().BoolVar(&watches, "watch", false, "apply again after each change, until interrupted")
	cover.addFlag(cmd)
	return cmd
}

func addApplyFlags(cmd *cobra.Command, e *execution, request *resolve.Request) {
	e.addYesFlag(cmd, "do not ask, and run setup scripts")
	cmd.Flags().BoolVar(&request.Force, "force", false, "overwrite hand edits and things that are not ours")
	cmd.Flags().BoolVar(&request.NoSetup, "no-setup", false, "run no setup script")
}

func checkApplyFlags(request resolve.Request, cover coverage, hasSavedPlan bool) error {
	switch {
	case request.NoSetup && request.RerunSetup:
		return diag.Problem{Message: "--no-setup and --rerun-setup ask for opposite things", Mend: "drop one of them"}
	case hasSavedPlan && (request.Force || request.RerunSetup):
		return diag.Problem{
			Message: "a saved plan is carried out as it was shown",
			Mend:    "give --force to `dotpack plan --out` instead, and --rerun-setup to an apply without a saved plan",
		}
	case hasSavedPlan && cover.recursive:
		return diag.Problem{Message: "a saved plan is for one project", Mend: "drop --recursive"}
	}
	return nil
}
