package main

import (
	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/report"
)

func newUpdateCommand(a *app) *cobra.Command {
	var request workspace.Request
	e := execution{verb: "Updated", lead: (*report.Printer).Moves}
	cmd := &cobra.Command{
		Use:   "update [NAME...]",
		Short: "Move git overlays to the tip of their ref, and apply",
		Long: `Move the pins of the named git overlays, or of all, to the tip of their ref, and apply. It shows the old
and new commits, then the commands that hosts will newly run, then the other changes.`,
		Example:           "  dotpack update\n  dotpack update superpowers",
		ValidArgsFunction: a.complete((*workspace.Workspace).GitOverlays),
		RunE: func(cmd *cobra.Command, names []string) error {
			return a.declared(func(w *workspace.Workspace) (err error) {
				if request.Update, err = w.Updating(names); err != nil {
					return err
				}
				e.plan = func() (*workspace.Outcome, error) { return w.Plan(cmd.Context(), request) }
				return a.execute(cmd, w, e)
			})
		},
	}
	addApplyFlags(cmd, &e, &request)
	return cmd
}
