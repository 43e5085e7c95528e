package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/internal/command/edit"
	"github.com/dotpack/dotpack/internal/command/projects"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/report"
)

func newUpdateCommand(a *app) *cobra.Command {
	var u updateRun
	var ref string
	e := execution{verb: "Updated", lead: u.showReview, result: u.result}
	cmd := &cobra.Command{
		Use:   "update [NAME...]",
		Short: "Move git overlays to the newest commit that their ref allows, and apply",
		Long: `Move the pins of the named git overlays, or of all, to the newest commit that their ref allows, and apply.
An overlay's dependencies move with it.
It shows the commits between, the scripts that change and the commands that hosts will newly run, then the
other changes. dotpack revert undoes it, with the edit that --ref makes.`,
		Example: `  dotpack update
  dotpack update superpowers --dry-run --diff    # read it first
  dotpack update superpowers --ref v5.0.0
  dotpack update superpowers --ref '^5'          # a version range`,
		ValidArgsFunction: a.complete(edit.GitOverlays),
		RunE: func(cmd *cobra.Command, names []string) error {
			if u.Names = names; cmd.Flags().Changed("ref") {
				u.Ref = &ref
			}
			return a.declared(func(w *workspace.Workspace) error {
				u.subdir = w.Subdir()
				return a.execute(cmd, e, projects.One(w), func(w *workspace.Workspace) (*pipeline.Outcome, error) {
					return u.plan(cmd.Context(), w)
				})
			})
		},
	}
	addApplyFlags(cmd, &e, &u.Request)
	cmd.Flags().StringVar(&ref, "ref", "", "first set the overlay's ref to `REF`: a branch, tag, commit or version range")
	cmd.Flags().BoolVar(&e.dryRun, "dry-run", false, "show the update, and change nothing")
	cmd.Flags().BoolVar(&u.diff, "diff", false, "also show a unified diff of each file, the scripts first")
	return cmd
}

// updateRun keeps the review of the last plan, which is the one that is shown.
type updateRun struct {
	edit.Update
	diff   bool
	subdir string
	review *edit.Review
}

func (u *updateRun) plan(ctx context.Context, w *workspace.Workspace) (_ *pipeline.Outcome, err error) {
	if u.review, err = u.Plan(ctx, w); err != nil {
		return nil, err
	}
	return u.review.Outcome, nil
}

func (u *updateRun) showReview(printer *report.Printer, _ *pipeline.Outcome) {
	printer.Review(u.review)
	if u.diff {
		if err := printer.ReviewDiff(u.review, u.subdir); err != nil {
			printer.Error(err)
		}
	}
}

func (u *updateRun) result(printer *report.Printer) (any, error) {
	return printer.UpdateResult(u.review, u.diff, u.subdir)
}
