package main

import (
	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/internal/command/capture"
	"github.com/dotpack/dotpack/internal/command/projects"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/workspace"
)

func newForgetCommand(a *app) *cobra.Command {
	e := execution{verb: "Forgotten"}
	cmd := &cobra.Command{
		Use:   "forget PATH|ID...",
		Short: "Stop managing a resource or a file, and leave it in place",
		Long: `Add a resource's id or a path to unmanaged in the declaration, and drop it from the ledger.
No host's file changes. To manage it again, take it out of that list.`,
		Example:           "  dotpack forget mcp-server/wiki\n  dotpack forget .agents/skills/review",
		Args:              takes(cobra.MinimumNArgs(1)),
		ValidArgsFunction: a.complete(capture.IDs),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.declared(func(w *workspace.Workspace) error {
				return a.execute(cmd, e, projects.One(w), func(w *workspace.Workspace) (*pipeline.Outcome, error) {
					return capture.Forget(cmd.Context(), w, args)
				})
			})
		},
	}
	e.addFlags(cmd)
	return cmd
}
