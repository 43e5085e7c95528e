package main

import (
	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/run/history"
)

func newHistoryCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "history",
		Short: "List the runs that changed this checkout",
		Long: "List this checkout's runs, newest first, each with the resources and the other files that it changed.\n" +
			"What a team installed over time is in `git log .dotpack`.",
		Example: `  dotpack history
  dotpack history -v    # name all that each run changed
  dotpack history --format json`,
		Args: takes(cobra.NoArgs),
		RunE: func(*cobra.Command, []string) error {
			return a.located(func(w *workspace.Workspace) error {
				if err := w.CheckHistory(); err != nil {
					return err
				}
				runs, err := history.List(w.Root)
				if err != nil {
					return err
				}
				if a.isJSON() {
					return a.print.HistoryJSON(runs)
				}
				a.print.History(runs)
				return nil
			})
		},
	}
}
