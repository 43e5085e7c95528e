package markdown

import "strings"

// TrimBlankLines takes the blank lines off both ends of text, and the space off its end.
// The first line keeps its indent, which may make it code.
func TrimBlankLines(text string) string {
	text = strings.TrimRight(text, " \t\n")
	first := len(text) - len(strings.TrimLeft(text, " \t\n"))
	return text[strings.LastIndexByte(text[:first], '\n')+1:]
}

// Code returns one line of text as a code span, between more backticks than it holds in a row.
func Code(line string) string {
	ticks, pad := "`", ""
	for strings.Contains(line, ticks) {
		ticks, pad = ticks+"`", " "
	}
	return ticks + pad + line + pad + ticks
}
