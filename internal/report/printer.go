// Package report prints results for people and for programs. Results go to stdout; notices,
// warnings and progress go to stderr. No text of a source reaches a terminal or a CI runner unescaped.
package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/source/audit"
)

// Printer writes one command's output.
type Printer struct {
	Out, Err           io.Writer
	ColorOut, ColorErr bool
	Quiet              bool // drops notices and warnings
	Verbose            bool // lists what is otherwise summed up
	UserScope          bool // the commands in fixes and notices need --scope user
	// Tags are the flags that an advised apply needs to reach the profile that the output is about.
	Tags string
	// Display shortens the location in a problem. It may be nil.
	Display func(location string) string
	// Meter is cleared before anything is printed. It may be nil.
	Meter *Meter
}

// color is a terminal's code for a style.
type color string

const (
	plain  color = ""
	bold   color = "1"
	faint  color = "2"
	red    color = "31"
	green  color = "32"
	yellow color = "33"
	cyan   color = "36"
)

// paint escapes s, and colours it if enabled.
func paint(enabled bool, c color, s string) string {
	s = text.Printable(s)
	if !enabled || c == plain || s == "" {
		return s
	}
	return "\x1b[" + string(c) + "m" + s + "\x1b[0m"
}

func (p *Printer) paint(c color, s string) string { return paint(p.ColorOut, c, s) }

// Line prints one line of a result.
func (p *Printer) Line(format string, args ...any) {
	p.write(text.Printable(fmt.Sprintf(format, args...)) + "\n")
}

// Table prints rows in aligned columns. The first row is a heading.
func (p *Printer) Table(rows [][]string) {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], width(cell))
		}
	}
	var out strings.Builder
	for r, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(pad(oneLine(cell), widths[i]+2))
		}
		style := plain
		if r == 0 {
			style = bold
		}
		out.WriteString(p.paint(style, strings.TrimRight(line.String(), " ")) + "\n")
	}
	p.write(out.String())
}

// wrapped prints an indented remark within 80 columns.
func (p *Printer) wrapped(c color, label, remark string) {
	line := "  " + label
	for i, word := range strings.Fields(oneLine(remark)) {
		if i > 0 && width(line+word) > screenWidth {
			p.write(p.paint(c, strings.TrimRight(line, " ")) + "\n")
			line = pad("", len(label)+2)
		}
		line += word + " "
	}
	p.write(p.paint(c, strings.TrimRight(line, " ")) + "\n")
}

// Notice tells the user something that is no result. An empty one is dropped.
func (p *Printer) Notice(line string) {
	if !p.Quiet && line != "" {
		p.writeErr(text.Printable(audit.MaskConnections(p.hint(line))) + "\n")
	}
}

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
		out.WriteString(paint(p.ColorErr, c, label) + " " + indented(problem) + "\n")
	}
	p.writeErr(out.String())
}

// indented returns a problem's text with every further line indented, so that none can pass for a message of its own.
func indented(problem diag.Problem) string {
	problem.File = oneLine(problem.File)
	lines := strings.Split(text.Printable(problem.Error()), "\n")
	for i, line := range lines[1:] {
		if !strings.HasPrefix(line, " ") {
			lines[i+1] = "  " + line
		}
	}
	return strings.Join(lines, "\n")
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

func width(s string) int { return len([]rune(oneLine(s))) }

func pad(s string, to int) string { return s + strings.Repeat(" ", max(0, to-width(s))) }

// oneLine keeps a name from passing for further lines of a plan.
func oneLine(s string) string { return strings.ReplaceAll(text.Printable(s), "\n", `\n`) }
