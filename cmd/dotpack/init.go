package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/command/edit"
	"github.com/dotpack/dotpack/internal/command/migrate"
	"github.com/dotpack/dotpack/internal/engine/workspace"
)

func newInitCommand(a *app) *cobra.Command {
	var hosts []string
	names := adapters.Default().Names()
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write a commented dotpack.cue",
		Long: "Write a dotpack.cue in this folder, for the hosts whose files are found here. Nothing else changes.\n\n" +
			"Hosts: " + strings.Join(names, ", ") + ".",
		Example: `  dotpack init
  dotpack init --hosts ` + workspace.HostNames(adapters.Default())[0] + `
  dotpack init --scope user`,
		Args: takes(cobra.NoArgs),
		RunE: func(*cobra.Command, []string) error {
			return a.within(workspace.Here, a.options(), func(w *workspace.Workspace) error {
				uses := migrate.Detect(w)
				hosts, err := edit.Init(w, hosts)
				if err != nil {
					return err
				}
				path := w.Display(w.Declaration)
				if a.isJSON() {
					return a.print.InitJSON(path, hosts, uses)
				}
				a.print.Init(path, hosts, uses, len(w.DetectHosts()) > 0)
				return nil
			})
		},
	}
	cmd.Flags().StringSliceVar(&hosts, "hosts", nil, "the hosts to declare, instead of those found")
	_ = cmd.RegisterFlagCompletionFunc("hosts", a.complete(hostNames))
	return cmd
}
