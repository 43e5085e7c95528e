package report

import (
	"strings"

	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/command/inventory"
)

// Matrix prints the support matrix, or with detail each host's paths.
func (p *Printer) Matrix(m inventory.Matrix, detail bool) {
	if !detail {
		p.Table(withCapitalHeading(MatrixTable(m)))
		p.Line("\n%s", MatrixLegend)
	}
	for i := 0; detail && i < len(m.Hosts); i++ {
		if i > 0 {
			p.write("\n")
		}
		p.hostPaths(m.Hosts[i])
	}
	for i, umbrella := range m.Umbrellas {
		if i == 0 && detail {
			p.write("\n")
		}
		p.Line("%s is an umbrella for %s.", umbrella.Name, strings.Join(umbrella.Members, ", "))
	}
	if !detail {
		p.Notice("next: `dotpack hosts NAME` shows a host's paths, and `dotpack doctor` what it loads here")
	}
}

func (p *Printer) hostPaths(host inventory.Host) {
	p.write(p.paint(bold, host.Name))
	title := host.Title
	if host.Program != "" {
		title += " (" + host.Program + ")"
	}
	p.Line(": %s, %s", title, Evidence(host))
	p.Table(withCapitalHeading(PathsTable(host)))
	for _, s := range host.Kinds {
		if len(s.Reads) > 0 {
			p.Line("Also reads, for %s: %s", s.Kind, strings.Join(s.Reads, ", "))
		}
	}
	if len(host.HomeVariables) > 0 {
		p.Line("Home moved by: %s", strings.Join(host.HomeVariables, ", "))
	}
	if host.MemoryLimit > 0 {
		p.Line("Cuts always-on text at: %s", text.Bytes(host.MemoryLimit))
	}
	for _, step := range TrustSteps(host) {
		p.Line("To activate %s: %s", step.Kinds, step.Text)
	}
}

func withCapitalHeading(rows [][]string) [][]string {
	for i, cell := range rows[0] {
		rows[0][i] = strings.ToUpper(cell)
	}
	return rows
}
