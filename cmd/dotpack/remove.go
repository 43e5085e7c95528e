package main

import (
	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/internal/command/edit"
	"github.com/dotpack/dotpack/internal/engine/workspace"
)

func newRemoveCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "remove NAME",
		Short: "Take an overlay out of the declaration, and show the plan",
		Long: `Take an overlay out of dotpack.cue, keeping its comments and layout, and show the plan.
Its files stay until you apply.`,
		Example:           "  dotpack remove superpowers && dotpack apply",
		Args:              takes(cobra.ExactArgs(1)),
		ValidArgsFunction: a.complete(edit.OverlayNames),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.declared(func(w *workspace.Workspace) error {
				file, o, err := edit.RemoveOverlay(cmd.Context(), w, args[0])
				if file != "" {
					a.print.Notice("removed overlay " + args[0] + " from " + w.Display(file) + "; `dotpack apply` removes its files")
				}
				if err != nil {
					return err
				}
				return a.showPlan(w, o, false)
			})
		},
	}
}
