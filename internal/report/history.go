package report

import (
	"fmt"
	"time"

	"github.com/dotpack/dotpack/internal/run/history"
)

// History prints a checkout's runs.
func (p *Printer) History(runs []history.Run) {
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
	p.Table(rows)
}
