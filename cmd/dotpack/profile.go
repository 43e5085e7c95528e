package main

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/command/edit"
	"github.com/dotpack/dotpack/internal/command/projects"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/report"
	"github.com/dotpack/dotpack/internal/source/audit"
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
	e, dryRun := execution{verb: "Done"}, false
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		planIn := func(w *workspace.Workspace) (*pipeline.Outcome, error) { return plan(cmd, w, args) }
		return a.declared(func(w *workspace.Workspace) error {
			if !dryRun {
				return a.execute(cmd, e, projects.One(w), planIn)
			}
			o, err := planIn(w)
			if err != nil {
				return err
			}
			defer a.print.Notice("this was a dry run, so nothing was changed")
			if a.isJSON() {
				return a.print.JSON(a.print.Result(o))
			}
			a.print.Changes(o, false)
			return nil
		})
	}
	e.addYesFlag(cmd, "do not ask")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "show what would go, and change nothing")
	return cmd
}

// parseTags reads the values of -t, where a bare name has the empty one. Of two for one key, the later counts.
func parseTags(flags []string) (map[string]string, error) {
	tags := map[string]string{}
	for _, flag := range flags {
		name, given, _ := strings.Cut(flag, "=")
		if name == "" || !utf8.ValidString(flag) {
			return nil, diag.Problem{
				Message: fmt.Sprintf("-t takes KEY=VALUE or a bare name, and cannot be %q", audit.MaskText(flag)),
				Mend:    "name the tag, as in -t profile=work",
			}
		}
		tags[name] = given
	}
	return tags, nil
}

// tagFlags is the reverse of parseTags, with secrets masked.
func tagFlags(tags map[string]string) string {
	var words []string
	for _, word := range pipeline.TagWords(tags) {
		words = append(words, "-t", word)
	}
	return shell.Join(words...)
}

func (a *app) completeTag(cmd *cobra.Command, args []string, word string) ([]string, cobra.ShellCompDirective) {
	offered, directive := a.complete(func(w *workspace.Workspace) (words []string, _ error) {
		declarations, err := w.Load()
		if err != nil {
			return nil, err
		}
		for _, name := range w.SettableTags(declarations) {
			words = append(words, name+"=")
		}
		return words, nil
	})(cmd, args, word)
	return offered, directive | cobra.ShellCompDirectiveNoSpace
}
