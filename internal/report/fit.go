package report

import (
	"cmp"
	"strings"

	"github.com/dotpack/dotpack/internal/base/text"
)

// pageWidth is the width of what is laid out as a page even for a pipe, such as a source's listing.
const pageWidth = 80

// screenWidth returns the columns for such a page.
func (p *Printer) screenWidth() int { return cmp.Or(p.WidthOut, pageWidth) }

func width(s string) int { return text.Width(oneLine(s)) }

func pad(s string, to int) string { return s + spaces(to-width(s)) }

// oneLine keeps a name from passing for further lines of a plan.
func oneLine(s string) string { return strings.ReplaceAll(text.Printable(s), "\n", `\n`) }

// flattened returns a source's text as one line that is safe to print.
func flattened(s string) string { return oneLine(strings.Join(strings.Fields(s), " ")) }

// shortened is [flattened] within some columns.
func shortened(s string, columns int) string {
	if s = flattened(s); text.Width(s) <= columns {
		return s
	}
	if head, _ := text.CutWidth(s, columns-1); head != "" {
		return strings.TrimRight(head, " ") + "…"
	}
	return ""
}

// clipped bounds a text whose length a source decides.
func clipped(s string) string {
	const limit = 1000
	if runes := []rune(s); len(runes) > limit {
		return string(runes[:limit]) + "..."
	}
	return s
}

// paragraph prints a text within the screen's width. A word that is longer than a line is split.
func (p *Printer) paragraph(c color, indent, content string) {
	if content = flattened(content); content != "" {
		p.coloredLine(c, wrap(indent+content, p.screenWidth(), len(indent)))
	}
}

// remark prints an indented text after a label, within the screen's width. A pipe gets each word whole.
func (p *Printer) remark(c color, label, content string) {
	line := "  " + label
	if p.WidthOut > 0 {
		p.coloredLine(c, p.beside(line, flattened(content)))
		return
	}
	for i, word := range strings.Fields(oneLine(content)) {
		if i > 0 && width(line+word) > pageWidth {
			p.coloredLine(c, strings.TrimRight(line, " "))
			line = spaces(len(label) + 2)
		}
		line += word + " "
	}
	p.coloredLine(c, strings.TrimRight(line, " "))
}

func fieldLabel(label string) string { return "  " + pad(label, 13) }

// field prints a value after its label, in the two columns that describe one thing.
func (p *Printer) field(label, content string) {
	p.write(p.hanging(fieldLabel(label), oneLine(content), 2) + "\n")
}

func markIf(holds bool, mark string) string {
	if holds {
		return mark
	}
	return ""
}

func shortCommit(commit string) string { return commit[:min(len(commit), 12)] }
