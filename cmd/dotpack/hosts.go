package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/command/inventory"
	"github.com/dotpack/dotpack/internal/engine/workspace"
)

const formatCUE = "cue"

func newHostsCommand(a *app) *cobra.Command {
	example := adapters.Default().Hosts()[1].Name
	return &cobra.Command{
		Use:   "hosts [NAME...]",
		Short: "Show which host holds which kind, and where",
		Long: `Show the support matrix by kind and scope, and whether each host was proven by running it or
is known from its documents only. With names or -v, show paths, home variables and trust steps.

The hosts that .agents/hosts defines are listed too. --format cue prints one host's definition,
to save there as the start of your own.`,
		Example: "  dotpack hosts\n  dotpack hosts " + example + "\n  dotpack hosts --format json\n" +
			"  dotpack hosts " + example + " --format cue",
		Annotations:       map[string]string{formatsAnnotation: formatCUE},
		ValidArgsFunction: a.complete(hostNames),
		RunE: func(_ *cobra.Command, names []string) error {
			return a.within(workspace.LocateOrBuiltIn, a.options(), func(w *workspace.Workspace) error {
				if a.format == formatCUE {
					return a.showDefinition(w, names)
				}
				return a.showMatrix(w, names)
			})
		},
	}
}

func hostNames(w *workspace.Workspace) ([]string, error) { return w.Registry.Names(), nil }

// withHosts runs work with the hosts that are known here. It needs no project.
func (a *app) withHosts(work func(*adapters.Registry) error) error {
	return a.within(workspace.LocateOrBuiltIn, a.options(), func(w *workspace.Workspace) error {
		return errors.Join(work(w.Registry), w.HostsErr())
	})
}

func (a *app) showMatrix(w *workspace.Workspace, names []string) error {
	m, err := inventory.MatrixIn(w, names)
	if err != nil {
		return err
	}
	if a.isJSON() {
		return a.print.MatrixJSON(m)
	}
	a.print.Matrix(m, len(names) > 0 || a.print.Verbose)
	return nil
}

func (a *app) showDefinition(w *workspace.Workspace, names []string) error {
	if len(names) != 1 {
		return diag.Problem{Message: "--format cue prints one host", Mend: "name one of those that `dotpack hosts` lists"}
	}
	definition, err := inventory.Definition(w, names[0])
	if err == nil {
		_, err = a.stdout.Write(definition)
	}
	return err
}
