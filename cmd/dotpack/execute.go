package main

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/command/projects"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/report"
)

// execution is how a command that changes files asks and reports.
type execution struct {
	verb string // in the past tense, for the total
	yes  bool
	// lead, if set, prints what comes before the changes.
	lead func(*report.Printer, *pipeline.Outcome)
	// result, if set, gives the JSON of a command that has more to say than its plan.
	result func(*report.Printer) (any, error)

	shown map[*pipeline.Outcome]bool // the plans that the question has put on stdout
}

func (e *execution) addYesFlag(cmd *cobra.Command, usage string) {
	cmd.Flags().BoolVarP(&e.yes, "yes", "y", false, usage)
}

// execute asks first on a terminal. Without one it goes ahead, but runs setup scripts only with --yes.
func (a *app) execute(cmd *cobra.Command, e execution, all projects.Projects, plan projects.Planner) error {
	e.shown = map[*pipeline.Outcome]bool{}
	run := projects.Run{Command: strings.TrimPrefix(cmd.CommandPath(), "dotpack "), Plan: plan}
	if e.yes || a.canAsk() {
		run.Setup = a.stdout
		if a.isJSON() {
			run.Setup = a.stderr
		}
	}
	if !e.yes && a.canAsk() {
		run.Confirm = func() bool { return a.propose(e, all) == nil && a.ask(cmd.Context(), "\nGo ahead?") }
	}
	run.Done = func(p *projects.Project) error {
		if len(p.Outcome.Setup) > 0 && run.Setup == nil {
			defer a.noteSetupNotRun(p)
		}
		switch {
		case !all.IsRecursive():
			return a.showDone(e, p.Outcome, run.Setup != nil)
		case !a.isJSON():
			a.print.Applied(p, len(e.shown) > 0)
		}
		return nil
	}
	if err := all.Execute(cmd.Context(), run); err != nil {
		return err
	}
	if all.IsRecursive() && a.isJSON() {
		return cmp.Or(a.showResults(all), notInStepUnless(all.AreSettled()))
	}
	a.print.AppliedTotal(all)
	return notInStepUnless(all.AreSettled())
}

// propose prints the plans that the question is about. They must be in sight, wherever stdout leads.
func (a *app) propose(e execution, all projects.Projects) error {
	printer := *a.print
	if a.isJSON() || !isTerminal(a.stdout) {
		printer.Out, printer.ColorOut = a.stderr, a.print.ColorErr
	} else {
		for _, p := range all {
			e.shown[p.Outcome] = true
		}
	}
	if all.IsRecursive() {
		return printer.Plans(all, false)
	}
	e.showChanges(&printer, all[0].Outcome)
	printer.PlanTotal(all[0].Outcome)
	return nil
}

// showDone prints what a command that is not recursive did.
func (a *app) showDone(e execution, o *pipeline.Outcome, runsSetup bool) error {
	if a.isJSON() && e.result != nil {
		return a.showResult(e.result)
	}
	if a.isJSON() {
		return a.print.JSON(a.print.Result(o))
	}
	if a.print.Quiet && o.IsSettled() {
		return nil
	}
	if !e.shown[o] {
		e.showChanges(a.print, o)
	}
	// "No changes." would be untrue of a script that is about to run.
	if !o.InStep() || len(o.Setup) == 0 || !runsSetup {
		a.print.DoneTotal(e.verb, o)
	} else {
		a.print.BreachTotal(o)
	}
	a.print.Steps(o)
	return nil
}

func (a *app) showResult(result func(*report.Printer) (any, error)) error {
	v, err := result(a.print)
	if err != nil {
		return err
	}
	return a.print.JSON(v)
}

func (e execution) showChanges(printer *report.Printer, o *pipeline.Outcome) {
	printer.Advise(o)
	if e.lead != nil {
		e.lead(printer, o)
	}
	printer.Changes(o, false)
}

func (a *app) noteSetupNotRun(p *projects.Project) {
	notice := text.Count(len(p.Outcome.Setup), "setup script") + " not run"
	if p.Dir != "" {
		notice += " in " + p.Dir
	}
	a.print.Notice(notice + ": that takes a terminal, or --yes")
}
