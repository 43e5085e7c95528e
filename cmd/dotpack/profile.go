package main

import (
	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/internal/command/edit"
	"github.com/dotpack/dotpack/internal/command/projects"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/report"
)

func newProfileCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "profile",
		Short: "Show the tags in force, and the pins that are kept for other profiles",
		Long: `A profile is the values of the tags in the user scope or in dotpack.local.cue. -t sets one,
and an apply remembers it for this machine.`,
		Example: `  dotpack apply --scope user -t profile=work
  dotpack profile --scope user`,
		Args: takes(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.declared(func(w *workspace.Workspace) error {
				var profile *edit.Profile
				err := w.Look(cmd.Context(), func() (err error) {
					profile, err = edit.ReadProfile(cmd.Context(), w)
					return err
				})
				if err != nil {
					return err
				}
				if a.isJSON() {
					return a.print.JSON(report.ProfileResult{Version: report.Version, Profile: profile})
				}
				a.print.Profile(profile)
				return nil
			})
		},
	}
	cmd.AddCommand(newProfileClearCommand(a), newProfileUnpinCommand(a))
	return cmd
}

func newProfileClearCommand(a *app) *cobra.Command {
	return a.editsRecords(&cobra.Command{
		Use:     "clear [KEY...]",
		Short:   "Forget the remembered value of some tags, or of all",
		Long:    "Forget what -t gave. No host's file changes until the next apply, which goes by the defaults.",
		Example: "  dotpack profile clear --scope user",
	}, func(_ *cobra.Command, w *workspace.Workspace, args []string) (*pipeline.Outcome, error) {
		return edit.ClearTags(w, args)
	})
}

func newProfileUnpinCommand(a *app) *cobra.Command {
	return a.editsRecords(&cobra.Command{
		Use:   "unpin NAME[@REF]...",
		Short: "Drop a pin that no profile needs any more",
		Long: `Drop an overlay's pins that this profile does not use. With @REF, drop only that one.
A profile that still declares it is pinned afresh at its next apply.`,
		Example: "  dotpack profile unpin --scope user kit@v1.0.0",
		Args:    takes(cobra.MinimumNArgs(1)),
	}, func(cmd *cobra.Command, w *workspace.Workspace, args []string) (*pipeline.Outcome, error) {
		return edit.Unpin(cmd.Context(), w, args)
	})
}

// editsRecords completes a command that changes only dotpack's own files, in a run that can be reverted.
func (a *app) editsRecords(
	cmd *cobra.Command, plan func(*cobra.Command, *workspace.Workspace, []string) (*pipeline.Outcome, error),
) *cobra.Command {
	e := execution{verb: "Done"}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		planIn := func(w *workspace.Workspace) (*pipeline.Outcome, error) { return plan(cmd, w, args) }
		return a.declared(func(w *workspace.Workspace) error { return a.execute(cmd, e, projects.One(w), planIn) })
	}
	e.addFlags(cmd)
	return cmd
}
