// Package text turns the bytes of people's files into text, and text into something safe to print and to measure.
// It also has the small phrases of messages, such as "did you mean", and excerpts of a document's text.
package text

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dotpack/dotpack/diag"
)

// LF replaces each CRLF with LF.
func LF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// PositionAt returns the line and column of a byte offset.
func PositionAt(data []byte, offset int) diag.Position {
	before := data[:min(max(offset, 0), len(data))]
	return diag.Position{
		Line:   bytes.Count(before, []byte("\n")) + 1,
		Column: len(before) - bytes.LastIndexByte(before, '\n'),
	}
}

// Printable spells out what could steer a terminal or hide from a reader. Newlines and tabs stay.
func Printable(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, isUnprintable) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if isUnprintable(r) {
			fmt.Fprintf(&out, "<U+%04X>", r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func isUnprintable(r rune) bool {
	switch r {
	case '\n', '\t', 0x200c, 0x200d: // the joiners belong to emoji and to several scripts
		return false
	}
	return unicode.IsControl(r) || r > unicode.MaxASCII && unicode.In(r, unicode.Cf, unicode.Zl, unicode.Zp)
}
