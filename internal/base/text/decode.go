package text

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/dotpack/dotpack/diag"
)

// BOM is the byte order mark, for tests to build files with. Other code calls the functions of this file.
const BOM = "\ufeff"

const saveAsUTF8 = "save the file as UTF-8"

// Decode returns a file's text, with LF line endings and no byte order mark. It reads UTF-8, and UTF-16 as
// PowerShell writes it. The error is a problem without a file.
func Decode(data []byte) (string, error) {
	decoded, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	if err != nil || !utf8.ValidString(decoded) || strings.Contains(decoded, "\x00") {
		return "", CheckUTF8(data)
	}
	return normalize(decoded), nil
}

// normalize takes out of a text what differs by the tool that saved it.
func normalize(content string) string {
	content = strings.TrimLeft(content, BOM) // a tool that adds a mark may add it to a text that has one
	if !strings.Contains(content, "\n") {    // lines that end in CR alone would read as one
		return strings.ReplaceAll(content, "\r", "\n")
	}
	return LF(content)
}

// CutBOM splits off a leading byte order mark, for code that edits a file and must keep its other bytes.
// Code that only reads a file calls Decode.
func CutBOM(content string) (mark, rest string) {
	rest = strings.TrimPrefix(content, BOM)
	return content[:len(content)-len(rest)], rest
}

// Editable is CutBOM for an editor that may also convert a file: UTF-16 comes back as Decode gives it.
func Editable(data []byte) (mark, rest string, err error) {
	if IsUTF16(data) {
		rest, err = Decode(data)
		return "", rest, err
	}
	mark, rest = CutBOM(string(data))
	return mark, rest, nil
}

// IsBOM reports whether r is the byte order mark.
func IsBOM(r rune) bool { return r == '\ufeff' }

// HasBOM reports whether data starts with the byte order mark of UTF-8 or UTF-16.
func HasBOM(data []byte) bool { return bytes.HasPrefix(data, []byte(BOM)) || IsUTF16(data) }

// IsUTF16 reports whether data starts with the byte order mark of UTF-16. It is for code that must not
// treat such a file as bytes, as an editor that refuses it does. A reader has no need to ask.
func IsUTF16(data []byte) bool {
	return bytes.HasPrefix(data, []byte{0xff, 0xfe}) || bytes.HasPrefix(data, []byte{0xfe, 0xff})
}

// CheckUTF8 returns a problem, without a file, at the first byte that is not UTF-8 text.
func CheckUTF8(data []byte) error {
	if utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 {
		return nil
	}
	if IsUTF16(data) {
		return diag.Problem{Position: diag.Position{Line: 1}, Message: "is encoded as UTF-16", Mend: saveAsUTF8}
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
		Mend:     saveAsUTF8,
	}
}
