package main

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/internal/command/edit"
	"github.com/dotpack/dotpack/internal/command/projects"
)

func newOutdatedCommand(a *app) *cobra.Command {
	var exitCode bool
	cover := coverage{entersRepositories: true}
	cmd := &cobra.Command{
		Use:   "outdated [NAME...]",
		Short: "Compare the pins of git overlays with their sources",
		Long: `Show, for the named git overlays or for all, what is pinned, the newest commit that the ref allows, and the
newest version beyond the ref. It only lists each source's tags and branches, and changes nothing.

  current   nothing is newer
  behind    dotpack update would move the pin
  held      a newer version lies beyond the ref
  unpinned  it is yet to be applied

Outside a repository, --recursive also covers the repositories below this folder.`,
		Example: `  dotpack outdated
  dotpack outdated --exit-code    # for CI
  dotpack -C ~/src outdated --recursive superpowers`,
		ValidArgsFunction: a.complete(edit.GitOverlays),
		RunE: func(cmd *cobra.Command, names []string) error {
			return a.projects(cover, func(all projects.Projects) error {
				pins, err := all.Outdated(cmd.Context(), names)
				switch {
				case err != nil:
					return err
				case !a.isJSON():
					a.print.Outdated(all, pins)
				case all.IsRecursive() || len(pins) > 0 || !all[0].HasFailed():
					err = a.print.JSON(a.print.OutdatedResult(all, pins))
				}
				return cmp.Or(err, notInStepUnless(!exitCode || !slices.ContainsFunc(pins, projects.Pin.IsOutdated)))
			})
		},
	}
	cmd.Flags().BoolVar(&exitCode, "exit-code", false, "exit with 2 if any overlay is behind or held")
	cover.addFlag(cmd)
	return cmd
}
