package main

import (
	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/report"
)

// execution is how a command that changes files asks and reports.
type execution struct {
	verb string // in the past tense, for the total
	yes  bool
	plan func() (*pipeline.Outcome, error)
	// lead, if set, prints what comes before the changes.
	lead func(*report.Printer, *pipeline.Outcome)
}

func (e *execution) addYesFlag(cmd *cobra.Command, usage string) {
	cmd.Flags().BoolVarP(&e.yes, "yes", "y", false, usage)
}

// execute asks first on a terminal. Without one it goes ahead, but runs setup scripts only with --yes.
func (a *app) execute(cmd *cobra.Command, w *workspace.Workspace, e execution) error {
	var shown *pipeline.Outcome
	run := pipeline.Run{Command: cmd.Name(), Plan: e.plan}
	if e.yes || a.canAsk() {
		run.Setup = a.stdout
		if a.isJSON() {
			run.Setup = a.stderr
		}
	}
	if !e.yes && a.canAsk() {
		run.Confirm = func(o *pipeline.Outcome) bool {
			// The question needs the plan in sight, wherever stdout leads.
			asking := *a.print
			if a.isJSON() || !isTerminal(a.stdout) {
				asking.Out, asking.ColorOut = a.stderr, a.print.ColorErr
			} else {
				shown = o
			}
			e.show(&asking, o)
			asking.PlanTotal(o)
			return a.ask(cmd.Context(), "\nGo ahead?")
		}
	}
	run.Done = func(o *pipeline.Outcome) error {
		if len(o.Setup) > 0 && run.Setup == nil {
			defer a.print.Notice(text.Count(len(o.Setup), "setup script") + " not run: that takes a terminal, or --yes")
		}
		if a.isJSON() {
			return a.print.JSON(a.print.Result(o))
		}
		if a.print.Quiet && len(o.Conflicts) == 0 {
			return nil
		}
		if shown != o {
			e.show(a.print, o)
		}
		if !o.InStep() || len(o.Setup) == 0 || run.Setup == nil { // "No changes." would be untrue of a script that is about to run
			a.print.DoneTotal(e.verb, o)
		}
		a.print.Steps(o)
		return nil
	}
	o, err := pipeline.Execute(cmd.Context(), w, run)
	if err == nil && len(o.Conflicts) > 0 {
		return errNotInStep
	}
	return err
}

func (e execution) show(printer *report.Printer, o *pipeline.Outcome) {
	printer.Advise(o)
	if e.lead != nil {
		e.lead(printer, o)
	}
	printer.Changes(o, false)
}
