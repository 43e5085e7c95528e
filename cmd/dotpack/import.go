package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/internal/command/importer"
	"github.com/dotpack/dotpack/internal/command/migrate"
	"github.com/dotpack/dotpack/internal/engine/workspace"
)

func newImportCommand(a *app) *cobra.Command {
	var options importer.Options
	cmd := &cobra.Command{
		Use:   "import",
		Short: "Turn what hosts already have into sources and a declaration",
		Long: "Declare the skills, agents, rules, commands, MCP servers and hooks that hosts already have. No host's file\n" +
			"changes, and `dotpack check` passes afterwards. Import again at any time to add more.\n\n" +
			"With --in-place, you go on editing the hosts' own folders, and apply carries that to the other hosts.\n" +
			"Without it, everything is copied into an overlay, which is where you edit from then on.\n\n" +
			"--memory declares hand-written memory files where they lie, for the hosts that would not read them.\n" +
			"Without --in-place, it copies nothing else.\n\n" +
			"--permissions also takes the hosts' permission rules into dotpack.cue. A declared rule is for every host, so\n" +
			"the next apply gives it to those that lack it.\n\n" +
			"--from reads one host, or converts the sources of " + strings.Join(migrate.Tools(), ", ") + ".\n" +
			"--from apm prints the commands that match apm's lock, and changes nothing.",
		Example: `  dotpack import --in-place --dry-run
  dotpack import --in-place
  dotpack import --memory
  dotpack import
  dotpack import --from ` + migrate.Tools()[0] + `
  dotpack import --permissions
  dotpack import --scope user`,
		Args: takes(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.located(func(w *workspace.Workspace) error {
				result, err := importer.Run(cmd.Context(), w, options)
				if err != nil {
					return err
				}
				if a.isJSON() {
					return a.print.JSON(a.print.ImportResult(result, options.DryRun))
				}
				a.print.Import(result, options.DryRun)
				return nil
			})
		},
	}
	cmd.Flags().StringVar(&options.From, "from", "", "the one host or tool to import from, by `name`")
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "show what would be imported, and change nothing")
	cmd.Flags().BoolVar(&options.Permissions, "permissions", false, "also take the hosts' permission rules")
	cmd.Flags().BoolVar(&options.InPlace, "in-place", false, "copy nothing: the hosts' own folders stay the sources")
	cmd.Flags().BoolVar(&options.Memory, "memory", false, "give hand-written memory files to the hosts that miss them")
	cmd.Flags().BoolVar(&options.Clean, "clean", false, "with --from TOOL, remove what that tool generated")
	_ = cmd.RegisterFlagCompletionFunc("from", a.complete(func(w *workspace.Workspace) ([]string, error) {
		return importer.Names(w.Registry), nil
	}))
	return cmd
}
