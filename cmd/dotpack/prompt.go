package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/source/agent"
)

func newPromptCommand(a *app) *cobra.Command {
	var mode, lane, options string
	var live bool
	cmd := &cobra.Command{
		Use:   "prompt --mode MODE",
		Short: "Print the guidance for a mode and lane",
		Long: `Print the prompt fragment for a mode and an optional lane. With --options, print that JSON object with
the fragment appended to context_profile.prompt_fragments. Without a dotpack.cue it uses the starter rows.`,
		Example: `  dotpack prompt --mode plan
  dotpack prompt --mode agent --lane explicit_patch --format json
  echo '{}' | dotpack prompt --mode plan --options -`,
		Args: takes(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if live {
				a.answerTurn(cmd.Context())
				return nil
			}
			if mode == "" {
				return diag.Problem{Message: "--mode is required", Mend: "try `dotpack prompt --mode plan`"}
			}
			return a.located(func(w *workspace.Workspace) error {
				policy, warnings, err := resolve.PromptPolicy(cmd.Context(), w)
				if err != nil {
					return err
				}
				a.print.Meter.Clear() // what follows may wait on stdin
				a.print.Warn(warnings...)
				return a.showFragment(w, policy.Fragment(mode, lane), options)
			})
		},
	}
	cmd.Flags().StringVar(&mode, "mode", "", "the `MODE`, such as agent or plan")
	cmd.Flags().StringVar(&lane, "lane", "", "the `LANE` within that mode")
	cmd.Flags().StringVar(&options, "options", "", "append the fragment to the JSON object in `FILE`; - is stdin")
	cmd.Flags().BoolVar(&live, "live", false, "answer a host's per-turn hook, whose event is on stdin")
	cmd.MarkFlagsMutuallyExclusive("live", "mode")
	return cmd
}

// answerTurn drops every error, since a host would show it or refuse the turn.
func (a *app) answerTurn(ctx context.Context) {
	var event []byte
	if !isTerminal(a.stdin) {
		event, _ = a.readStdin()
	}
	_ = a.located(func(w *workspace.Workspace) error {
		policy, _, err := resolve.PromptPolicy(ctx, w)
		if err == nil {
			_, err = a.stdout.Write(policy.Live(event, w.Getenv, w.TakesBareContext()))
		}
		return err
	})
}

func (a *app) showFragment(w *workspace.Workspace, fragment *agent.Fragment, optionsFile string) error {
	switch {
	case optionsFile != "":
		read := func() ([]byte, error) { return w.ReadArgument(optionsFile) }
		if optionsFile == "-" {
			read, optionsFile = a.readStdin, "stdin"
		}
		options, err := read()
		if err == nil {
			options, err = agent.Append(options, fragment)
		}
		if err == nil {
			a.print.RawJSON(options)
		}
		return diag.InFile(optionsFile, err)
	case a.isJSON():
		return a.print.JSON(fragment)
	case fragment != nil:
		a.print.Fragment(fragment)
	}
	return nil
}

func (a *app) readStdin() ([]byte, error) {
	return io.ReadAll(io.LimitReader(a.stdin, limit.ParsedBytes))
}
