package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/internal/command/lint"
)

func newLintCommand(a *app) *cobra.Command {
	var hosts []string
	cmd := &cobra.Command{
		Use:   "lint [DIR]",
		Short: "Find what an overlay would lose or leave broken",
		Long: `Read the overlay, plugin, marketplace or skill in DIR, by default this folder, and render it for every host.
Report broken files, slips in names, missing scripts, dead links, hidden text, secrets and unused inputs.
It needs no dotpack.cue, and writes, runs and fetches nothing.

The exit code is 2 if there is a finding. What a host cannot hold is only a note, unless --hosts names that host.
For CI, --format also takes github (annotations), markdown (a pull request comment) and sarif.`,
		Example: `  dotpack lint
  dotpack lint kit --hosts HOST,HOST   # these must get every resource and guard
  dotpack lint -v                      # list what each host loses
  dotpack lint --format github`,
		Annotations:       map[string]string{formatsAnnotation: formatsForCI},
		Args:              takes(cobra.MaximumNArgs(1)),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(cmd *cobra.Command, args []string) error {
			result, err := lint.Run(cmd.Context(), a.options(), cmp.Or(cmp.Or(args...), "."), hosts)
			if err := errors.Join(err, a.showLint(result, err)); err != nil {
				return err
			}
			return notInStepUnless(len(result.Findings) == 0)
		},
	}
	cmd.Flags().StringSliceVar(&hosts, "hosts", nil, "only these `HOSTS`, which must get every resource and guard")
	_ = cmd.RegisterFlagCompletionFunc("hosts", a.complete(hostNames)) // it fails only for a flag that does not exist
	return cmd
}

func (a *app) showLint(result *lint.Result, failure error) error {
	switch {
	case a.isForCI():
		return a.showFindings(a.print.LintFindings(result, failure))
	case result == nil:
	case a.isJSON():
		return a.print.LintJSON(result)
	default:
		a.print.Lint(result)
	}
	return nil
}
