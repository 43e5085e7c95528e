package main

import (
	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/internal/workspace"
)

func newCheckCommand(a *app) *cobra.Command {
	var staged bool
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Say whether everything is in step",
		Long:  "Exit with 0 if apply would change nothing, and with 2 otherwise, giving each drift its cause and its mend.",
		Example: `  dotpack check
  dotpack check --staged     # judge the next commit
  dotpack check --offline    # hold git sources that are not cached to the ledger`,
		Args: takes(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.declared(func(w *workspace.Workspace) error {
				if staged {
					if err := w.UseIndex(); err != nil {
						return err
					}
				}
				o, err := w.Plan(cmd.Context(), workspace.Request{Check: true})
				if err == nil {
					err = a.showCheck(o)
				}
				if err == nil && !o.InStep() {
					return errNotInStep
				}
				return err
			})
		},
	}
	cmd.Flags().BoolVar(&staged, "staged", false, "judge git's index instead of the work tree")
	return cmd
}

func (a *app) showCheck(o *workspace.Outcome) error {
	if a.isJSON() {
		return a.print.JSON(a.print.Result(o))
	}
	if !a.print.Quiet || !o.InStep() {
		a.print.Advise(o)
		a.print.Changes(o, true)
		a.print.CheckTotal(o)
	}
	return nil
}
