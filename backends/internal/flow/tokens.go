package flow

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/value"
)

// Skip returns the offset of the first byte of src, from at on, that is neither space nor comment.
func Skip(src string, at int, comment func(string) int) int {
	for at < len(src) {
		switch src[at] {
		case ' ', '\t', '\r', '\n':
			at++
		default:
			length := comment(src[at:])
			if length == 0 {
				return at
			}
			at += length
		}
	}
	return at
}

// HashComment is the Comment of a format whose comments run from # to the end of the line.
func HashComment(s string) int {
	if !strings.HasPrefix(s, "#") {
		return 0
	}
	line, _, _ := strings.Cut(s, "\n")
	return len(strings.TrimSuffix(line, "\r"))
}

// Quote spells text between double quotes, with the escapes that JSON, TOML and YAML all read.
func Quote(text string) string {
	var out strings.Builder
	out.Grow(len(text) + 2)
	out.WriteByte('"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out.WriteByte('\\')
			out.WriteRune(r)
		case r == '\n':
			out.WriteString(`\n`)
		case r == '\r':
			out.WriteString(`\r`)
		case r == '\t':
			out.WriteString(`\t`)
		case NeedsEscape(r):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	out.WriteByte('"')
	return out.String()
}

// NeedsEscape reports whether some reader rejects r, or takes it for the end of a line.
func NeedsEscape(r rune) bool {
	isControl := r < ' ' || r >= 0x7f && r <= 0x9f
	return isControl || r == 0x2028 || r == 0x2029 || text.IsBOM(r) || r == 0xfffe || r == 0xffff
}

// Literal spells null, a boolean or a number as JSON does, and a string with [Quote].
func Literal(v value.Value) string {
	switch v := v.(type) {
	case value.String:
		return Quote(string(v))
	case value.Number:
		return string(v)
	case value.Bool:
		return strconv.FormatBool(bool(v))
	}
	return "null"
}
