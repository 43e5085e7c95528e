package report

import (
	"fmt"
	"time"

	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/run/history"
	"github.com/dotpack/dotpack/plan"
)

// History prints a checkout's runs, each with what it changed.
func (p *Printer) History(runs []history.Summary) {
	if len(runs) == 0 {
		p.Notice("no run has changed this checkout yet")
		return
	}
	rows := [][]string{{"ID", "WHEN", "COMMAND", "CLAIMS"}}
	for _, run := range runs {
		c := run.Counts
		claims := fmt.Sprintf("%d added, %d changed, %d removed", c.Created, c.Updated, c.Deleted)
		if c.Adopted+c.Recorded > 0 {
			claims += fmt.Sprintf(", %d recorded", c.Adopted+c.Recorded)
		}
		rows = append(rows, []string{run.ID, run.Time.Local().Format(time.DateTime), run.Command, claims})
	}
	for i, row := range p.tableRows(rows) {
		if p.write(row); i > 0 {
			p.changedBy(runs[i-1])
		}
	}
}

// changedBy names a run's resources by action, as a plan does, and then its other files.
func (p *Printer) changedBy(run history.Summary) {
	list := func(c color, label string, names []string) {
		most := maxAlike
		if p.Verbose {
			most = len(names)
		}
		if len(names) > 0 {
			more := markIf(len(names) > most, " (-v lists them)")
			p.write(p.beside(spaces(4)+p.paint(c, pad(label, 10)), oneLine(text.Some(names, most)+more)) + "\n")
		}
	}
	for _, action := range actions {
		var changes []plan.Change
		for _, r := range run.Resources {
			if r.Action == action {
				changes = append(changes, plan.Change{Subject: plan.Subject{Resource: r.ID, Overlay: r.Overlay}})
			}
		}
		list(colors[action], done[action], listOf(groupChanges(changes), func(g group) string { return g.title }))
	}
	list(plain, "files", sets.Union(run.OtherFiles))
}

// HistoryJSON prints the runs as one object.
func (p *Printer) HistoryJSON(runs []history.Summary) error {
	return p.JSON(struct {
		Version int               `json:"version"`
		Runs    []history.Summary `json:"runs"`
	}{Version, runs})
}
