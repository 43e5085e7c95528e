package report

import (
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/source/audit"
)

// Warn prints warnings.
func (p *Printer) Warn(problems ...diag.Problem) {
	if !p.Quiet {
		p.problems(yellow, "warning:", problems)
	}
}

// Error prints each problem in err.
func (p *Printer) Error(err error) { p.problems(red, "error:", diag.All(err)) }

func (p *Printer) problems(c color, label string, problems []diag.Problem) {
	var out strings.Builder
	for _, problem := range p.displayed(problems) {
		out.WriteString(paint(p.ColorErr, c, label) + " " + indented(problem, p.WidthErr) + "\n")
	}
	p.writeErr(out.String())
}

// indented returns a problem's text with every further line indented, so that none can pass for a message of its own.
func indented(problem diag.Problem, columns int) string {
	problem.File = oneLine(problem.File)
	if columns > 0 {
		problem.Excerpt = fittedExcerpt(problem.Excerpt, problem.Column, columns)
	}
	lines := strings.Split(text.Printable(problem.Error()), "\n")
	for i, line := range lines[1:] {
		if !strings.HasPrefix(line, " ") {
			lines[i+1] = "  " + line
		}
	}
	return strings.Join(lines, "\n")
}

// fittedExcerpt returns an excerpt in lines that fit, with a caret under the character at a column, which counts bytes.
func fittedExcerpt(excerpt string, column, columns int) string {
	const indent = "    " // as a problem's text has it
	if excerpt == "" || column < 1 || column > len(excerpt)+1 || strings.Contains(excerpt, "\n") {
		return excerpt
	}
	shown := func(s string) string { return text.Printable(strings.ReplaceAll(s, "\t", "  ")) }
	var lines []string
	caret := text.Width(shown(excerpt[:column-1]))
	for rest := shown(excerpt); rest != ""; {
		var line string
		line, rest = text.CutWidth(rest, columns-len(indent)-1)
		if lines = append(lines, line); caret >= 0 && (caret < text.Width(line) || rest == "") {
			lines = append(lines, spaces(caret)+"^")
		}
		caret -= text.Width(line)
	}
	return strings.Join(lines, "\n"+indent)
}

// displayed returns the problems with their files as the user would name them, each once. It is never nil.
func (p *Printer) displayed(problems []diag.Problem) []diag.Problem {
	shown, seen := []diag.Problem{}, map[diag.Problem]bool{}
	for _, problem := range problems {
		problem = p.worded(problem)
		if p.Display != nil {
			problem.File = p.Display(problem.File)
		}
		if !seen[problem] {
			seen[problem], shown = true, append(shown, problem)
		}
	}
	return shown
}

// worded returns a problem as it is printed: with commands that fit the scope, and passwords masked.
func (p *Printer) worded(problem diag.Problem) diag.Problem {
	problem.Message = audit.MaskConnections(problem.Message)
	problem.Excerpt = audit.MaskConnections(problem.Excerpt)
	problem.Mend = audit.MaskConnections(p.hint(problem.Mend))
	return problem
}
