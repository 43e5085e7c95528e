package main

import (
	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/command/inventory"
	"github.com/dotpack/dotpack/internal/report"
)

func newHostsCommand(a *app) *cobra.Command {
	registry := adapters.Default()
	return &cobra.Command{
		Use:   "hosts [NAME...]",
		Short: "Show which host holds which kind, and where",
		Long: `Show the support matrix by kind and scope, and whether each host was proven by running it or
is known from its documents only. With names or -v, show paths, home variables and trust steps.`,
		Example:           "  dotpack hosts\n  dotpack hosts " + registry.Hosts()[1].Name + "\n  dotpack hosts --format json",
		ValidArgsFunction: cobra.FixedCompletions(registry.Names(), cobra.ShellCompDirectiveNoFileComp),
		RunE: func(_ *cobra.Command, names []string) error {
			m, err := inventory.MatrixOf(registry, names)
			if err != nil {
				return err
			}
			if a.isJSON() {
				return a.print.JSON(struct {
					Version int `json:"version"`
					inventory.Matrix
				}{report.Version, m})
			}
			a.print.Matrix(m, len(names) > 0 || a.print.Verbose)
			return nil
		},
	}
}
