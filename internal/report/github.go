package report

import (
	"fmt"
	"strings"

	"github.com/dotpack/dotpack/internal/monorepo"
	"github.com/dotpack/dotpack/internal/text"
)

// mostAnnotations is what GitHub keeps of one job.
const mostAnnotations = 50

// GitHub prints a check as the workflow commands that GitHub Actions turns into annotations.
func (p *Printer) GitHub(projects monorepo.Projects, failure error) {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	findings := p.findings(projects, failure)
	for _, f := range findings[:min(len(findings), mostAnnotations)] {
		var place string
		if f = f.located(); f.File != "" {
			place = "file=" + property.Replace(text.Printable(f.File)) + ","
		}
		if f.File != "" && f.Line > 0 {
			place += fmt.Sprintf("line=%d,", f.Line)
		}
		f.Message = clipped(f.Message)
		p.Line("::%s %stitle=%s::%s", f.level(), place, property.Replace("dotpack: "+f.rule), data.Replace(text.Printable(f.text())))
	}
	if rest := len(findings) - mostAnnotations; rest > 0 {
		p.Line("%d more are not shown; `dotpack check` lists them.", rest)
	}
	if len(findings) > 0 || !p.Quiet {
		p.Line("%s", verdict(findings))
	}
}
