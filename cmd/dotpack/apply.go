package main

import (
	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/workspace"
)

func newApplyCommand(a *app) *cobra.Command {
	var request workspace.Request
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
  dotpack apply next.plan`,
		Args: takes(cobra.MaximumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 && (request.Force || request.RerunSetup) {
				return diag.Problem{Message: "a saved plan is carried out as it was shown", Mend: "give --force to `dotpack plan --out` instead"}
			}
			return a.declared(func(w *workspace.Workspace) error {
				e.plan = func() (*workspace.Outcome, error) { return w.Plan(cmd.Context(), request) }
				if len(args) > 0 {
					e.plan = func() (*workspace.Outcome, error) { return w.LoadPlan(args[0], request.NoSetup) }
				}
				return a.execute(cmd, w, e)
			})
		},
	}
	addApplyFlags(cmd, &e, &request)
	cmd.Flags().BoolVar(&request.RerunSetup, "rerun-setup", false, "run setup scripts that have run before")
	cmd.MarkFlagsMutuallyExclusive("no-setup", "rerun-setup")
	return cmd
}

func addApplyFlags(cmd *cobra.Command, e *execution, request *workspace.Request) {
	e.addYesFlag(cmd, "do not ask, and run setup scripts")
	cmd.Flags().BoolVar(&request.Force, "force", false, "overwrite hand edits and things that are not ours")
	cmd.Flags().BoolVar(&request.NoSetup, "no-setup", false, "run no setup script")
}
