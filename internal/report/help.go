package report

import (
	"slices"
	"strings"
)

// Help prints a command's help. Where a terminal is too narrow for it, a paragraph is filled again, and the
// indented lines, which are flags, commands or examples, keep their two columns or get one below the other.
func (p *Printer) Help(help string) {
	isIndented := func(line string) bool { return line == "" || line[0] == ' ' }
	lines := strings.Split(strings.TrimSuffix(help, "\n"), "\n")
	for len(lines) > 0 {
		count := 1
		for count < len(lines) && lines[0] != "" && lines[count] != "" && isIndented(lines[count]) == isIndented(lines[0]) {
			count++
		}
		block := lines[:count]
		switch {
		case !slices.ContainsFunc(block, func(line string) bool { return !fits(line, p.WidthOut) }):
			p.line("%s", strings.Join(block, "\n"))
		case isIndented(block[0]):
			p.helpColumns(block)
		default:
			p.paragraph(plain, "", strings.Join(block, " "))
		}
		lines = lines[count:]
	}
}

func (p *Printer) helpColumns(lines []string) {
	split := func(line string) (label, content string) {
		if indent, _ := indentOf(line); strings.LastIndex(line, "  ") > indent {
			at := strings.LastIndex(line, "  ") + 2
			return line[:at], line[at:]
		}
		return line, ""
	}
	isStacked := slices.ContainsFunc(lines, func(line string) bool {
		label, content := split(line)
		return content != "" && p.WidthOut-cells(label) < leastText
	})
	for _, line := range lines {
		switch label, content := split(line); {
		case content == "":
			p.line("%s", label)
		case isStacked:
			p.line("  %s", strings.TrimSpace(label))
			p.paragraph(plain, spaces(6), content)
		default:
			p.line("%s", p.beside(label, content))
		}
	}
}
