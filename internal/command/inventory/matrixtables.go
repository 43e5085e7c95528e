package inventory

import (
	"cmp"
	"strings"

	"github.com/dotpack/dotpack/schema"
)

// None fills a cell that has nothing.
const None = "-"

// Legend explains the cells of [Matrix.Overview].
const Legend = "P: project scope. U: user scope. In brackets: what the kind becomes on a host that lacks it."

// Overview returns a heading, and a row for each host with a cell for each kind.
func (m Matrix) Overview() [][]string {
	heading := []string{"host", "proven"}
	for _, kind := range schema.Kinds() {
		heading = append(heading, string(kind))
	}
	rows := [][]string{heading}
	for _, host := range m.Hosts {
		row := []string{host.Name, cmp.Or(host.Proven, "documented")}
		for _, s := range host.Kinds {
			var words []string
			if s.Project != "" {
				words = append(words, "P")
			}
			if s.User != "" {
				words = append(words, "U")
			}
			row = append(row, cmp.Or(strings.Join(words, " ")+s.becomes(), None))
		}
		rows = append(rows, row)
	}
	return rows
}

// Paths returns a heading, and a row for each kind with its places.
func (h Host) Paths() [][]string {
	rows := [][]string{{"kind", "project", "user", "private", "key"}}
	for _, s := range h.Kinds {
		rows = append(rows, []string{string(s.Kind) + s.becomes(), cmp.Or(s.Project, None), cmp.Or(s.User, None), cmp.Or(s.Local, None), cmp.Or(s.Key, None)})
	}
	return rows
}

// Evidence says how the host is known.
func (h Host) Evidence() string {
	if h.Proven == "" {
		return "from its documents only; never run"
	}
	return "proven by running version " + h.Proven
}

// Steps returns what the user must do before the host's resources are active: the kinds, and the step.
func (h Host) Steps() [][2]string {
	var steps [][2]string
	index := map[string]int{}
	for _, s := range h.Kinds {
		for i, step := range []string{s.Step, s.UserStep} {
			if at, known := index[step]; step == "" || i > 0 && step == s.Step {
				continue
			} else if known {
				steps[at][0] += ", " + string(s.Kind)
			} else {
				index[step], steps = len(steps), append(steps, [2]string{string(s.Kind), step})
			}
		}
	}
	return steps
}

func (s Support) becomes() string {
	if s.Form == Native || s.Form == "" {
		return ""
	}
	return " (" + string(s.Form) + ")"
}
