package report

import (
	"fmt"
	"path"
	"slices"

	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/command/projects"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/workspace"
)

// forProject returns a printer that names files as the project does.
func (p *Printer) forProject(project *projects.Project) *Printer {
	printer := *p
	printer.Display = project.Display
	return &printer
}

// heading starts the part of a recursive command's output that is about one project.
func (p *Printer) heading(project *projects.Project) {
	if project.Dir != "" {
		p.write(p.paint(bold, "==> "+oneLine(path.Join(project.Dir, workspace.DeclarationName))) + "\n")
	}
}

// Plans prints each project's plan, and with diff its files' diffs too.
func (p *Printer) Plans(all projects.Projects, diff bool) error {
	for _, project := range all {
		o, w := project.Outcome, project.Workspace
		if project.Err != nil || p.Quiet && o.Passes() && !o.HasWork() {
			continue
		}
		printer := p.forProject(project)
		printer.heading(project)
		printer.Advise(o)
		printer.Changes(o, false)
		if diff {
			edits, err := pipeline.Edits(w, o.Writes)
			if err == nil {
				err = printer.diff(edits, w.Subdir())
			}
			if err != nil {
				return err
			}
		}
		printer.PlanTotal(o)
		printer.Steps(o)
	}
	p.projectsTotal(all, "in step", "not in step", (*projects.Project).Passes)
	return nil
}

// Applied prints what a recursive apply did in one project, or only the total if its plan is already in sight.
func (p *Printer) Applied(project *projects.Project, isShown bool) {
	o, printer := project.Outcome, p.forProject(project)
	if p.Quiet && o.IsSettled() {
		return
	}
	printer.heading(project)
	if !isShown {
		printer.Advise(o)
		printer.Changes(o, false)
	}
	printer.DoneTotal("Applied", o)
	printer.Steps(o)
}

// AppliedTotal prints the last line of a recursive apply.
func (p *Printer) AppliedTotal(all projects.Projects) {
	unsettled := "with conflicts"
	if slices.ContainsFunc(all, func(p *projects.Project) bool { return p.Outcome != nil && p.Outcome.IsBreached() }) {
		unsettled += " or breaches"
	}
	p.projectsTotal(all, "in step", unsettled, (*projects.Project).IsSettled)
}

// Check prints each drift with its cause and its fix, and each breach.
func (p *Printer) Check(all projects.Projects) {
	for _, project := range all {
		o := project.Outcome
		if o == nil || p.Quiet && project.Passes() {
			continue
		}
		printer := p.forProject(project)
		printer.heading(project)
		printer.Advise(o)
		printer.Changes(o, true)
		if !o.InStep() || !o.IsBreached() && project.Err == nil {
			printer.CheckTotal(o)
		}
		printer.BreachTotal(o)
	}
	p.projectsTotal(all, "in step", "not in step", (*projects.Project).Passes)
}

// projectsTotal prints the last line of a recursive command: how many projects pass, how many do not,
// and how many met an error.
func (p *Printer) projectsTotal(all projects.Projects, passed, notPassed string, passes func(*projects.Project) bool) {
	var good, failed int
	for _, project := range all {
		if project.Err != nil {
			failed++
		} else if passes(project) {
			good++
		}
	}
	if !all.IsRecursive() || p.Quiet && good == len(all) {
		return
	}
	line, style := fmt.Sprintf("%s: %d %s", text.Count(len(all), "project"), good, passed), green
	if bad := len(all) - good - failed; bad > 0 {
		line, style = line+fmt.Sprintf(", %d %s", bad, notPassed), yellow
	}
	if failed > 0 {
		line, style = line+fmt.Sprintf(", %d failed", failed), red
	}
	p.write("\n")
	p.coloredLine(style, line+".")
}
