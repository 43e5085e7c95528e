package report

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dotpack/dotpack/internal/base/text"
)

// write prints on stdout.
func (p *Printer) write(s string) { p.emit(p.Out, fitted(s, p.ColorOut, p.WidthOut)) }

// writeErr prints on stderr.
func (p *Printer) writeErr(s string) { p.emit(p.Err, fitted(s, p.ColorErr, p.WidthErr)) }

// fitted escapes s, and breaks its lines for a terminal. A break may put a runner's command first on a line.
func fitted(s string, colored bool, columns int) string {
	if s = escape(s, colored); columns == 0 {
		return s
	}
	return escape(wrapLines(s, columns), colored)
}

// emit prints s as it is. Only JSON and dotpack's own workflow commands come here without passing [escape].
func (p *Printer) emit(to io.Writer, s string) {
	p.Meter.Clear()
	_, _ = io.WriteString(to, s) // a closed pipe ends the process; nothing else could be reported
}

// Escape returns s with whatever a terminal or a CI runner would obey spelled out, for text that no [Printer] prints.
func Escape(s string) string { return escape(s, false) }

// Completions drops the words that could not be offered to a shell as they are.
func Completions(words []string) []string {
	return slices.DeleteFunc(words, func(word string) bool { return Escape(word) != word })
}

// escape spells out control codes, and the character that would complete a runner's command:
// GitHub's obeys "::" after any white space that starts a line and "##[" anywhere, and Azure's "##vso[".
// Colours stay if they are enabled. So do a CRLF and a byte order mark, without which a diff would not apply.
func escape(s string, colored bool) string {
	var out strings.Builder
	var line []byte // what can be seen of the line so far, after its indent
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		char := s[:size]
		switch {
		case r == '\n':
			line = line[:0]
		case colored && colorLength(s) > 0:
			size = colorLength(s)
			char = s[:size]
		case strings.HasPrefix(s, "\r\n"), text.IsBOM(r), r == '\u200c', r == '\u200d':
		case completesCommand(line, r):
			char = fmt.Sprintf("<U+%04X>", r)
			line = append(line, char...)
		default:
			char = text.Printable(char)
			if len(line) > 0 || strings.TrimFunc(char, unicode.IsSpace) != "" {
				line = append(line, char...)
			}
		}
		out.WriteString(char)
		s = s[size:]
	}
	return out.String()
}

func completesCommand(line []byte, r rune) bool {
	return r == ':' && string(line) == ":" ||
		r == '[' && (bytes.HasSuffix(line, []byte("##")) || bytes.HasSuffix(line, []byte("##vso")))
}

// colorLength returns the length of the code for a style that starts s, or 0.
func colorLength(s string) int {
	if rest, ok := strings.CutPrefix(s, "\x1b["); ok {
		if rest, ok = strings.CutPrefix(strings.TrimLeft(rest, "0123456789;"), "m"); ok {
			return len(s) - len(rest)
		}
	}
	return 0
}
