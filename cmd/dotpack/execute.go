package main

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/command/inventory"
	"github.com/dotpack/dotpack/internal/command/projects"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/report"
)

// execution is how a command that changes files asks and reports.
type execution struct {
	verb   string // in the past tense, for the total
	yes    bool
	dryRun bool
	// lead, if set, prints what comes before the changes.
	lead func(*report.Printer, *pipeline.Outcome)
	// result, if set, gives the JSON of a command that has more to say than its plan.
	result func(*report.Printer) (any, error)

	shown map[*pipeline.Outcome]bool // the plans that the question has put on stdout
}

func (e *execution) addYesFlag(cmd *cobra.Command, usage string) {
	cmd.Flags().BoolVarP(&e.yes, "yes", "y", false, usage)
}

// addFlags is for a command that runs no setup script.
func (e *execution) addFlags(cmd *cobra.Command) {
	e.addYesFlag(cmd, "do not ask")
	e.addDryRunFlag(cmd)
}

func (e *execution) addDryRunFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&e.dryRun, "dry-run", false, "show the plan, and change nothing")
}

// execute asks first on a terminal. Without one it goes ahead, but runs setup scripts only with --yes.
func (a *app) execute(cmd *cobra.Command, e execution, all projects.Projects, plan projects.Planner) error {
	if e.dryRun {
		return a.preview(cmd.Context(), e, all, plan)
	}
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

// preview prints what a run would do.
func (a *app) preview(ctx context.Context, e execution, all projects.Projects, plan projects.Planner) error {
	for _, p := range all {
		if p.Err != nil {
			continue
		}
		err := p.Workspace.Look(ctx, func() (err error) { // a planner may read the files more than once
			if p.Outcome, err = plan(p.Workspace); err != nil {
				return err
			}
			return inventory.JudgeResult(ctx, p.Outcome)
		})
		if err != nil && !all.IsRecursive() {
			return err
		}
		p.Err = err
		pipeline.CountInterruption(p.Workspace, p.Outcome)
	}
	switch o := all[0].Outcome; {
	case a.isJSON() && e.result != nil:
		return a.showResult(e.result)
	case a.isJSON():
		return a.showResults(all)
	case e.lead == nil:
		defer a.print.DryRun()
		return a.print.Plans(all, false)
	case !a.print.Quiet || !o.Passes() || o.HasWork():
		e.showChanges(a.print, o)
		a.print.PlanTotal(o)
	}
	return nil
}

// propose prints the plans that the question is about. They must be in sight, wherever stdout leads.
func (a *app) propose(e execution, all projects.Projects) error {
	printer := a.print
	if a.isJSON() || !isTerminal(a.stdout) {
		printer = printer.OnStderr()
	} else {
		for _, p := range all {
			e.shown[p.Outcome] = true
		}
	}
	if all.IsRecursive() {
		return printer.Plans(all, false)
	}
	e.showChanges(printer, all[0].Outcome)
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
