package main

import (
	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/internal/command/projects"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/workspace"
)

func newDestroyCommand(a *app) *cobra.Command {
	var force bool
	e := execution{verb: "Destroyed"}
	cmd := &cobra.Command{
		Use:   "destroy",
		Short: "Remove all that dotpack installed, and the ledger",
		Long: `Remove all that the ledger claims, with the containers, files and folders that dotpack created.
What was adopted or imported stays, and so does anything edited by hand.

The declaration stays. So does .dotpack/local, which git ignores: it holds the history that
lets revert undo this, and can be deleted.`,
		Example: `  dotpack destroy
  dotpack destroy --force    # also remove what was edited by hand`,
		Args: takes(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.located(func(w *workspace.Workspace) error {
				return a.execute(cmd, e, projects.One(w), func(w *workspace.Workspace) (*pipeline.Outcome, error) {
					return pipeline.PlanDestroy(w, force)
				})
			})
		},
	}
	e.addFlags(cmd)
	cmd.Flags().BoolVar(&force, "force", false, "also remove what was edited by hand")
	return cmd
}
