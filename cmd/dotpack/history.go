package main

import (
	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/report"
	"github.com/dotpack/dotpack/internal/run/history"
)

func newHistoryCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "history",
		Short:   "List the runs that changed this checkout",
		Long:    "List this checkout's runs, newest first. What a team installed over time is in `git log .dotpack`.",
		Example: "  dotpack history\n  dotpack history --format json",
		Args:    takes(cobra.NoArgs),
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
					return a.print.JSON(struct {
						Version int           `json:"version"`
						Runs    []history.Run `json:"runs"`
					}{report.Version, append([]history.Run{}, runs...)})
				}
				a.print.History(runs)
				return nil
			})
		},
	}
}
