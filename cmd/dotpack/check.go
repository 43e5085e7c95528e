package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/internal/command/inventory"
	"github.com/dotpack/dotpack/internal/command/projects"
	"github.com/dotpack/dotpack/internal/report"
)

// The formats for CI.
const (
	formatGitHub   = "github"
	formatMarkdown = "markdown"
	formatSARIF    = "sarif"
	formatsForCI   = formatGitHub + "," + formatMarkdown + "," + formatSARIF
)

func newCheckCommand(a *app) *cobra.Command {
	cover := coverage{entersRepositories: true}
	var policyFile string
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Say whether everything is in step",
		Long: `Exit with 0 if apply would change nothing, and with 2 otherwise, giving each drift its cause and its fix.
A breach of a lock or a policy exits with 2 as well.

For CI, --format also takes github (annotations), markdown (a pull request comment) and sarif.
Outside a repository, --recursive also covers the repositories below this folder.`,
		Example: `  dotpack check
  dotpack check --staged     # judge the next commit
  dotpack check --offline    # compare git sources that are not cached with the ledger
  dotpack check --policy policy.cue
  dotpack check --recursive --format github`,
		Annotations: map[string]string{formatsAnnotation: formatsForCI},
		Args:        takes(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			check := projects.Check{Staged: cover.staged, Lines: a.isForCI()}
			var err error
			if cmd.Flags().Changed("policy") {
				check.Policy, err = inventory.ReadPolicy(a.options(), policyFile)
			}
			isShown := false
			if err == nil {
				err = a.projects(cover, func(all projects.Projects) error {
					all.Check(cmd.Context(), check)
					isShown = true
					return cmp.Or(a.showCheck(all, nil), notInStepUnless(all.Pass()))
				})
			}
			if !isShown {
				return errors.Join(err, a.showCheck(nil, err))
			}
			return err
		},
	}
	cover.addFlag(cmd)
	cmd.Flags().BoolVar(&cover.staged, "staged", false, "judge git's index instead of the work tree")
	cmd.Flags().StringVar(&policyFile, "policy", "", "also hold the resolved state to the CUE policy in `FILE`")
	return cmd
}

// showCheck prints the projects, or for CI the failure that came before there were any.
func (a *app) showCheck(all projects.Projects, failure error) error {
	switch {
	case a.isForCI():
		return a.showFindings(a.print.CheckFindings(all, failure))
	case len(all) == 0:
	case a.isJSON():
		return a.showResults(all)
	default:
		a.print.Check(all)
	}
	return nil
}

func (a *app) isForCI() bool { return a.format != formatText && !a.isJSON() }

// showFindings prints in one of the formats for CI.
func (a *app) showFindings(found report.Findings) error {
	switch a.format {
	case formatGitHub:
		a.print.GitHub(found)
	case formatMarkdown:
		a.print.Markdown(found)
	default:
		return a.print.SARIF(found, version())
	}
	return nil
}

// notInStepUnless returns the error that ends a command with 2, or nil if it passes.
func notInStepUnless(passes bool) error {
	if passes {
		return nil
	}
	return errNotInStep
}
