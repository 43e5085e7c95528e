package main

import (
	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/internal/command/inventory"
	"github.com/dotpack/dotpack/internal/engine/workspace"
)

func newWhyCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "why PATH|ID",
		Short: "Explain why a file or a resource is there, or is not",
		Long: `Show the line that declares a thing, its overlay, pin, source and licence, the commit that brought it,
where it is installed, what it shadows and what was lost in translation.
A path may be a folder, a shared file or a source.`,
		Example: `  dotpack why skill/brainstorming
  dotpack why AGENTS.md
  dotpack why overlay/main`,
		Args: takes(cobra.ExactArgs(1)),
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
			a.offline = true
			words := func(w *workspace.Workspace) ([]string, error) { return inventory.Words(cmd.Context(), w) }
			ids, _ := a.complete(words)(cmd, args, typed)
			return ids, cobra.ShellCompDirectiveDefault
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.declared(func(w *workspace.Workspace) error {
				index, err := inventory.Load(cmd.Context(), w)
				if err != nil {
					return err
				}
				found, err := index.Why(args[0])
				if err != nil {
					return err
				}
				if a.isJSON() {
					return a.print.WhyJSON(found)
				}
				a.print.Why(found)
				return nil
			})
		},
	}
}
