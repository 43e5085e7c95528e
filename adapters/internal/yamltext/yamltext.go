// Package yamltext writes frontmatter in the plain part of YAML that even the hosts' home-made readers accept:
// block collections, and each scalar on one line.
package yamltext

import (
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/value"
)

// Markdown returns body with fields as its frontmatter. An opaque value is written as it stands.
func Markdown(fields value.Map, body string) []byte {
	out := make([]byte, 0, len(body)+64*len(fields)+16)
	// A body that opens with a rule would be taken for frontmatter.
	if len(fields) > 0 || strings.HasPrefix(body, "---") {
		out = append(appendFields(append(out, "---\n"...), fields, 0), "---\n"...)
	}
	out = append(out, body...)
	if body != "" && !strings.HasSuffix(body, "\n") {
		out = append(out, '\n')
	}
	return out
}

// Fields returns the lines of some fields.
func Fields(fields value.Map) string { return string(appendFields(nil, fields, 0)) }

// Bare returns a value that is written without quotes.
func Bare(text string) value.Value {
	return value.Opaque{What: bare, Text: strings.Join(strings.Fields(text), " ")}
}

const bare = "bare text"

func appendFields(out []byte, fields value.Map, depth int) []byte {
	for _, field := range fields {
		out = appendText(indent(out, depth), field.Key)
		out = appendValue(append(out, ':'), field.Value, depth+1)
	}
	return out
}

func appendValue(out []byte, v value.Value, depth int) []byte {
	switch v := v.(type) {
	case value.Map:
		if len(v) > 0 {
			return appendFields(append(out, '\n'), v, depth)
		}
	case value.List:
		if len(v) > 0 {
			out = append(out, '\n')
			for _, item := range v {
				out = appendValue(append(indent(out, depth), '-'), item, depth+1)
			}
			return out
		}
	case value.String:
		return append(appendText(append(out, ' '), string(v)), '\n')
	case value.Opaque:
		if v.What == bare {
			return append(out, " "+v.Text+"\n"...)
		}
	}
	return append(append(append(out, ' '), value.JSON(v)...), '\n')
}

func indent(out []byte, depth int) []byte {
	for range depth {
		out = append(out, "  "...)
	}
	return out
}

// appendText quotes all but the plainest text. Each of Go's escapes is also YAML's.
func appendText(out []byte, text string) []byte {
	if isPlain(text) {
		return append(out, text...)
	}
	return strconv.AppendQuote(out, text)
}

func isPlain(text string) bool {
	if text == "" || !isLetter(rune(text[0])) || text[len(text)-1] == ' ' {
		return false
	}
	if len(text) <= len("false") {
		switch strings.ToLower(text) {
		case "true", "false", "null", "yes", "no", "on", "off", "y", "n":
			return false
		}
	}
	return !strings.ContainsFunc(text, func(r rune) bool {
		return !isLetter(r) && (r < '0' || r > '9') && !strings.ContainsRune(" _-.,/()", r)
	})
}

func isLetter(r rune) bool { return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' }
