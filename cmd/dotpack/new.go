package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/internal/command/create"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/schema"
)

func newNewCommand(a *app) *cobra.Command {
	var overlay string
	var dryRun bool
	what := []string{string(schema.KindOverlay)}
	for _, info := range create.Kinds() {
		what = append(what, string(info.Kind))
	}
	cmd := &cobra.Command{
		Use:   "new KIND NAME",
		Short: "Start an overlay or a resource from a template",
		Long: "KIND is one of " + strings.Join(what, ", ") + `. No file is ever replaced.

An overlay goes into the folder NAME. A resource goes into the overlay around the working directory, else into
the only one that is declared or lies directly below it.`,
		Example: `  dotpack new overlay kit
  dotpack new skill release --overlay kit
  dotpack new hook guard --overlay kit --dry-run`,
		Args: takes(cobra.ExactArgs(2)),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := oneOf("the kind", args[0], what); err != nil {
				return err
			}
			return a.within(workspace.LocateOrStore, a.options(), func(w *workspace.Workspace) error {
				result, err := create.New(w, schema.NewID(schema.Kind(args[0]), args[1]), overlay)
				if err == nil && !dryRun {
					err = result.Write()
				}
				if err != nil {
					return err
				}
				if a.isJSON() {
					return a.print.JSON(a.print.CreatedResult(result, dryRun))
				}
				a.print.Created(result, w.Dir, dryRun)
				return nil
			})
		},
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return what, cobra.ShellCompDirectiveNoFileComp
		},
	}
	cmd.Flags().StringVar(&overlay, "overlay", "", "the `OVERLAY` that gets a resource: a declared name, or a folder")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "name the files, and write nothing")
	return cmd
}
