package declaration

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"cuelang.org/go/cue/format"

	"github.com/dotpack/dotpack/internal/base/text"
)

// longList is the width above which a list is written with one item on each line.
const longList = 80

// isFormatted reports whether `cue fmt` would change nothing but a byte order mark and CRLF endings.
func (s *source) isFormatted() bool {
	return bytes.Equal(s.encoded(s.text), s.data) && formatted(s.text) == s.text
}

// reformatted returns the source as `cue fmt` writes it, with its byte order mark and line endings.
func (s *source) reformatted() (*source, error) { return s.with(s.encoded(formatted(s.text))) }

func (s *source) encoded(content string) []byte {
	mark, _ := text.CutBOM(string(s.data))
	return []byte(mark + s.withEndings(content))
}

// formatted returns CUE as `cue fmt` leaves it, which may take a second pass.
func formatted(cue string) string {
	if strings.TrimSpace(cue) == "" {
		return ""
	}
	for range 3 {
		out, err := format.Source([]byte(cue))
		if err != nil || string(out) == cue {
			break
		}
		cue = string(out)
	}
	return cue
}

// structLines returns a struct with each field on its own line, aligned as by `cue fmt`.
func (s *source) structLines(fields []string) string {
	lines := strings.Split(strings.TrimSuffix(formatted(strings.Join(fields, "\n")+"\n"), "\n"), "\n")
	for i, line := range lines {
		rest := strings.TrimLeft(line, "\t")
		lines[i] = strings.Repeat(s.indentUnit(), 1+len(line)-len(rest)) + rest
	}
	return "{\n" + strings.Join(lines, "\n") + "\n}"
}

// listLines returns a list with each item on its own line.
func listLines(items []string, indent string) string {
	return "[\n" + indent + strings.Join(items, ",\n"+indent) + ",\n]"
}

// listOf returns a list on one line, unless it is long.
func listOf(items []string, indent string) string {
	if isLong(items) {
		return listLines(items, indent)
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func isLong(items []string) bool {
	return len(items) > 1 && utf8.RuneCountInString(strings.Join(items, ", "))+len("[]") > longList
}

// endsInComment reports whether the last line is a comment of its own.
func (s *source) endsInComment() bool {
	lines := slices.Collect(strings.Lines(s.text))
	return len(lines) > 0 && strings.HasPrefix(lines[len(lines)-1], "//")
}
