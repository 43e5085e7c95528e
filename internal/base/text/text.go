// Package text turns the bytes of people's files into text, and text into something safe to print.
package text

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/dotpack/dotpack/diag"
)

// BOM is the byte order mark, as UTF-8.
const BOM = "\xef\xbb\xbf"

// Decode returns data as UTF-8 with LF line endings and no byte order mark.
// It reads UTF-16 too, which PowerShell writes. The error is a problem without a file.
func Decode(data []byte) (string, error) {
	if IsUTF16(data) {
		decoded, _, err := transform.Bytes(xunicode.BOMOverride(transform.Nop), data)
		if err != nil {
			return "", diag.Problem{Message: "is not valid UTF-16", Mend: "save the file as UTF-8"}
		}
		data = decoded
	}
	if err := CheckUTF8(data); err != nil {
		return "", err
	}
	if bytes.IndexByte(data, '\n') < 0 { // lines that end in CR alone would read as one
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	return LF(strings.TrimLeft(string(data), BOM)), nil
}

// CutBOM splits off a leading byte order mark, for code that edits a file and must keep its other bytes.
// Code that only reads a file calls Decode.
func CutBOM(content string) (mark, rest string) {
	rest = strings.TrimPrefix(content, BOM)
	return content[:len(content)-len(rest)], rest
}

// IsUTF16 reports whether data starts with a UTF-16 byte order mark.
func IsUTF16(data []byte) bool {
	return bytes.HasPrefix(data, []byte{0xff, 0xfe}) || bytes.HasPrefix(data, []byte{0xfe, 0xff})
}

// CheckUTF8 returns a problem, without a file, at the first byte that is not UTF-8 text.
func CheckUTF8(data []byte) error {
	if utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 {
		return nil
	}
	if IsUTF16(data) {
		return diag.Problem{Position: diag.Position{Line: 1}, Message: "is encoded as UTF-16", Mend: "save the file as UTF-8"}
	}
	offset := 0
	for {
		r, size := utf8.DecodeRune(data[offset:])
		if r == 0 || r == utf8.RuneError && size <= 1 {
			break
		}
		offset += size
	}
	return diag.Problem{
		Position: PositionAt(data, offset),
		Message:  fmt.Sprintf("byte 0x%02x is not UTF-8 text", data[offset]),
		Mend:     "save the file as UTF-8",
	}
}

// LF replaces each CRLF with LF.
func LF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// PositionAt returns the line and column of a byte offset.
func PositionAt(data []byte, offset int) diag.Position {
	before := data[:min(max(offset, 0), len(data))]
	return diag.Position{Line: bytes.Count(before, []byte("\n")) + 1, Column: len(before) - bytes.LastIndexByte(before, '\n')}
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
