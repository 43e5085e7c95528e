package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/command/githooks"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/report"
)

const fixUsage = "before a commit, apply and stage instead of checking"

func newGitHooksCommand(a *app) *cobra.Command {
	return parent(&cobra.Command{
		Use:     "git-hooks",
		Short:   "Check before a commit, and reconcile after a pull or a checkout",
		Example: "  dotpack git-hooks install\n  dotpack git-hooks uninstall",
	}, newHooksInstallCommand(a), newHooksUninstallCommand(a), newHooksRunCommand(a))
}

func newHooksInstallCommand(a *app) *cobra.Command {
	var options githooks.Options
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Add dotpack to this repository's git hooks",
		Long: `Add a check to pre-commit, and a reconcile of ignored files to post-checkout, post-merge, post-rewrite
and post-commit. Hooks that are there keep running. Where husky, lefthook or pre-commit owns the hooks,
print the lines to add instead.

With --scope user, or inside your store, add a reconcile of the user scope to the repository that holds
the store. No commit there is checked.`,
		Example: "  dotpack git-hooks install\n  dotpack git-hooks install --fix\n  dotpack git-hooks install --scope user",
		Args:    takes(cobra.NoArgs),
		RunE:    func(*cobra.Command, []string) error { return a.editHooks("Installed", githooks.Install, options) },
	}
	cmd.Flags().BoolVar(&options.Fix, "fix", false, fixUsage)
	cmd.Flags().BoolVar(&options.Force, "force", false, "also write to a folder of hooks outside the repository")
	return cmd
}

func newHooksUninstallCommand(a *app) *cobra.Command {
	var options githooks.Options
	cmd := &cobra.Command{
		Use:     "uninstall",
		Short:   "Take dotpack out of the git hooks, and restore those that were there",
		Example: "  dotpack git-hooks uninstall",
		Args:    takes(cobra.NoArgs),
		RunE:    func(*cobra.Command, []string) error { return a.editHooks("Uninstalled", githooks.Uninstall, options) },
	}
	cmd.Flags().BoolVar(&options.Force, "force", false, "also change a folder of hooks outside the repository")
	return cmd
}

func (a *app) editHooks(verb string, planner githooks.Planner, options githooks.Options) error {
	return a.within(workspace.LocateOrStore, a.options(), func(w *workspace.Workspace) error {
		o, advice, err := githooks.Edit(w, planner, options)
		if err == nil && a.isJSON() {
			err = a.print.JSON(report.GitHooksEdit{Result: a.print.Result(o), Advice: advice})
		} else if err == nil {
			a.print.GitHooksEdit(verb, o, advice)
		}
		if err == nil && len(o.Conflicts) > 0 {
			return errNotInStep
		}
		return err
	})
}

func newHooksRunCommand(a *app) *cobra.Command {
	var fix bool
	cmd := &cobra.Command{
		Use:   "run HOOK [-- ARGS]",
		Short: "Do a hook's work; the installed hooks call this",
		Long: `Serve every dotpack.cue of the repository, and print nothing if there is nothing to do.

pre-commit is check --staged, offline. The other hooks write only this checkout's ignored files, say what
is left, and always exit with 0. With --scope user they apply the user scope instead, if this work tree
holds your store. No hook forces, runs a setup script or uses the network.`,
		Example:   "  dotpack git-hooks run pre-commit --fix\n  dotpack git-hooks run post-rewrite -- rebase",
		Args:      takes(cobra.MinimumNArgs(1)),
		ValidArgs: githooks.Names(),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := oneOf("HOOK", args[0], githooks.Names()); err != nil {
				return err
			}
			call := githooks.Call{Hook: args[0], Args: args[1:], Fix: fix}
			results, err := githooks.Run(cmd.Context(), a.options(), call)
			return a.showHookRun(call.IsBeforeCommit(), results, err)
		},
	}
	cmd.Flags().BoolVar(&fix, "fix", false, fixUsage)
	return cmd
}

func (a *app) showHookRun(beforeCommit bool, results []githooks.Result, err error) error {
	if a.isJSON() {
		err = errors.Join(err, a.print.JSON(a.print.GitHookResult(results)))
	} else {
		for _, result := range results {
			a.print.GitHook(result, beforeCommit)
		}
	}
	switch {
	case !beforeCommit:
		a.print.Warn(diag.All(err)...)
		return nil
	case err != nil:
		return err
	}
	if inStep, err := githooks.Verdict(results); inStep || err != nil {
		return err
	}
	return errNotInStep
}
