package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/command/projects"
	"github.com/dotpack/dotpack/internal/git/fetch"
)

// Outdated prints a row for each git overlay, and how to take what is newer.
func (p *Printer) Outdated(all projects.Projects, pins []projects.Pin) {
	rows := [][]string{{"PROJECT", "OVERLAY", "REF", "PINNED", "NEWEST", "BEYOND REF", "STATE", "NEEDED BY"}}
	for _, pin := range pins {
		p.forProject(pin.Project).Warn(pin.Warnings...)
		if !p.Quiet || pin.State() != projects.PinCurrent {
			rows = append(rows, []string{
				pin.Project.Dir, pin.Overlay, cmp.Or(pin.Ref[:refLength(pin.Ref)], "-"),
				revisionCell(pin.Pinned, pin.Newest), revisionCell(pin.Newest, pin.Pinned), cmp.Or(pin.Beyond.Tag, "-"),
				string(pin.State()), cmp.Or(strings.Join(pin.NeededBy, ", "), "-"),
			})
		}
	}
	hasDependency := slices.ContainsFunc(pins, func(pin projects.Pin) bool { return pin.NeededBy != nil })
	for i := 0; i < len(rows) && !hasDependency; i++ {
		rows[i] = rows[i][:len(rows[i])-1]
	}
	for i := 0; i < len(rows) && !all.IsRecursive(); i++ {
		rows[i] = rows[i][1:]
	}
	if len(rows) > 1 {
		p.table(rows)
	}
	if p.Quiet {
		return
	}
	if len(pins) > 0 {
		p.write("\n")
		p.outdatedTotal(pins)
	} else if all.Err() == nil {
		p.line("No overlay has a git source.")
	}
}

// refLength cuts a ref that is a whole commit id.
func refLength(ref string) int {
	if len(ref) >= 40 && strings.Trim(strings.ToLower(ref), "0123456789abcdef") == "" {
		return len(shortCommit(ref))
	}
	return len(ref)
}

// revisionCell gives the tag alone, unless the commit is all that tells it from the other.
func revisionCell(r, other fetch.Revision) string {
	if r.Tag == "" || r.Tag == other.Tag && r.Commit != other.Commit {
		return cmp.Or(shortCommit(r.Commit), "-")
	}
	return r.Tag
}

func (p *Printer) outdatedTotal(pins []projects.Pin) {
	counts := map[projects.PinState]int{}
	for _, pin := range pins {
		counts[pin.State()]++
	}
	var parts []string
	style := green
	for _, state := range []projects.PinState{
		projects.PinCurrent, projects.PinUnpinned, projects.PinBehind, projects.PinHeld, projects.PinFailed,
	} {
		if counts[state] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[state], state))
		}
	}
	if slices.ContainsFunc(pins, projects.Pin.IsOutdated) {
		style = yellow
	}
	if counts[projects.PinFailed] > 0 {
		style = red
	}
	p.coloredLine(style, text.Count(len(pins), "git overlay")+": "+strings.Join(parts, ", ")+".")
	if at := slices.IndexFunc(pins, func(pin projects.Pin) bool { return pin.State() == projects.PinBehind }); at >= 0 {
		p.line("To review what a ref allows: %s", p.reviewCommand(pins[at], ""))
	}
	canGoBeyond := func(pin projects.Pin) bool { return pin.Beyond.Tag != "" && pin.NeededBy == nil }
	if at := slices.IndexFunc(pins, canGoBeyond); at >= 0 {
		p.line("To review a version beyond it: %s", p.reviewCommand(pins[at], " --ref "+shell.Word(refBeyond(pins[at]))))
	}
}

// refBeyond keeps a range a range.
func refBeyond(pin projects.Pin) string {
	if strings.HasPrefix(pin.Ref, "^") || strings.HasPrefix(pin.Ref, "~") {
		return pin.Ref[:1] + strings.TrimPrefix(pin.Beyond.Tag, "v")
	}
	return pin.Beyond.Tag
}

func (p *Printer) reviewCommand(pin projects.Pin, flags string) string {
	return oneLine(p.hintIn(pin.Project.Dir, "`dotpack update "+pin.Overlay+flags+" --dry-run`"))
}

// OutdatedResult is the JSON form of outdated. Its lists are never null.
type OutdatedResult struct {
	Version  int            `json:"version"`
	Outdated bool           `json:"outdated"`
	Overlays []outdatedItem `json:"overlays"`
	Warnings []problemItem  `json:"warnings"`
	Errors   []problemItem  `json:"errors"`
}

type outdatedItem struct {
	projectRef
	Overlay  string            `json:"overlay"`
	Source   string            `json:"source"`
	Ref      string            `json:"ref"`
	State    projects.PinState `json:"state"`
	Pinned   fetch.Revision    `json:"pinned,omitzero"`
	Newest   fetch.Revision    `json:"newest,omitzero"`
	Beyond   fetch.Revision    `json:"beyond,omitzero"`
	NeededBy []string          `json:"neededBy,omitempty"`
}

// OutdatedResult returns the comparison in its JSON form.
func (p *Printer) OutdatedResult(all projects.Projects, pins []projects.Pin) OutdatedResult {
	result := OutdatedResult{
		Version: Version, Outdated: slices.ContainsFunc(pins, projects.Pin.IsOutdated),
		Overlays: []outdatedItem{}, Warnings: []problemItem{}, Errors: []problemItem{},
	}
	for _, pin := range pins {
		from := projectRef{pin.Project.Dir}
		result.Overlays = append(result.Overlays, outdatedItem{
			from, pin.Overlay, pin.Source, pin.Ref, pin.State(), pin.Pinned, pin.Newest, pin.Beyond, pin.NeededBy,
		})
		result.Warnings = appendProblems(result.Warnings, from, p.forProject(pin.Project).displayed(pin.Warnings))
	}
	for _, project := range all {
		failures := p.displayed(diag.All(projects.Projects{project}.Err()))
		result.Errors = appendProblems(result.Errors, projectRef{project.Dir}, failures)
	}
	return result
}
