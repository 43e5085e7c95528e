package main

import (
	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/internal/command/edit"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/schema"
)

func newAddCommand(a *app) *cobra.Command {
	overlay := schema.Overlay{Setup: true, Enabled: true}
	cmd := &cobra.Command{
		Use:   "add SOURCE",
		Short: "Declare an overlay, and show the plan",
		Long: `Add an overlay to dotpack.cue, keeping its comments and layout, and show the plan. Nothing is installed
until you apply. SOURCE is a folder, github:owner/repo or a git URL. An overlay that brings hooks gets
bridge: "auto", unless the declaration has a mode.`,
		Example: `  dotpack add github:obra/superpowers
  dotpack add https://git.example.test/team/agents.git --ref v2 --dir overlays/web
  dotpack add ./packs/base --name base`,
		Args: takes(cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.declared(func(w *workspace.Workspace) error {
				overlay.Source = args[0]
				o, err := edit.AddOverlay(cmd.Context(), w, &overlay)
				if err != nil {
					return err
				}
				file := w.Display(w.Declaration)
				a.print.Notice("added overlay " + overlay.Name + " to " + file + "; `dotpack apply` installs it")
				if overlay.Bridge != "" {
					a.print.Notice(`it has bridge: "auto", so that its hooks hold on every host`)
				}
				return a.showPlan(w, o, false)
			})
		},
	}
	cmd.Flags().StringVar(&overlay.Name, "name", "", "the overlay's `NAME`; by default the last part of its source")
	cmd.Flags().StringVar(&overlay.Ref, "ref", "", "the branch, tag or commit (`REF`) of a git source")
	cmd.Flags().StringVar(&overlay.Dir, "dir", "", "the overlay's folder (`DIR`) inside the source")
	return cmd
}
