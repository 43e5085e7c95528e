package main

import (
	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/internal/command/inventory"
	"github.com/dotpack/dotpack/internal/command/projects"
)

func newListCommand(a *app) *cobra.Command {
	var unmanaged bool
	cover := coverage{entersRepositories: true}
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the resources by overlay and host, with their state",
		Long: `List what the declaration comes to. With --format json, this is the object that check --policy judges.

Outside a repository, --recursive also covers the repositories below this folder.`,
		Example: `  dotpack list
  dotpack list --unmanaged    # also what the hosts load and dotpack does not own
  dotpack list --format json
  dotpack -C ~/src list --recursive --format json`,
		Args: takes(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.projects(cover, func(all projects.Projects) error {
				listed := all.List(cmd.Context(), inventory.Extras{AlwaysOnBytes: a.isJSON(), Unmanaged: unmanaged})
				switch {
				case !a.isJSON():
					a.print.Inventories(all, listed)
				case all.IsRecursive():
					return a.print.JSON(a.print.InventoriesResult(all, listed))
				case listed[0] != nil:
					return a.print.JSON(listed[0])
				}
				return nil
			})
		},
	}
	cmd.Flags().BoolVar(&unmanaged, "unmanaged", false, "add what the hosts load and dotpack does not own")
	cover.addFlag(cmd)
	return cmd
}
