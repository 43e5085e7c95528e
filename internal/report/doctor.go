package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/command/doctor"
	"github.com/dotpack/dotpack/schema"
)

// Doctor prints what each host loads, and the findings. Quiet keeps only the errors.
func (p *Printer) Doctor(r *doctor.Report) {
	if p.Quiet {
		isMinor := func(f doctor.Finding) bool { return f.Severity != doctor.Error }
		p.doctorFindings("", slices.DeleteFunc(slices.Clone(r.Findings), isMinor))
		return
	}
	about := func(host string) []doctor.Finding {
		return slices.DeleteFunc(slices.Clone(r.Findings), func(f doctor.Finding) bool { return f.Host != host })
	}
	for _, host := range r.Hosts {
		p.write(p.paint(bold, host.Name) + " " + p.paint(plain, installation(host)) + "\n")
		p.hostLoads(host.Loads)
		p.doctorFindings("  ", about(host.Name))
		p.write("\n")
	}
	if own := about(""); len(own) > 0 {
		p.write(p.paint(bold, "dotpack") + "\n")
		p.doctorFindings("  ", own)
		p.write("\n")
	}
	errs, warnings := r.Count(doctor.Error), r.Count(doctor.Warning)
	if errs+warnings == 0 {
		p.line("Nothing is wrong.")
		return
	}
	p.line("%s, %s.", text.Count(errs, "error"), text.Count(warnings, "warning"))
}

// DoctorJSON prints the report as one object.
func (p *Printer) DoctorJSON(r *doctor.Report) error {
	shown := *r
	shown.Findings = slices.Clone(r.Findings)
	for i, finding := range r.Findings {
		shown.Findings[i].Problem = p.worded(finding.Problem)
	}
	return p.JSON(struct {
		Version int `json:"version"`
		doctor.Report
	}{Version, shown})
}

func installation(host doctor.Host) string {
	switch {
	case !host.Installed:
		return "(not installed)"
	case host.Version == "":
		return "(installed, version unknown)"
	case host.Proven == "":
		return host.Version + " (dotpack knows it from documents only)"
	case host.Version != host.Proven:
		return host.Version + " (dotpack was proven on " + host.Proven + ")"
	}
	return host.Version
}

// hostLoads prints a line for each kind, or when verbose for each item.
func (p *Printer) hostLoads(items []doctor.Item) {
	if len(items) == 0 {
		p.line("  loads nothing here")
		return
	}
	if p.Verbose {
		rows := [][]string{{"  KIND", "NAME", "PATH", "MANAGED AS"}}
		for _, item := range items {
			managedAs := cmp.Or(string(item.Resource), "-")
			rows = append(rows, []string{"  " + string(item.Kind), item.Name, item.Path, managedAs})
		}
		p.table(rows)
		return
	}
	for _, kind := range schema.Kinds() {
		var names []string
		managed, fromHome := 0, 0
		for _, item := range items {
			if item.Kind != kind {
				continue
			}
			if kind == schema.KindMemory {
				item.Name = item.Path
			}
			names = append(names, oneLine(item.Name))
			if item.Resource != "" {
				managed++
			}
			if item.Scope == schema.ScopeUser {
				fromHome++
			}
		}
		if len(names) > 0 {
			loads := text.Some(names, 5) + "  (" + shares(managed, len(names)-managed, fromHome) + ")"
			p.line("%s", p.beside("  "+pad(string(kind), 12), loads))
		}
	}
}

func shares(managed, own, fromHome int) string {
	var parts []string
	for i, count := range []int{managed, own, fromHome} {
		if count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count, []string{"managed", "yours", "from your home"}[i]))
		}
	}
	return strings.Join(parts, ", ")
}

func (p *Printer) doctorFindings(indent string, findings []doctor.Finding) {
	const limit = 20
	colors := map[doctor.Severity]color{doctor.Error: red, doctor.Warning: yellow, doctor.Note: cyan}
	for i, finding := range findings {
		if i == limit && !p.Verbose {
			p.line("%sand %d more, which -v lists", indent, len(findings)-limit)
			return
		}
		finding.Problem = p.worded(finding.Problem)
		place := finding.String()
		if place != "" {
			place += ": "
		}
		severity := p.paint(colors[finding.Severity], string(finding.Severity)+":")
		p.write(indent + severity + " " + oneLine(place+finding.Message) + "\n")
		label := markIf(p.WidthOut > 0 && finding.Mend != "", "fix: ") // or it would pass for more of a wrapped message
		p.write(indent + "  " + p.paint(faint, label+oneLine(finding.Mend)) + "\n")
	}
}
