package declaration

import (
	"maps"
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/value"
)

// written returns what a declaration spells out, whatever its layout and comments. Nothing is evaluated:
// each value but a struct or a list is a string that holds its CUE.
func (s *source) written() value.Map {
	return pick.Map(s.writtenAs([]ast.Expr{&ast.StructLit{Elts: s.tree.Decls}}))
}

// writtenAs returns the value of a field that is written in one or more parts.
func (s *source) writtenAs(parts []ast.Expr) value.Value {
	var texts []string
	for _, part := range parts {
		if structsIn(part) != nil {
			return s.writtenFields(parts)
		}
		if lit, isList := part.(*ast.ListLit); isList && isClosed(lit) {
			items := value.List{}
			for _, item := range lit.Elts {
				items = append(items, s.writtenAs([]ast.Expr{item}))
			}
			return items
		}
		if text, isText := textOf(part); isText {
			texts = append(texts, quote(text))
		} else {
			texts = append(texts, s.spelling(part))
		}
	}
	return value.String(strings.Join(texts, " & "))
}

func (s *source) writtenFields(parts []ast.Expr) value.Map {
	fields, values := value.Map{}, valuesByName(parts)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		fields = append(fields, value.Field{Key: name, Value: s.writtenAs(values[name])})
	}
	return fields
}

func (s *source) spelling(n ast.Node) string { return s.text[n.Pos().Offset():n.End().Offset()] }

func isClosed(lit *ast.ListLit) bool { return !slices.ContainsFunc(lit.Elts, isEllipsis) }
