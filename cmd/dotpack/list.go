package main

import (
	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/internal/command/inventory"
	"github.com/dotpack/dotpack/internal/engine/workspace"
)

func newListCommand(a *app) *cobra.Command {
	var unmanaged bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the resources by overlay and host, with their state",
		Long:  "List what the declaration comes to. With --format json, this is the object that check --policy judges.",
		Example: `  dotpack list
  dotpack list --unmanaged    # also what the hosts load and dotpack does not own
  dotpack list --format json`,
		Args: takes(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.declared(func(w *workspace.Workspace) error {
				index, err := inventory.Load(cmd.Context(), w)
				if err != nil {
					return err
				}
				all := index.Inventory(inventory.Extras{AlwaysOnBytes: a.isJSON(), Unmanaged: unmanaged})
				if a.isJSON() {
					return a.print.JSON(all)
				}
				a.print.Inventory(all)
				return nil
			})
		},
	}
	cmd.Flags().BoolVar(&unmanaged, "unmanaged", false, "add what the hosts load and dotpack does not own")
	return cmd
}
