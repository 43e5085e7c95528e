package main

import (
	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/report"
	"github.com/dotpack/dotpack/schema"
)

func newAgentCommand(a *app) *cobra.Command {
	return parent(&cobra.Command{
		Use:   "agent",
		Short: "Find agents by name",
		Long: `Find an agent's spec in the project's registry, your own, and the extra ones. Here --scope picks
only the registry. None of these commands needs a dotpack.cue.`,
		Example: "  dotpack agent list -v\n  dotpack agent show reviewer",
	}, newAgentListCommand(a), newAgentResolveCommand(a), newAgentShowCommand(a))
}

// withAgents runs work with the nearest project's declaration, which may be nil, whichever registry --scope picks.
func (a *app) withAgents(work func(*workspace.Workspace, *schema.Config) error) error {
	options := a.options()
	options.Scope = schema.ScopeProject
	return a.within(workspace.LocateOrStore, options, func(w *workspace.Workspace) error {
		config, err := w.Innermost()
		if err != nil {
			return err
		}
		return work(w, config)
	})
}

func (a *app) completeAgents(_ *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
	var names []string
	if len(args) == 0 {
		// A shell has no way to show an error.
		_ = a.withAgents(func(w *workspace.Workspace, config *schema.Config) error {
			names = resolve.AgentResolver(w, config).Names(prefix, a.options().Scope)
			return nil
		})
	}
	return report.Completions(names), cobra.ShellCompDirectiveNoFileComp
}

func newAgentListCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "List the agents' names; -v adds each one's registry and what it shadows",
		Example: "  dotpack agent list\n  dotpack agent list -v --scope user",
		Args:    takes(cobra.NoArgs),
		RunE: func(*cobra.Command, []string) error {
			return a.withAgents(func(w *workspace.Workspace, config *schema.Config) error {
				agents, err := resolve.AgentResolver(w, config).List(a.options().Scope)
				if err != nil {
					return err
				}
				if a.isJSON() {
					return a.print.AgentsJSON(agents)
				}
				a.print.Agents(agents)
				return nil
			})
		},
	}
}

func newAgentResolveCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:               "resolve NAME|PATH",
		Short:             "Print the path of an agent's spec",
		Example:           "  dotpack agent resolve reviewer\n  dotpack agent resolve rev --scope user",
		Args:              takes(cobra.ExactArgs(1)),
		ValidArgsFunction: a.completeAgents,
		RunE: func(_ *cobra.Command, args []string) error {
			return a.withAgents(func(w *workspace.Workspace, config *schema.Config) error {
				found, err := resolve.AgentResolver(w, config).Resolve(args[0], a.options().Scope)
				if err != nil {
					return err
				}
				a.print.Notice(found.Notice)
				if a.isJSON() {
					return a.print.ResolvedAgentJSON(found)
				}
				a.print.Verbatim(found.Path)
				return nil
			})
		},
	}
}

func newAgentShowCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:               "show NAME|PATH",
		Short:             "Print an agent's composed prompt, and where each part came from",
		Example:           "  dotpack agent show reviewer\n  dotpack agent show ./specs/scout.yaml --format json",
		Args:              takes(cobra.ExactArgs(1)),
		ValidArgsFunction: a.completeAgents,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withAgents(func(w *workspace.Workspace, config *schema.Config) error {
				shown, err := resolve.ShowAgent(cmd.Context(), w, config, args[0], a.options().Scope)
				if err != nil {
					return err
				}
				a.print.Notice(shown.Notice)
				a.print.Warn(shown.Warnings...)
				if a.isJSON() {
					return a.print.AgentJSON(shown)
				}
				a.print.Agent(shown)
				return nil
			})
		},
	}
}
