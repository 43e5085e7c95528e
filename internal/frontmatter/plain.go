package frontmatter

import (
	"strings"
	"unicode"

	"github.com/dotpack/dotpack/value"
)

// plainLines bounds the fast path, whose search for a repeated key is quadratic.
const plainLines = 32

// plainFields reads frontmatter that is only `key: text` lines; most is, and a YAML parser is slow.
// It declines anything of which YAML could make something else.
func plainFields(source string) (value.Map, bool) {
	count := strings.Count(source, "\n")
	if count > plainLines {
		return nil, false
	}
	fields := make(value.Map, 0, count)
	for line := range strings.Lines(source) {
		key, text, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ": ")
		if !isWord(key) || !isPlainText(key) || fields.Get(key) != nil {
			return nil, false
		}
		switch {
		case text == "true" || text == "false":
			fields = append(fields, value.Field{Key: key, Value: value.Bool(text == "true")})
		case isPlainText(text):
			fields = append(fields, value.Field{Key: key, Value: value.String(text)})
		default:
			return nil, false
		}
	}
	return fields, true
}

// isPlainText reports whether YAML reads text, unquoted, as that same string.
func isPlainText(text string) bool {
	if text == "" || !isLetter(rune(text[0])) || strings.HasSuffix(text, ":") || strings.HasSuffix(text, " ") ||
		strings.Contains(text, ": ") || strings.Contains(text, " #") {
		return false
	}
	if strings.EqualFold(text, "true") || strings.EqualFold(text, "false") || strings.EqualFold(text, "null") {
		return false
	}
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) || r == unicode.ReplacementChar })
}

// isWord reports whether key is spelled as field names are.
func isWord(key string) bool {
	const longest = 128
	return key != "" && len(key) <= longest && key[0] != '-' && !strings.ContainsFunc(key, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.$/", r)
	})
}

func isLetter(r rune) bool { return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' }
