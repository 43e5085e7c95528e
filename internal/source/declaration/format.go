package declaration

import (
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/literal"
	"cuelang.org/go/cue/token"

	"github.com/dotpack/dotpack/value"
)

// format returns v as CUE, on one line.
func (s *source) format(v value.Value) string {
	var parts []string
	switch v := v.(type) {
	case value.String:
		return quote(string(v))
	case value.List:
		for _, item := range v {
			parts = append(parts, s.format(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case value.Map:
		for _, field := range v {
			parts = append(parts, s.label(field.Key)+": "+s.format(field.Value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return string(value.JSON(v))
}

// formatField returns a field for [source.structLines]. A struct with one field needs no braces.
func (s *source) formatField(name string, v value.Value) string {
	var parts []string
	switch v := v.(type) {
	case value.List:
		for _, item := range v {
			parts = append(parts, s.format(item))
		}
		return s.label(name) + ": " + listOf(parts, "\t")
	case value.Map:
		for _, field := range v {
			parts = append(parts, s.formatField(field.Key, field.Value))
		}
		if len(parts) == 1 {
			return s.label(name) + ": " + parts[0]
		} else if len(parts) > 1 {
			return s.label(name) + ": {\n" + strings.Join(parts, "\n") + "\n}"
		}
	}
	return s.label(name) + ": " + s.format(v)
}

// label quotes a name that is no identifier, or that the file refers to, such as an imported "list".
// Unquoted, the new field would take over that reference.
func (s *source) label(name string) string {
	plain := !ast.StringLabelNeedsQuoting(name) && (token.Lookup(name) == token.IDENT || name == "if")
	walkReferences(s.tree, func(n ast.Node) {
		if word, ok := n.(*ast.Ident); ok && word.Name == name {
			plain = false
		}
	})
	if plain {
		return name
	}
	return quote(name)
}

func quote(s string) string { return literal.String.Quote(s) }

func quoteAll(texts []string) []string {
	quoted := make([]string, len(texts))
	for i, s := range texts {
		quoted[i] = quote(s)
	}
	return quoted
}

func list(texts []string) string { return listOf(quoteAll(texts), "\t") }
