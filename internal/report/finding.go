package report

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/command/inventory"
	"github.com/dotpack/dotpack/internal/command/projects"
	"github.com/dotpack/dotpack/plan"
)

// The rules of the findings that are no drift. A drift's rule is its cause.
const (
	ruleError   = "error"
	ruleLock    = "lock breach"
	rulePolicy  = "policy breach"
	ruleWarning = "warning"
)

// The levels of findings, as GitHub and SARIF both spell them.
const (
	levelError   = "error"
	levelWarning = "warning"
)

// Findings are what a command tells CI, in any of its formats.
type Findings struct {
	command   string
	all       []finding
	verdict   string
	hasFailed bool // an error kept the command from looking at everything
}

// CheckFindings returns those of a check. failure is an error that came before there was any project.
func (p *Printer) CheckFindings(projects projects.Projects, failure error) Findings {
	all := p.findings(projects, failure)
	return Findings{"check", all, verdict(all), failure != nil || projects.Err() != nil}
}

// finding is one thing that CI is told. Its file is relative to the top of the repository, or empty.
type finding struct {
	diag.Problem
	rule    string
	project *projects.Project // nil for a lint, and for an error that came before there was any
	// drift is set for a change or a conflict.
	drift *drift
}

type drift struct {
	plan.Subject
	section string
	lines   func() inventory.Lines
}

// located returns the finding with a drift's line filled in. That reads its file, so it is only for those shown.
func (f finding) located() finding {
	if f.drift != nil {
		f.Line = f.drift.lines().Of(f.drift.Subject, f.drift.section)
	}
	return f
}

func (f finding) level() string {
	if f.rule == ruleWarning {
		return levelWarning
	}
	return levelError
}

// text returns the cause and the fix.
func (f finding) text() string {
	if f.Mend == "" {
		return f.Message
	}
	return f.Message + "\nfix: " + f.Mend
}

// findings returns errors, breaches, drift and then warnings, so that a bound cuts what matters least.
// failure is an error that came before there was any project.
func (p *Printer) findings(projects projects.Projects, failure error) []finding {
	var all []finding
	for _, problem := range diag.All(failure) {
		if problem.File != "" {
			problem.Message, problem.Position = problem.String()+": "+problem.Message, diag.Position{}
		}
		all = append(all, finding{Problem: problem, rule: ruleError})
	}
	for _, project := range projects {
		all = append(all, problemsOf(project, ruleError, diag.All(project.Err))...)
		if o := project.Outcome; o != nil {
			all = append(all, problemsOf(project, ruleLock, o.Breaches)...)
			all = append(all, problemsOf(project, rulePolicy, o.PolicyBreaches)...)
			all = append(all, p.driftOf(project)...)
			if !p.Quiet {
				all = append(all, problemsOf(project, ruleWarning, slices.Concat(o.Warnings, p.losses(o)))...)
			}
		}
	}
	for i := range all {
		all[i].Problem = p.worded(all[i].Problem)
	}
	rank := map[string]int{ruleError: -3, ruleLock: -2, rulePolicy: -1, ruleWarning: 1}
	slices.SortStableFunc(all, func(a, b finding) int { return cmp.Compare(rank[a.rule], rank[b.rule]) })
	return all
}

// driftOf gives a finding for each conflict, and one for each resource and cause among the changes.
func (p *Printer) driftOf(project *projects.Project) []finding {
	o, dir := project.Outcome, path.Dir(declarationOf(project))
	lines := sync.OnceValue(func() inventory.Lines { return inventory.NewLines(project.Workspace, project.Wants) })
	var all []finding
	add := func(d drift, cause plan.Cause, message, fix string) {
		problem := diag.Problem{
			Position: diag.Position{File: inRepository(project, d.Path)},
			Message:  message,
			Mend:     p.hintIn(dir, fix),
			Resource: string(d.Resource),
		}
		all = append(all, finding{problem, string(cause), project, &d})
	}
	for _, c := range o.Conflicts {
		message := fmt.Sprintf("%s: %s: %s", c.Resource, c.Cause, placeOf(c.Subject))
		add(drift{c.Subject, c.Text, lines}, c.Cause, message, c.Mend)
	}
	for _, g := range groupChanges(o.Changes) {
		for i, part := range g.byCause() {
			first := part.changes[0]
			cause := cmp.Or(first.Cause, plan.DeclarationChanged)
			places := text.Some(part.places(false), 4)
			message := fmt.Sprintf("%s: %s; %s: %s", g.title, cause, pending[part.action()], places)
			if i == 0 {
				message += g.detailsInBrief(o.Details)
			}
			add(drift{first.Subject, "", lines}, cause, message, inventory.FixFor(first))
		}
	}
	return all
}

func (g group) byCause() []group {
	var parts []group
	for _, change := range g.changes {
		i := slices.IndexFunc(parts, func(part group) bool { return part.changes[0].Cause == change.Cause })
		if i < 0 {
			i, parts = len(parts), append(parts, group{title: g.title})
		}
		parts[i].changes = append(parts[i].changes, change)
	}
	return parts
}

// verdict sums up the findings in a sentence.
func verdict(findings []finding) string {
	var errors, ofLocks, ofPolicies, drifts int
	for _, f := range findings {
		switch {
		case f.rule == ruleError:
			errors++
		case f.rule == ruleLock:
			ofLocks++
		case f.rule == rulePolicy:
			ofPolicies++
		case f.drift != nil:
			drifts++
		}
	}
	var parts []string
	if errors > 0 {
		parts = append(parts, "The check failed: "+text.Count(errors, "error")+".")
	}
	if drifts > 0 {
		parts = append(parts, "Not in step: "+text.Count(drifts, "drift")+".")
	}
	parts = append(parts, countedBreaches(ofLocks, ofPolicies)...)
	return cmp.Or(strings.Join(parts, " "), "Everything is in step.")
}
