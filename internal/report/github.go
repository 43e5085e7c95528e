package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
)

// maxAnnotations is how many annotations of one level GitHub shows for a step.
const maxAnnotations = 10

// GitHub prints findings as the workflow commands that GitHub Actions turns into annotations.
func (p *Printer) GitHub(found Findings) {
	findings := found.all
	for _, level := range []string{levelError, levelWarning} {
		alike := slices.DeleteFunc(slices.Clone(findings), func(f finding) bool { return f.level() != level })
		if len(alike) > maxAnnotations {
			alike = append(alike[:maxAnnotations-1], found.summary(alike[maxAnnotations-1:]))
		}
		for _, f := range alike {
			p.annotate(level, f.located().inExistingFile())
		}
	}
	if len(findings) > 0 || !p.Quiet {
		p.line("%s", found.verdict)
	}
}

// summary counts the findings that GitHub would not show.
func (found Findings) summary(rest []finding) finding {
	return finding{rule: "more " + rest[0].level() + "s", Problem: diag.Problem{
		Position: diag.Position{File: declarationOf(rest[0].project)},
		Message:  fmt.Sprintf("%d more are not shown; `dotpack %s` lists them.", len(rest), found.command),
	}}
}

func (p *Printer) annotate(level string, f finding) {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	var place string
	if f.File != "" {
		place = "file=" + property.Replace(text.Printable(f.File)) + ","
	}
	if f.File != "" && f.Line > 0 {
		place += fmt.Sprintf("line=%d,", f.Line)
	}
	f.Message = clipped(f.Message)
	title, message := property.Replace("dotpack: "+f.rule), data.Replace(text.Printable(f.text()))
	command := fmt.Sprintf("%s %stitle=%s::%s\n", level, place, title, message)
	p.emit(p.Out, "::"+Escape(command))
}
