package main

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/internal/command/diff"
	"github.com/dotpack/dotpack/internal/command/projects"
	"github.com/dotpack/dotpack/internal/engine/workspace"
)

func newDiffCommand(a *app) *cobra.Command {
	var exitCode bool
	cover := coverage{entersRepositories: true}
	cmd := &cobra.Command{
		Use:   "diff [REF]",
		Short: "Say what agents gain and lose between a commit and the work tree",
		Long: `Compare a commit, by default HEAD, with the work tree: what widens an agent's rights, what will newly run,
pins with their commits, permissions, settings, resources and the standing cost. Each side is taken as apply
would leave it, without dotpack.local.cue. With three dots, as in main..., the commit is where this branch left REF.

For a pull request, --format also takes markdown.`,
		Example: `  dotpack diff
  dotpack diff main...
  dotpack diff origin/main --recursive --format markdown
  dotpack diff v1.4.0 --exit-code`,
		Annotations: map[string]string{formatsAnnotation: formatMarkdown},
		Args:        takes(cobra.MaximumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			ref := append(args, "HEAD")[0]
			var diffs []*diff.Diff
			compare := func(all projects.Projects) (err error) {
				diffs, err = diff.Compare(cmd.Context(), all, ref)
				return err
			}
			var err error
			if cover.recursive {
				err = a.projects(cover, compare)
			} else { // the declaration may be only in the commit
				err = a.located(func(w *workspace.Workspace) error { return compare(projects.One(w)) })
			}
			if diffs != nil {
				err = cmp.Or(diff.Err(diffs), err)
			}
			differs := slices.ContainsFunc(diffs, (*diff.Diff).Differs)
			return cmp.Or(a.showDiffs(diffs, ref, err), err, notInStepUnless(!exitCode || !differs))
		},
	}
	cmd.Flags().BoolVar(&exitCode, "exit-code", false, "exit with 2 if there is a difference")
	cover.addFlag(cmd)
	return cmd
}

// showDiffs prints the differences, and for CI the failure too.
func (a *app) showDiffs(diffs []*diff.Diff, ref string, failure error) error {
	switch {
	case a.format == formatMarkdown:
		a.print.DifferencesMarkdown(diffs, failure)
	case !a.isJSON():
		a.print.Differences(diffs, ref)
	case failure == nil || len(diffs) > 0 && diffs[0].Project.Dir != "":
		return a.print.JSON(a.print.DiffResult(diffs, failure))
	}
	return nil
}
