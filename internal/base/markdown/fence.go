// Package markdown knows the little of Markdown that dotpack needs: code fences, code spans, links and blank lines.
package markdown

import (
	"strings"
)

// Fence follows the code fences of a text, a line at a time. The zero value is at the start of a text, and reads it
// as its author meant it: a fence runs from its opening line to its closing one, however those are indented.
type Fence struct {
	// CommonMark reads the text as a host or a renderer does instead. A fence then ends with its list item,
	// its closing line may not be indented four columns further, and it cannot start in an HTML comment.
	CommonMark bool

	run       string // the backticks or tildes that opened the fence; empty outside one
	margin    int    // the column of a fence in a list item; 0 for any other
	inComment bool
	inList    bool
	offset    int // of the next line
	openedAt  int // the offset of the line that opened the fence or comment
}

// Quotes takes the next line, and reports whether it is part of a code fence.
func (f *Fence) Quotes(line string) bool {
	start := f.offset
	f.offset += len(line)
	content := strings.TrimLeft(line, " \t")
	indent := width(line[:len(line)-len(content)])
	content = strings.TrimRight(content, " \t\r\n")
	switch {
	case content == "":
		return f.run != ""
	case !f.CommonMark && f.run == "":
		f.run = openingRun(strings.TrimLeft(content, "-*+0123456789.) ")) // a fence may start a list item
		return f.run != ""
	case f.inComment:
		f.inComment = !strings.Contains(line, "-->")
		return false
	case f.run != "" && (indent > 0 || f.margin == 0):
		canClose := !f.CommonMark || indent < f.margin+4
		if canClose && strings.HasPrefix(content, f.run) && strings.Trim(content, f.run[:1]) == "" {
			f.run = ""
		}
		return true
	}
	item, isItem := cutListMarker(content)
	f.inList = isItem && indent < 4 || f.inList && indent > 0
	f.run, f.margin, f.openedAt = "", 0, start
	if f.inList {
		f.margin = indent + len(content) - len(item)
	} else if indent >= 4 {
		return false
	}
	f.run = openingRun(item)
	f.inComment = !f.inList && strings.HasPrefix(content, "<!--") && !strings.Contains(content, "-->")
	return f.run != ""
}

// Skip passes over the next line, which is to count as neither prose nor code.
func (f *Fence) Skip(line string) { f.offset += len(line) }

// Open reports whether one more line, not indented, would be inside a fence or comment.
// If so, offset is that of the line which opened it. It needs CommonMark.
func (f *Fence) Open() (offset int, isOpen bool) {
	return f.openedAt, f.inComment || f.run != "" && f.margin == 0
}

// Unclosed returns the line of a code fence that a host takes text to leave open, or 0.
func Unclosed(text string) int {
	fence := Fence{CommonMark: true}
	for line := range strings.Lines(text) {
		fence.Quotes(line)
	}
	if fence.run == "" {
		return 0
	}
	return strings.Count(text[:fence.openedAt], "\n") + 1
}

// width returns the columns of an indent, in which a tab counts four.
func width(indent string) int { return len(indent) + 3*strings.Count(indent, "\t") }

func cutListMarker(content string) (rest string, found bool) {
	marker, rest, found := strings.Cut(content, " ")
	delimiter := strings.TrimLeft(marker, "0123456789")
	numbered := delimiter != marker && (delimiter == "." || delimiter == ")")
	if found && (numbered || marker == "-" || marker == "*" || marker == "+") {
		return strings.TrimLeft(rest, " \t"), true
	}
	return content, false
}

// openingRun returns the backticks or tildes with which a line opens a fence, or "".
func openingRun(content string) string {
	if !strings.HasPrefix(content, "```") && !strings.HasPrefix(content, "~~~") {
		return ""
	}
	info := strings.TrimLeft(content, content[:1])
	if content[0] == '`' && strings.Contains(info, "`") {
		return "" // a code span
	}
	return content[:len(content)-len(info)]
}
