package declaration

import (
	"bytes"
	"slices"

	"cuelang.org/go/cue/ast"

	"github.com/dotpack/dotpack/value"
)

// Edit is a change to one named entry of a section, such as a server of mcp.
type Edit struct {
	Section, Name string
	Before, After value.Map
}

// EditEntries is [Editor.EditEntry] for many entries in one file, whose bytes it takes and returns.
// The result is evaluated once, and the edits that only replace values are made in one pass.
func (e *Editor) EditEntries(file string, data []byte, edits []Edit) ([]byte, error) {
	original, err := parse(e.whole, file, data)
	if err != nil {
		return nil, err
	}
	var replacements []replacement
	var others []Edit
	sections := map[string]map[string][]ast.Expr{}
	for _, edit := range edits {
		if sections[edit.Section] == nil {
			sections[edit.Section] = valuesByName(valuesIn(original.tree.Decls, nil)[edit.Section])
		}
		if own, ok := original.structReplacements(sections[edit.Section][edit.Name], edit.Before, edit.After); ok {
			replacements = append(replacements, own...)
		} else {
			others = append(others, edit)
		}
	}
	s, err := original.with(original.withReplacements(replacements))
	for i := 0; i < len(others) && err == nil; i++ {
		s, err = s.editStruct(value.Path{others[i].Section, others[i].Name}, others[i].Before, others[i].After)
	}
	if err != nil {
		return nil, err
	}
	return s.validatedBytes(original)
}

// replacement is an expression and the single line of text that replaces it.
type replacement struct {
	ast.Expr
	with string
}

// valuesByName returns the expressions that each field has in a struct that is written in several parts.
func valuesByName(parts []ast.Expr) map[string][]ast.Expr {
	values := map[string][]ast.Expr{}
	for _, part := range parts {
		for _, block := range structsIn(part) {
			valuesIn(block.Elts, values)
		}
	}
	return values
}

func valuesIn(decls []ast.Decl, values map[string][]ast.Expr) map[string][]ast.Expr {
	if values == nil {
		values = map[string][]ast.Expr{}
	}
	for _, decl := range decls {
		switch decl := decl.(type) {
		case *ast.Field:
			if label, ok := dataLabel(decl); ok {
				values[label] = append(values[label], decl.Value)
			}
		case *ast.EmbedDecl:
			for _, block := range structsIn(decl.Expr) {
				valuesIn(block.Elts, values)
			}
		}
	}
	return values
}

// structReplacements fails for an edit that adds or removes a field, or changes one that CUE computes.
func (s *source) structReplacements(parts []ast.Expr, before, after value.Map) (all []replacement, ok bool) {
	if len(before) != len(after) {
		return nil, false
	}
	values := valuesByName(parts)
	for _, field := range after {
		old, exprs := before.Get(field.Key), values[field.Key]
		oldFields, wasMap := old.(value.Map)
		var own []replacement
		switch fields, isMap := field.Value.(value.Map); {
		case value.Equal(old, field.Value):
			ok = true
		case wasMap && isMap:
			own, ok = s.structReplacements(exprs, oldFields, fields)
		case old == nil, len(exprs) != 1, !isLiteral(exprs[0]):
			ok = false
		default:
			own, ok = s.valueReplacements(exprs[0], field.Value)
		}
		if !ok {
			return nil, false
		}
		all = append(all, own...)
	}
	return all, true
}

// valueReplacements fails for a list that grows or shrinks.
func (s *source) valueReplacements(old ast.Expr, v value.Value) (all []replacement, ok bool) {
	lit, wasList := old.(*ast.ListLit)
	items, isList := v.(value.List)
	if !wasList || !isList {
		return []replacement{{old, s.format(v)}}, true
	}
	if len(items) != len(lit.Elts) {
		return nil, false
	}
	for i, item := range items {
		own, ok := s.valueReplacements(lit.Elts[i], item)
		if !ok {
			return nil, false
		}
		all = append(all, own...)
	}
	return all, true
}

// withReplacements returns the file's bytes with the replacements made. None may lie inside another.
func (s *source) withReplacements(replacements []replacement) []byte {
	slices.SortFunc(replacements, func(a, b replacement) int { return a.Pos().Offset() - b.Pos().Offset() })
	var out []byte
	copied, at, offset := 0, s.dataOffset(0), 0
	advance := func(to int) int {
		for ; offset < to; offset, at = offset+1, at+1 {
			if bytes.HasPrefix(s.data[at:], []byte("\r\n")) {
				at++
			}
		}
		return at
	}
	for _, c := range replacements {
		out = append(append(out, s.data[copied:advance(c.Pos().Offset())]...), c.with...)
		copied = advance(c.End().Offset())
	}
	return append(out, s.data[copied:]...)
}
