package main

import (
	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/internal/command/edit"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/schema"
)

func newHookCommand(a *app) *cobra.Command {
	return parent(&cobra.Command{
		Use:   "hook",
		Short: "Declare a hook",
		Long:  "Declare a hook. `dotpack list` shows the hooks, and `dotpack remove` takes one out by its id.",
		Example: `  dotpack hook add guard --event PreToolUse --matcher Bash -- ./guard.sh
  dotpack remove hook/guard`,
	}, newHookAddCommand(a))
}

func newHookAddCommand(a *app) *cobra.Command {
	var hook edit.NewHook
	m := amending{next: "installs it"}
	modes := []string{string(schema.BridgeAuto), string(schema.BridgeRequired), string(schema.BridgeOff)}
	cmd := &cobra.Command{
		Use:   "add NAME --event EVENT [flags] [-- COMMAND [ARG...]]",
		Short: "Declare a hook, and show the plan",
		Long: `Add a hook to dotpack.cue, keeping its comments and layout, and show the plan. Each word after -- stays one
word, and a file of the project is found from any folder. The hook gets bridge: "auto", unless the declaration
has a mode. A literal secret is refused: write a reference such as '${TOKEN}', in single quotes.`,
		Example: `  dotpack hook add guard --event PreToolUse --matcher Bash -- ./guard.sh
  dotpack hook add push --event PreToolUse --if 'Bash(git push *)' --timeout 60 -- make check
  dotpack hook add lint --event Stop --command 'make lint >&2 || exit 2' --apply`,
		Args: nameThenWords(false),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := oneOf("--bridge", hook.Bridge, modes); err != nil && hook.Bridge != "" {
				return err
			}
			hook.Name, hook.Words = args[0], args[1:]
			return a.located(func(w *workspace.Workspace) error {
				return a.amend(cmd, m, w, func(w *workspace.Workspace, request resolve.Request) (*edit.Amendment, error) {
					return edit.AddHook(cmd.Context(), w, request, hook)
				})
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&hook.Event, "event", "", "the `EVENT`, such as PreToolUse")
	flags.StringVar(&hook.Matcher, "matcher", "", "the `TOOLS` that it applies to, such as 'Edit|Write'; by default all")
	flags.StringVar(&hook.If, "if", "", "a permission `RULE` that the call must match too")
	flags.StringVar(&hook.Command, "command", "", "a `LINE` for the shell, taken as it is, in place of the words after --")
	flags.Float64Var(&hook.Timeout, "timeout", 0, "how many `SECONDS` it may take; by default the host decides")
	flags.StringVar(&hook.Bridge, "bridge", "", "its bridge `MODE`: auto, required or off")
	flags.StringSliceVar(&hook.Hosts, "hosts", nil, "the only hosts that get it")
	m.addFlags(cmd)
	for flag, words := range map[string][]string{"event": schema.Events(), "bridge": modes} {
		_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
	}
	_ = cmd.RegisterFlagCompletionFunc("hosts", a.complete(hostNames))
	return cmd
}
