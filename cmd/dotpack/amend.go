package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/command/edit"
	"github.com/dotpack/dotpack/internal/command/inventory"
	"github.com/dotpack/dotpack/internal/command/projects"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/report"
)

// amending is how a command that changes the declaration goes on: it shows the change, writes it, or also applies.
type amending struct {
	next          string // what an apply will do, such as "installs it"
	dryRun, apply bool
	execution     execution
	request       resolve.Request
}

type amender func(*workspace.Workspace, resolve.Request) (*edit.Amendment, error)

func (m *amending) addFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&m.dryRun, "dry-run", false, "show the edit and the plan, and change nothing")
	cmd.Flags().BoolVar(&m.apply, "apply", false, "also apply; one revert then undoes both")
	addApplyFlags(cmd, &m.execution, &m.request)
	cmd.PreRunE = checkNamesSomething
}

// checkNamesSomething refuses an empty value, as from a script's unset variable, which must not mean everything.
func checkNamesSomething(cmd *cobra.Command, _ []string) error {
	for _, name := range []string{"only", "plugin", "hosts"} {
		flag := cmd.Flags().Lookup(name)
		if flag == nil || !flag.Changed {
			continue
		}
		if list, ok := flag.Value.(interface{ GetSlice() []string }); ok && len(edit.SplitWords(list.GetSlice())) == 0 {
			return diag.Problem{Message: "--" + name + " names nothing", Mend: "give it a name, or drop it"}
		}
	}
	return nil
}

func (a *app) amend(cmd *cobra.Command, m amending, w *workspace.Workspace, amend amender) error {
	if !m.apply && (m.request.Force || m.request.NoSetup) {
		return diag.Problem{Message: "--force and --no-setup go with --apply", Mend: "add --apply, or drop them"}
	}
	if m.apply && !m.dryRun {
		return a.amendAndApply(cmd, m, w, amend)
	}
	change, err := amend(w, m.request)
	switch {
	case err != nil:
	case m.dryRun && !a.isJSON():
		err = a.print.Amendment(change.Edits)
	case !m.dryRun:
		if err = change.Write(); err == nil {
			a.noteAmendment(change, "; `dotpack apply` "+m.next)
		}
	}
	if err != nil {
		return err
	}
	if m.dryRun {
		defer a.print.DryRun()
	}
	if change.PlanErr != nil {
		return change.PlanErr
	}
	if err := inventory.JudgeResult(cmd.Context(), change.Outcome); err != nil {
		return err
	}
	if !a.isJSON() {
		return a.showPlan(w, change.Outcome, false)
	}
	pipeline.CountInterruption(w, change.Outcome)
	result, err := a.print.AmendmentResult(change.Edits, change.Outcome, m.dryRun)
	if err != nil {
		return err
	}
	return a.print.JSON(result)
}

// amendAndApply writes the declaration in the same run as the files, so that a refusal leaves both as they were.
func (a *app) amendAndApply(cmd *cobra.Command, m amending, w *workspace.Workspace, amend amender) error {
	var change *edit.Amendment
	m.execution.verb = "Applied"
	m.execution.lead = func(p *report.Printer, _ *pipeline.Outcome) {
		_ = p.Amendment(change.Edits) // it writes to memory first, which cannot fail
	}
	err := a.execute(cmd, m.execution, projects.One(w), func(w *workspace.Workspace) (_ *pipeline.Outcome, err error) {
		if change, err = amend(w, m.request); err != nil {
			return nil, err
		}
		return change.Applied()
	})
	if err == nil || errors.Is(err, errNotInStep) {
		a.noteAmendment(change, "")
	}
	return err
}

func (a *app) noteAmendment(change *edit.Amendment, next string) {
	for i, done := range change.Done {
		if i == len(change.Done)-1 {
			done += next
		}
		a.print.Notice(done)
	}
	for _, note := range change.Notes {
		a.print.Notice(note)
	}
}

// nameThenWords checks the arguments NAME [-- WORD...]. Without the dashes, a command's flags would pass for ours.
// With takesURL, an address may follow the name.
func nameThenWords(takesURL bool) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		named := args
		if dash := cmd.ArgsLenAtDash(); dash >= 0 {
			named = args[:dash]
		}
		switch {
		case len(named) == 1, takesURL && len(args) == 2 && len(named) == 2 && strings.Contains(args[1], "://"):
			return nil
		case len(named) == 0:
			return diag.Problem{Message: cmd.CommandPath() + " needs a name", Mend: "usage: " + cmd.UseLine()}
		}
		return diag.Problem{Message: "the command goes after --", Mend: "usage: " + cmd.UseLine()}
	}
}
