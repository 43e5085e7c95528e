package main

import (
	"github.com/spf13/cobra"

	versions "github.com/dotpack/dotpack/internal/base/version"
	"github.com/dotpack/dotpack/internal/report"
)

// release is set by the linker in a release build.
var release string

func init() { versions.Stamp(release) }

func version() string { return versions.Current() }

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
			a.print.Verbatim("dotpack " + version())
			return nil
		},
	}
}
