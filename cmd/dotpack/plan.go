package main

import (
	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/internal/workspace"
)

func newPlanCommand(a *app) *cobra.Command {
	var request workspace.Request
	var diff, detailed bool
	var out string
	cmd := &cobra.Command{
		Use:   "plan",
		Short: "Show what apply would do",
		Long: `Compare the declaration with the files on disk and the ledger, and show what apply would do.
Nothing in the project changes.

  +  add       ~  change       -  remove       =  only the ledger changes
  !  conflict: left alone      >  a setup script that will run`,
		Example: `  dotpack plan
  dotpack plan --diff
  dotpack plan --out next.plan && dotpack apply next.plan`,
		Args: takes(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.declared(func(w *workspace.Workspace) error {
				o, err := w.Plan(cmd.Context(), request)
				if err == nil && out != "" {
					err = w.SavePlan(o, out)
				}
				if err == nil {
					err = a.showPlan(w, o, diff)
				}
				if err == nil && detailed && !o.InStep() {
					return errNotInStep
				}
				return err
			})
		},
	}
	cmd.Flags().BoolVar(&diff, "diff", false, "show a unified diff of each file")
	cmd.Flags().StringVar(&out, "out", "", "save the plan to `FILE`, for apply to carry out exactly")
	cmd.Flags().BoolVar(&detailed, "detailed-exitcode", false, "exit with 2 if anything is pending or in conflict")
	cmd.Flags().BoolVar(&request.Force, "force", false, "show what apply --force would do")
	return cmd
}

func (a *app) showPlan(w *workspace.Workspace, o *workspace.Outcome, diff bool) error {
	if a.isJSON() {
		return a.print.JSON(a.print.Result(o))
	}
	if a.print.Quiet && o.InStep() && !o.HasWork() {
		return nil
	}
	a.print.Advise(o)
	a.print.Changes(o, false)
	if diff {
		edits, err := w.Edits(o.Writes)
		if err == nil {
			err = a.print.Diff(edits)
		}
		if err != nil {
			return err
		}
	}
	a.print.PlanTotal(o)
	a.print.Steps(o)
	return nil
}
