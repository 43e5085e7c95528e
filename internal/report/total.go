package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/plan"
)

// wording is how a total speaks of each action.
type wording map[plan.Action]string

var (
	actions = []plan.Action{plan.Create, plan.Update, plan.Delete, plan.Adopt, plan.Record}
	pending = wording{
		plan.Create: "to add", plan.Update: "to change", plan.Delete: "to remove",
		plan.Adopt: "to adopt", plan.Record: "to record",
	}
	done = wording{
		plan.Create: "added", plan.Update: "changed", plan.Delete: "removed",
		plan.Adopt: "adopted", plan.Record: "recorded",
	}
)

// tally counts the plan's lines, not its files.
func (w wording) tally(o *pipeline.Outcome) string {
	counts := map[plan.Action]int{}
	for _, g := range groupChanges(o.Changes) {
		counts[g.action()]++
	}
	var parts []string
	for _, action := range actions {
		if counts[action] > 0 || action != plan.Adopt && action != plan.Record {
			parts = append(parts, fmt.Sprintf("%d %s", counts[action], w[action]))
		}
	}
	if len(o.Conflicts) > 0 {
		parts = append(parts, text.Count(len(o.Conflicts), "conflict"))
	}
	return strings.Join(parts, ", ")
}

// PlanTotal prints the last line of a plan.
func (p *Printer) PlanTotal(o *pipeline.Outcome) {
	switch {
	case len(o.Setup) > 0:
		p.coloredLine(bold, "Plan: "+pending.tally(o)+", "+text.Count(len(o.Setup), "setup script")+" to run.")
	case o.InStep() && slices.ContainsFunc(o.Sources, func(s pipeline.Source) bool { return s.Broken }):
		p.coloredLine(yellow, "No changes, but an overlay cannot be read.")
	case o.Passes():
		p.coloredLine(green, "No changes. Everything is in step.")
	case o.InStep():
		p.coloredLine(bold, "No changes.")
	default:
		p.coloredLine(bold, "Plan: "+pending.tally(o)+".")
	}
	p.BreachTotal(o)
}

// DoneTotal prints the last line of a run, which the verb names.
func (p *Printer) DoneTotal(verb string, o *pipeline.Outcome) {
	switch {
	case o.InStep():
		p.coloredLine(green, "No changes.")
	case len(o.Conflicts) > 0:
		p.coloredLine(yellow, verb+": "+done.tally(o)+" left.")
	default:
		p.coloredLine(green, verb+": "+done.tally(o)+".")
	}
	p.BreachTotal(o)
}

// CheckTotal prints the last line of a check, with the fix for what is pending.
func (p *Printer) CheckTotal(o *pipeline.Outcome) {
	switch {
	case o.InStep():
		p.coloredLine(green, "Everything is in step.")
	case len(o.Changes) == 0:
		p.coloredLine(red, "Not in step: "+text.Count(len(o.Conflicts), "conflict")+".")
	default:
		p.coloredLine(red, "Not in step: "+pending.tally(o)+p.hint(". Run `dotpack apply`, and commit what it changes."))
	}
}

// DryRun says that what was printed has not been done.
func (p *Printer) DryRun() { p.Notice("this was a dry run, so nothing was changed") }
