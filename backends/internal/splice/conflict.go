package splice

import (
	"strings"

	"github.com/dotpack/dotpack/diag"
)

// BlameConflict returns the git conflict in src as the cause of a failure to read it, or err if there is none.
func BlameConflict(src string, err error) error {
	number := 0
	for line := range strings.Lines(src) {
		number++
		if strings.HasPrefix(line, "<<<<<<< ") || TrimEOL(line) == "<<<<<<<" {
			return diag.Problem{
				Position: diag.Position{Line: number, Column: 1},
				Message:  "has git conflict markers",
				Mend:     "resolve the conflict, then run the command again",
			}
		}
	}
	return err
}
