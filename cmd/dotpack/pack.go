package main

import (
	"cmp"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/command/pack"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

func newPackCommand(a *app) *cobra.Command {
	var options pack.Options
	cmd := &cobra.Command{
		Use:   "pack [DIR] --as FORMAT",
		Short: "Write an overlay as a plugin, for people without dotpack",
		Long: `Write the overlay in DIR, by default this folder, in a form that a host installs by its own command, and
report what that form cannot hold. It needs no declaration. The same overlay gives the same bytes.

Packing again removes the files that are no longer needed, and changes none that pack did not write.`,
		Example: `  dotpack pack kit --as agent-plugin --out dist
  dotpack pack kit --as agent-plugin --out dist --check   # for CI`,
		Args: takes(cobra.MaximumNArgs(1)),
		RunE: func(_ *cobra.Command, args []string) error { return a.pack(cmp.Or(args...), options) },
	}
	flags := cmd.Flags()
	flags.StringVar(&options.As, "as", "", "the `FORMAT`: a plugin or an extension; without it, pack lists them")
	flags.StringVar(&options.Out, "out", "dist", "the `FOLDER` to write")
	flags.StringArrayVar(&options.With, "with", nil, "give one of the overlay's inputs, as `KEY=VALUE`")
	flags.StringArrayVar(&options.Accept, "accept", nil, "pack the files that match `GLOB` despite hidden text or secrets")
	flags.BoolVar(&options.Check, "check", false, "change nothing, and exit with 2 if the folder is out of date")
	flags.BoolVar(&options.DryRun, "dry-run", false, "show what would be written, and change nothing")
	// These fail only for a flag that does not exist.
	_ = cmd.MarkFlagDirname("out")
	_ = cmd.RegisterFlagCompletionFunc("as", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return pack.Formats(adapters.Default()), cobra.ShellCompDirectiveNoFileComp
	})
	return cmd
}

func (a *app) pack(dir string, options pack.Options) error {
	from, err := filepath.Abs(a.dir)
	if err == nil {
		options.From, _, err = disk.Resolve(disk.OS{}, from)
	}
	if err != nil {
		return err
	}
	where := a.options()
	if where.Scope, where.Dir = schema.ScopeProject, dir; !filepath.IsAbs(dir) {
		where.Dir = filepath.Join(a.dir, dir)
	}
	return a.within(workspace.Here, where, func(w *workspace.Workspace) error {
		a.print.Display = func(location string) string {
			if name, _ := (state.Root{Dir: options.From}).Rel(location); disk.Within(options.From, location) {
				return cmp.Or(name, ".")
			}
			return location
		}
		result, err := pack.Run(w, options)
		if err != nil {
			return err
		}
		if a.isJSON() {
			err = a.print.JSON(a.print.PackResult(result, options))
		} else {
			a.print.Pack(result, options)
		}
		return cmp.Or(err, notInStepUnless(!options.Check || len(result.Changes) == 0))
	})
}
