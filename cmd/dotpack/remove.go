package main

import (
	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/internal/command/edit"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
)

func newRemoveCommand(a *app) *cobra.Command {
	m := amending{next: "removes its files"}
	cmd := &cobra.Command{
		Use:   "remove NAME|ID...",
		Short: "Take an overlay or a resource out of the declaration, and show the plan",
		Long: `Take an overlay, by its name, or a resource, by its id, out of dotpack.cue, keeping the file's comments
and layout, and show the plan. An overlay's resource leaves that overlay's include, or joins its exclude.
Files stay until you apply.`,
		Example: `  dotpack remove superpowers && dotpack apply
  dotpack remove mcp-server/wiki hook/guard --apply
  dotpack remove skill/brainstorming --dry-run`,
		Args:              takes(cobra.MinimumNArgs(1)),
		ValidArgsFunction: a.complete(edit.Removable),
		RunE: func(cmd *cobra.Command, names []string) error {
			return a.declared(func(w *workspace.Workspace) error {
				if len(names) > 1 {
					m.next = "removes their files"
				}
				return a.amend(cmd, m, w, func(w *workspace.Workspace, request resolve.Request) (*edit.Amendment, error) {
					return edit.Remove(cmd.Context(), w, request, names)
				})
			})
		},
	}
	m.addFlags(cmd)
	return cmd
}
