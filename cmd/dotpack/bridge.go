package main

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/guard/bridge"
	"github.com/dotpack/dotpack/internal/guard/line"
)

func newBridgeCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "bridge [WORD...]",
		Short: "Run a hook, or enforce denials, for a host that calls it",
		Long: `Hosts call this from the hook lines that apply writes; you need not. It reads the host's
hook input on stdin, gives a hook that input in the canonical form, and prints the hook's
answer as the host needs it. With a rule file, it refuses the calls that the file denies.

It exits 0 whatever the answer. It exits 1 only for words that it does not know, and
the line then does what it would do without dotpack.`,
		Example: `  echo '{"tool_name":"Bash","tool_input":{"command":"ls"}}' |
    dotpack bridge 1 HOST PreToolUse matcher=Bash run=./guard.sh`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, words []string) error {
			if len(words) == 0 {
				return cmd.Help()
			}
			return a.bridge(cmd.Context(), words)
		},
	}
}

// bridgeWords returns the words of a host's call, which is answered without building the commands.
func bridgeWords(args []string) ([]string, bool) {
	if len(args) < 2 || args[0] != "bridge" || strings.HasPrefix(args[1], "-") {
		return nil, false
	}
	return args[1:], true
}

func (a *app) bridge(ctx context.Context, words []string) error {
	dir, _ := os.Getwd() // it fails if the folder is gone, and the host's input may still name another
	answer, err := bridge.Run(ctx, adapters.Default(), words, bridge.Process{Stdin: a.stdin, Env: a.env, Dir: dir})
	if errors.Is(err, line.ErrUnknown) {
		return diag.Problem{Message: err.Error(), Mend: "upgrade dotpack, or see `dotpack bridge --help`"}
	}
	_, _ = a.stdout.Write(answer) // an error would make the line run the hook a second time
	return err
}
