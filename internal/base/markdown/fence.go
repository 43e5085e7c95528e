// Package markdown follows the code fences of a Markdown text.
package markdown

import "strings"

// Fence follows the code fences of a Markdown text, a line at a time. The zero value is at its start.
type Fence struct {
	run string // the backticks or tildes that opened it
}

// Quotes takes the next line, and reports whether it is part of a code fence.
func (f *Fence) Quotes(line string) bool {
	line = strings.TrimSpace(line)
	if f.run != "" {
		if strings.HasPrefix(line, f.run) && strings.Trim(line, f.run[:1]) == "" {
			f.run = ""
		}
		return true
	}
	item := strings.TrimLeft(line, "-*+0123456789.) ") // a fence may start a list item
	if !strings.HasPrefix(item, "```") && !strings.HasPrefix(item, "~~~") {
		return false
	}
	info := strings.TrimLeft(item, item[:1])
	if item[0] == '~' || !strings.Contains(info, "`") { // else it is inline code
		f.run = item[:len(item)-len(info)]
	}
	return f.run != ""
}

// Unclosed returns the line of a code fence that text leaves open, or 0.
func Unclosed(text string) int {
	var fence Fence
	opened, number := 0, 0
	for line := range strings.Lines(text) {
		if number++; fence.run == "" {
			opened = number
		}
		fence.Quotes(line)
	}
	if fence.run == "" {
		return 0
	}
	return opened
}
