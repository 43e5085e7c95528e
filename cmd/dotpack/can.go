package main

import (
	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/internal/command/can"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/guard/permission"
)

func newCanCommand(a *app) *cobra.Command {
	var expect string
	decisions := []string{string(permission.Deny), string(permission.Ask), string(permission.Allow)}
	cmd := &cobra.Command{
		Use:   "can CALL",
		Short: "Say what each host would do with a tool call",
		Long: `For each declared host: whether it would deny the call, ask or allow it, by which rule, and what you
must still approve. The answer is "default" if no rule decides. Write the call as a rule without
wildcards, with paths from the project's folder.

It reads the hosts' files as they stand, yours at home too, and runs no hook.
With --expect, the exit code is 2 if any host differs.`,
		Example: `  dotpack can 'Bash(git push origin main)'
  dotpack can 'Read(secrets/a.txt)' --expect deny   # in CI
  dotpack can mcp__db__drop --format json`,
		Args:              takes(cobra.ExactArgs(1)),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := oneOf("--expect", expect, decisions); err != nil && cmd.Flags().Changed("expect") {
				return err
			}
			call, err := can.Parse(args[0])
			if err != nil {
				return err
			}
			return a.declared(func(w *workspace.Workspace) error {
				return a.runCan(w, call, permission.Decision(expect))
			})
		},
	}
	cmd.Flags().StringVar(&expect, "expect", "", "exit 2 unless every host's `DECISION` is this: deny, ask or allow")
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc("expect", cobra.FixedCompletions(decisions, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func (a *app) runCan(w *workspace.Workspace, call permission.Call, expected permission.Decision) error {
	result, err := can.Ask(w, call)
	if err != nil {
		return err
	}
	if a.isJSON() {
		err = a.print.CanJSON(result)
	} else {
		a.print.Can(result, expected)
	}
	if err == nil && expected != "" && result.Differing(expected) != nil {
		return errNotInStep
	}
	return err
}
