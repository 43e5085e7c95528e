package report

import (
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/command/inventory"
	"github.com/dotpack/dotpack/internal/command/projects"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
)

// Result is the JSON form of one outcome, or of several. Its lists are never null.
type Result struct {
	Version   int            `json:"version"`
	InStep    bool           `json:"inStep"` // before the run, if there was one
	Changes   []changeItem   `json:"changes"`
	Conflicts []conflictItem `json:"conflicts"`
	Warnings  []problemItem  `json:"warnings"`
	Breaches  []breachItem   `json:"breaches"`
	Skips     []skipItem     `json:"skips"`
	Losses    []lossItem     `json:"losses"`
	Shadows   []shadowItem   `json:"shadows"`
	Pins      []pinItem      `json:"pins"`
	Setup     []scriptItem   `json:"setup"`
	Steps     []stepItem     `json:"steps"`
	AlwaysOn  []sizeItem     `json:"alwaysOn"`
	Sources   []sourceItem   `json:"sources,omitzero"`
	Details   []detailItem   `json:"details,omitzero"`

	// Only a recursive command has these.
	Projects []projectItem `json:"projects,omitzero"`
	Errors   []problemItem `json:"errors,omitzero"`
}

// projectRef says which project of a recursive command an item belongs to.
type projectRef struct {
	Project string `json:"project,omitempty"`
}

type (
	changeItem struct {
		projectRef
		plan.Change
		Mend string `json:"mend"`
	}
	detailItem struct {
		projectRef
		pipeline.Detail
	}
	conflictItem struct {
		projectRef
		plan.Conflict
	}
	problemItem struct {
		projectRef
		diag.Problem
	}
	breachItem struct {
		problemItem
		Rule string `json:"rule"` // "lock" or "policy"
	}
	skipItem struct {
		projectRef
		plan.Skip
	}
	lossItem struct {
		projectRef
		Resource schema.ID `json:"resource"`
		inventory.Loss
		Accepted bool `json:"accepted,omitempty"`
	}
	shadowItem struct {
		projectRef
		Resource schema.ID `json:"resource"`
		Winner   string    `json:"winner"` // empty for the declaration
		Loser    string    `json:"loser"`
	}
	pinItem struct {
		projectRef
		resolve.Move
	}
	scriptItem struct {
		projectRef
		Overlay string `json:"overlay"`
		Path    string `json:"path"`
	}
	stepItem struct {
		projectRef
		Host string      `json:"host"`
		Kind schema.Kind `json:"kind"`
		Text string      `json:"text"`
	}
	sizeItem struct {
		projectRef
		pipeline.Size
	}
	projectItem struct {
		Path   string `json:"path"`
		InStep bool   `json:"inStep"`
		Failed bool   `json:"failed"`
	}
)

func newResult() Result {
	return Result{
		Version: Version, InStep: true,
		Changes: []changeItem{}, Conflicts: []conflictItem{}, Warnings: []problemItem{}, Breaches: []breachItem{},
		Skips: []skipItem{}, Losses: []lossItem{}, Shadows: []shadowItem{}, Pins: []pinItem{},
		Setup: []scriptItem{}, Steps: []stepItem{}, AlwaysOn: []sizeItem{},
	}
}

// Result returns an outcome in its JSON form.
func (p *Printer) Result(o *pipeline.Outcome) Result {
	result := newResult()
	result.add(p, "", o)
	return result
}

// Results returns the projects' outcomes as one, with paths from where the command ran.
func (p *Printer) Results(all projects.Projects) Result {
	result := newResult()
	for _, project := range all {
		printer, from := p.forProject(project), projectRef{project.Dir}
		if project.Outcome != nil {
			result.add(printer, project.Dir, project.Outcome)
		}
		if project.Dir != "" {
			inStep := project.Outcome != nil && project.Outcome.InStep()
			result.InStep = result.InStep && inStep
			result.Projects = append(result.Projects, projectItem{project.Dir, inStep, project.HasFailed()})
			failures := diag.All(projects.Projects{project}.Err())
			result.Errors = appendProblems(append([]problemItem{}, result.Errors...), from, failures)
		}
	}
	return result
}

func (r *Result) add(p *Printer, dir string, o *pipeline.Outcome) {
	from := projectRef{dir}
	r.InStep, r.Warnings = r.InStep && o.InStep(), appendProblems(r.Warnings, from, p.Warnings(o))
	for _, breach := range p.displayed(o.Breaches) {
		r.Breaches = append(r.Breaches, breachItem{problemItem{from, breach}, "lock"})
	}
	for _, breach := range p.displayed(o.PolicyBreaches) {
		r.Breaches = append(r.Breaches, breachItem{problemItem{from, breach}, "policy"})
	}
	for _, detail := range o.Details {
		r.Details = append(r.Details, detailItem{from, detail})
	}
	for _, change := range withoutRepeats(o.Changes) {
		change.Path, change.Runs = projects.Under(dir, change.Path), masked(change.Runs)
		change.Key = inventory.ShownKey(change.Subject)
		r.Changes = append(r.Changes, changeItem{from, change, p.hintIn(dir, inventory.FixFor(change))})
	}
	for _, conflict := range o.Conflicts {
		conflict.Path, conflict.Mend = projects.Under(dir, conflict.Path), p.hintIn(dir, conflict.Mend)
		conflict.Key = inventory.ShownKey(conflict.Subject)
		r.Conflicts = append(r.Conflicts, conflictItem{from, conflict})
	}
	for _, skip := range o.Skips {
		skip.Path = projects.Under(dir, skip.Path)
		r.Skips = append(r.Skips, skipItem{from, skip})
	}
	for _, loss := range o.Losses {
		shown := inventory.Loss{Host: loss.Host, What: audit.MaskText(loss.What), Omitted: loss.Omitted}
		r.Losses = append(r.Losses, lossItem{from, loss.Resource, shown, loss.Accepted})
	}
	for _, shadow := range o.Shadows {
		r.Shadows = append(r.Shadows, shadowItem{from, shadow.Resource, shadow.Winner, shadow.Loser})
	}
	for _, source := range o.Sources {
		r.Sources = append(r.Sources, sourceItem{from, source})
	}
	for _, move := range o.Moves {
		r.Pins = append(r.Pins, pinItem{from, move})
	}
	for _, script := range o.Setup {
		path := projects.Under(dir, script.Installed+"/"+script.File)
		r.Setup = append(r.Setup, scriptItem{from, script.Overlay, path})
	}
	for _, step := range o.Steps {
		r.Steps = append(r.Steps, stepItem{from, step.Host, step.Kind, step.Text})
	}
	for _, size := range o.Sizes {
		r.AlwaysOn = append(r.AlwaysOn, sizeItem{from, size})
	}
}

func appendProblems(items []problemItem, from projectRef, problems []diag.Problem) []problemItem {
	for _, problem := range problems {
		items = append(items, problemItem{from, problem})
	}
	return items
}
