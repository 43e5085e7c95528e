package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/internal/command/projects"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/workspace"
)

func newRevertCommand(a *app) *cobra.Command {
	e := execution{verb: "Reverted"}
	cmd := &cobra.Command{
		Use:   "revert [ID]",
		Short: "Undo the last run, or every run back through ID",
		Long: `Undo an apply, a forced apply or a destroy, keeping what others have edited since. A revert is a run
itself, so it can be reverted. What a setup script did is not undone.`,
		Example: "  dotpack revert\n  dotpack history && dotpack revert 3",
		Args:    takes(cobra.MaximumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.located(func(w *workspace.Workspace) error {
				return a.execute(cmd, e, projects.One(w), func(w *workspace.Workspace) (*pipeline.Outcome, error) {
					return pipeline.PlanRevert(w, strings.Join(args, ""))
				})
			})
		},
	}
	e.addFlags(cmd)
	return cmd
}
