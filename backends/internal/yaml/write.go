package yaml

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dotpack/dotpack/backends/internal/align"
	"github.com/dotpack/dotpack/backends/internal/flow"
	"github.com/dotpack/dotpack/backends/internal/splice"
	"github.com/dotpack/dotpack/value"
)

// style is how far a file indents a block below its key.
type style struct{ mapStep, listStep int }

// styleOf follows the first nested map and the first nested list.
func styleOf(top node) style {
	s := style{listStep: -1}
	s.learn(top)
	s.mapStep = cmp.Or(s.mapStep, 2)
	if s.listStep < 0 {
		s.listStep = s.mapStep
	}
	return s
}

func (s *style) learn(parent node) {
	for _, e := range parent.entries {
		if e.key != nil && e.entries != nil {
			step := e.indent - parent.indent
			if isList := e.entries[0].key == nil; isList && s.listStep < 0 {
				s.listStep = step
			} else if !isList && s.mapStep == 0 {
				s.mapStep = step
			}
		}
		s.learn(e.node)
	}
}

func (s style) step(v value.Value) int {
	if _, isList := v.(value.List); isList {
		return s.listStep
	}
	return s.mapStep
}

func syntax(src string) flow.Syntax {
	return flow.Syntax{
		Scalar:  func(v value.Value) string { return spell(v, true) },
		Key:     func(key value.Path) string { return spell(value.String(key[0]), true) + ": " },
		Comment: flow.HashComment,
		EOL:     splice.EOL(src), Unit: "  ", Gap: " ",
	}
}

// isBlock reports whether v is written on lines of its own.
func isBlock(v value.Value) bool {
	fields, _ := v.(value.Map)
	list, _ := v.(value.List)
	return len(fields)+len(list) > 0
}

func (e *editor) writeBlock(v value.Value, indent int, at flow.Context) string {
	var out strings.Builder
	switch v := v.(type) {
	case value.Map:
		for _, field := range v {
			out.WriteString(e.writeEntry(align.Entry{Key: value.Path{field.Key}, Value: field.Value}, indent, at))
		}
	case value.List:
		for _, element := range v {
			out.WriteString(e.writeEntry(align.Entry{Value: element}, indent, at))
		}
	}
	return out.String()
}

func (e *editor) writeEntry(added align.Entry, indent int, parent flow.Context) string {
	if !e.CanIndent(indent) {
		return ""
	}
	head := "-"
	if added.Key != nil {
		head = spell(value.String(added.Key[0]), false) + ":"
	}
	written := e.writeValue(added.Value, added.Key != nil, indent, parent.Under(added.Key...))
	return strings.Repeat(" ", indent) + head + written
}

// writeValue spells what follows a colon or a dash.
func (e *editor) writeValue(v value.Value, isField bool, indent int, at flow.Context) string {
	switch {
	case isBlock(v) && isField:
		return e.EOL + e.writeBlock(v, indent+e.step(v), at)
	case isBlock(v):
		block := e.writeBlock(v, indent+len("- "), at) // empty after a refusal
		return block[min(len(block), indent+len("-")):]
	case v == value.Null{} && isField:
		return e.EOL
	}
	return " " + e.writeInline(v, at) + e.EOL
}

func (e *editor) writeInline(v value.Value, at flow.Context) string {
	if _, isText := v.(value.String); isText {
		return spell(v, false)
	}
	return e.Write(v, at)
}

// spell writes a scalar on one line, so that YAML 1.1 and 1.2 read the same.
func spell(v value.Value, inFlow bool) string {
	switch v := v.(type) {
	case value.String:
		if utf8.ValidString(string(v)) && isPlain(string(v), inFlow) {
			return string(v)
		}
	case value.Number:
		// YAML 1.1 wants a point before an exponent, and a sign in it.
		if mantissa, power, found := strings.Cut(strings.ToLower(string(v)), "e"); found {
			if !strings.Contains(mantissa, ".") {
				mantissa += ".0"
			}
			if !strings.HasPrefix(power, "-") {
				power = "+" + strings.TrimPrefix(power, "+")
			}
			return mantissa + "e" + power
		}
	}
	return flow.Literal(v)
}

// isPlain reports whether every reader takes text, unquoted, for that string.
// Numbers and dates start with a digit, a sign or a point, so few of those starts are allowed.
func isPlain(text string, inFlow bool) bool {
	first, _ := utf8.DecodeRuneInString(text)
	if !unicode.IsLetter(first) && first != '/' && !strings.HasPrefix(text, "./") {
		return false
	}
	if len(text) <= len("false") {
		switch strings.ToLower(text) {
		case "y", "n", "yes", "no", "on", "off", "true", "false", "null":
			return false
		}
	}
	unsafe := func(r rune) bool { return flow.NeedsEscape(r) || r != ' ' && unicode.IsSpace(r) }
	return !strings.ContainsFunc(text, unsafe) &&
		!strings.Contains(text, ": ") && !strings.Contains(text, " #") && !strings.Contains(text, "---") &&
		!strings.HasSuffix(text, ":") && !strings.HasSuffix(text, " ") &&
		(!inFlow || !strings.ContainsAny(text, ",[]{}:?")) && !isExponent(text)
}

// isExponent reports whether text is like e3, which some readers take for a number.
func isExponent(text string) bool {
	return len(text) > 1 && (text[0] == 'e' || text[0] == 'E') && strings.Trim(text[1:], "+-0123456789") == ""
}
