package main

import (
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/internal/report"
)

// release is set by the linker in a release build.
var release string

// version is the release, else what the go command stamped: the module's version, or one made from the commit.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && release == "" {
		return info.Main.Version
	}
	return release
}

func newVersionCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version",
		Example: "  dotpack version --format json",
		Args:    takes(cobra.NoArgs),
		RunE: func(*cobra.Command, []string) error {
			if a.isJSON() {
				return a.print.JSON(struct {
					Version int    `json:"version"`
					Dotpack string `json:"dotpack"`
				}{report.Version, version()})
			}
			a.print.Line("dotpack %s", version())
			return nil
		},
	}
}
