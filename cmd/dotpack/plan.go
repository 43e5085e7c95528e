package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/internal/command/projects"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/report"
)

func newPlanCommand(a *app) *cobra.Command {
	var request resolve.Request
	var diff, detailed bool
	var out string
	var cover coverage
	cmd := &cobra.Command{
		Use:   "plan",
		Short: "Show what apply would do",
		Long: `Compare the declaration with the files on disk and the ledger, and show what apply would do.
Nothing in the project changes.

  +  add
  ~  change
  -  remove
  =  only the ledger changes
  !  conflict: left alone
  >  a setup script that will run`,
		Example: `  dotpack plan
  dotpack plan --diff
  dotpack plan --recursive    # every project at or below this folder
  dotpack plan --out next.plan && dotpack apply next.plan`,
		Args: takes(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.projects(cover, func(all projects.Projects) error {
				show := func(printer *report.Printer) error {
					all.Plan(cmd.Context(), request)
					if p := all[0]; out != "" && p.Err == nil {
						p.Err = pipeline.SavePlan(p.Workspace, p.Outcome, out)
					}
					if a.isJSON() {
						return nil
					}
					return printer.Plans(all, diff)
				}
				var err error
				if diff || out != "" { // these read the files once more
					err = a.betweenRuns(cmd.Context(), all, show)
				} else {
					err = show(a.print)
				}
				if err == nil && a.isJSON() {
					err = a.showResults(all)
				}
				return cmp.Or(err, notInStepUnless(!detailed || all.Pass()))
			})
		},
	}
	cmd.Flags().BoolVar(&diff, "diff", false, "show a unified diff of each file")
	cmd.Flags().StringVar(&out, "out", "", "save the plan to `FILE`, for apply to carry out exactly")
	cmd.Flags().BoolVar(&detailed, "detailed-exitcode", false, "exit with 2 on a change, a conflict or a breach")
	cmd.Flags().BoolVar(&request.Force, "force", false, "show what apply --force would do")
	cover.addFlag(cmd)
	cmd.MarkFlagsMutuallyExclusive("recursive", "out")
	return cmd
}

func (a *app) showPlan(w *workspace.Workspace, o *pipeline.Outcome, diff bool) error {
	pipeline.CountInterruption(w, o)
	if a.isJSON() {
		return a.print.JSON(a.print.Result(o))
	}
	return a.print.Plans(projects.Projects{{Workspace: w, Outcome: o}}, diff)
}
