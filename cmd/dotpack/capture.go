package main

import (
	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/internal/command/capture"
	"github.com/dotpack/dotpack/internal/command/projects"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/workspace"
)

func newCaptureCommand(a *app) *cobra.Command {
	e := execution{verb: "Captured"}
	cmd := &cobra.Command{
		Use:   "capture [PATH|ID...]",
		Short: "Move a hand edit of a host's copy back into its source",
		Long: `Move hand edits back into their local sources, so that the next apply carries them to the other hosts.
Without an argument it takes every hand edit. An edit that cannot be moved whole is a conflict,
and changes nothing of its resource.`,
		Example: `  dotpack capture && dotpack apply
  dotpack capture .agents/skills/review/SKILL.md
  dotpack capture mcp-server/wiki`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.declared(func(w *workspace.Workspace) error {
				return a.execute(cmd, e, projects.One(w), func(w *workspace.Workspace) (*pipeline.Outcome, error) {
					return capture.Plan(cmd.Context(), w, args)
				})
			})
		},
	}
	e.addFlags(cmd)
	return cmd
}
