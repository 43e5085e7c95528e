// Package report prints results for people and for programs. Results go to stdout; notices,
// warnings and progress go to stderr. No text of a source reaches a terminal or a CI runner unescaped.
package report

import (
	"fmt"
	"io"

	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/source/audit"
)

// Printer writes one command's output.
type Printer struct {
	Out, Err           io.Writer
	ColorOut, ColorErr bool
	WidthOut, WidthErr int  // the columns of a terminal, at least MinWidth; with 0, as for a pipe, lines are not broken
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

// OnStderr returns a printer whose results go to stderr, for what a question is about.
func (p *Printer) OnStderr() *Printer {
	screen := *p
	screen.Out, screen.ColorOut, screen.WidthOut = p.Err, p.ColorErr, p.WidthErr
	return &screen
}

// line prints one line of a result.
func (p *Printer) line(format string, args ...any) {
	p.coloredLine(plain, fmt.Sprintf(format, args...))
}

func (p *Printer) coloredLine(c color, line string) { p.write(p.paint(c, line) + "\n") }

// Verbatim prints a result that is meant to be copied, so its lines are left for the terminal to fold.
func (p *Printer) Verbatim(result string) { p.emit(p.Out, Escape(text.Printable(result))+"\n") }

// Prompt prints a question on stderr, and leaves the cursor after it.
func (p *Printer) Prompt(question string) { p.writeErr(text.Printable(question)) }

// Notice tells the user something that is no result. An empty one is dropped.
func (p *Printer) Notice(line string) {
	if !p.Quiet && line != "" {
		p.writeErr(text.Printable(audit.MaskConnections(p.hint(line))) + "\n")
	}
}
