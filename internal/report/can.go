package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/command/can"
	"github.com/dotpack/dotpack/internal/guard/permission"
)

// Can prints each host's answer, and how they compare with the expected one, if there is one.
// Quiet keeps only the hosts that differ from that.
func (p *Printer) Can(r *can.Report, expected permission.Decision) {
	names, differing := slices.Sorted(maps.Keys(r.Hosts)), r.Differing(expected)
	if p.Quiet && expected != "" {
		names = differing
	}
	column := 0
	for _, name := range names {
		column = max(column, width(name)+2)
	}
	for _, name := range names {
		p.answer(pad(name, column), r.Hosts[name])
	}
	switch {
	case expected != "" && differing != nil:
		p.line("\nExpected %s: %d of %s differ%s.", expected, len(differing), text.Count(len(r.Hosts), "host"),
			markIf(len(differing) == 1, "s"))
		p.Notice("This goes by the hosts' files. `dotpack plan` shows what is not applied, or is lost.")
	case expected != "" && !p.Quiet:
		p.line("\nExpected %s: every host agrees.", expected)
	}
}

func (p *Printer) answer(heading string, a can.Answer) {
	colors := map[permission.Decision]color{permission.Deny: red, permission.Ask: yellow, permission.Allow: green}
	rule := cmp.Or(a.Rule, "no rule")
	if a.EnforcedBy != "" {
		rule = strings.TrimPrefix(fmt.Sprintf("%s, by the %s", a.Rule, a.EnforcedBy), ", ")
	}
	label := p.paint(bold, heading) + p.paint(colors[a.Decision], pad(string(a.Decision), 9))
	p.write(p.beside(label, oneLine(rule)) + "\n")
	if a.File != "" {
		p.remark(faint, "in ", strings.TrimSuffix(fmt.Sprintf("%s:%d", a.File, a.Line), ":0"))
	}
	for _, note := range a.Notes {
		p.remark(faint, "note: ", note)
	}
	for _, step := range a.Steps {
		p.remark(yellow, "first: ", step)
	}
}

// CanJSON prints the answers as one object.
func (p *Printer) CanJSON(r *can.Report) error {
	return p.JSON(struct {
		Version int                   `json:"version"`
		Hosts   map[string]can.Answer `json:"hosts"`
	}{Version, r.Hosts})
}
