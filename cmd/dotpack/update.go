package main

import (
	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/internal/command/edit"
	"github.com/dotpack/dotpack/internal/command/projects"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/report"
)

func newUpdateCommands(a *app) []*cobra.Command {
	return []*cobra.Command{newUpdateCommand(a)}
}

func newUpdateCommand(a *app) *cobra.Command {
	var request resolve.Request
	e := execution{verb: "Updated", lead: (*report.Printer).Moves}
	cmd := &cobra.Command{
		Use:   "update [NAME...]",
		Short: "Move git overlays to the tip of their ref, and apply",
		Long: `Move the pins of the named git overlays, or of all, to the tip of their ref, and apply. It shows the old
and new commits, then the commands that hosts will newly run, then the other changes.`,
		Example:           "  dotpack update\n  dotpack update superpowers",
		ValidArgsFunction: a.complete(edit.GitOverlays),
		RunE: func(cmd *cobra.Command, names []string) error {
			return a.declared(func(w *workspace.Workspace) (err error) {
				if request.Update, err = edit.Updating(w, names); err != nil {
					return err
				}
				return a.execute(cmd, e, projects.One(w), func(w *workspace.Workspace) (*pipeline.Outcome, error) {
					return pipeline.Plan(cmd.Context(), w, request)
				})
			})
		},
	}
	addApplyFlags(cmd, &e, &request)
	return cmd
}
