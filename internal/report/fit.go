package report

import (
	"strings"

	eastasian "golang.org/x/text/width"
)

const screenWidth = 80

// cells returns the columns that printable text fills on a terminal, where Chinese and emoji take two.
func cells(s string) (n int) {
	for _, r := range s {
		if n++; r > 0x10ff {
			if kind := eastasian.LookupRune(r).Kind(); kind == eastasian.EastAsianWide || kind == eastasian.EastAsianFullwidth {
				n++
			}
		}
	}
	return n
}

// cutAt splits printable text after as much as fits in some columns.
func cutAt(s string, columns int) (head, rest string) {
	for i, r := range s {
		if columns -= cells(string(r)); columns < 0 {
			return s[:i], s[i:]
		}
	}
	return s, ""
}

// flattened returns a source's text as one line that is safe to print.
func flattened(s string) string { return oneLine(strings.Join(strings.Fields(s), " ")) }

// shortened is [flattened] within some columns.
func shortened(s string, columns int) string {
	if s = flattened(s); cells(s) <= columns {
		return s
	}
	if head, _ := cutAt(s, columns-1); head != "" {
		return strings.TrimRight(head, " ") + "…"
	}
	return ""
}

// paragraph prints a text within the screen's width. A word that is longer than a line is split.
func (p *Printer) paragraph(c color, indent, content string) {
	for content = flattened(content); content != ""; {
		line, rest := cutAt(content, screenWidth-len(indent))
		if space := strings.LastIndex(line, " "); rest != "" && rest[0] != ' ' && space > 0 {
			line = line[:space]
		}
		p.write(p.paint(c, indent+line) + "\n")
		content = strings.TrimLeft(content[len(line):], " ")
	}
}
