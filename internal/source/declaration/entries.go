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

// EditEntries is [EditEntry] for many entries. The result is evaluated once, and the edits that
// only replace values are made in one pass.
func EditEntries(file string, data []byte, edits []Edit) ([]byte, error) {
	original, err := parse(file, data)
	if err != nil {
		return nil, err
	}
	var cuts []cut
	var others []Edit
	sections := map[string]map[string][]ast.Expr{}
	for _, e := range edits {
		if sections[e.Section] == nil {
			sections[e.Section] = valuesByName(valuesIn(original.tree.Decls, nil)[e.Section])
		}
		if own, ok := original.cutsInStruct(sections[e.Section][e.Name], e.Before, e.After); ok {
			cuts = append(cuts, own...)
		} else {
			others = append(others, e)
		}
	}
	s, err := parse(file, original.withCuts(cuts))
	for i := 0; i < len(others) && err == nil; i++ {
		s, err = s.editStruct(value.Path{others[i].Section, others[i].Name}, others[i].Before, others[i].After)
	}
	if err != nil {
		return nil, err
	}
	return s.bytesAfter(original)
}

// cut puts text of one line in the place of an expression.
type cut struct {
	ast.Expr
	with string
}

// valuesByName returns the expressions that each field has in the given spellings of a struct.
func valuesByName(spellings []ast.Expr) map[string][]ast.Expr {
	values := map[string][]ast.Expr{}
	for _, spelled := range spellings {
		for _, block := range blocksOf(spelled) {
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
			if label, isIdent, err := ast.LabelName(decl.Label); err == nil && (!isIdent || !isHidden(label)) {
				values[label] = append(values[label], decl.Value)
			}
		case *ast.EmbedDecl:
			for _, block := range blocksOf(decl.Expr) {
				valuesIn(block.Elts, values)
			}
		}
	}
	return values
}

// cutsInStruct fails for an edit that adds or removes a field, or changes one that CUE computes.
func (s *source) cutsInStruct(spellings []ast.Expr, before, after value.Map) (cuts []cut, ok bool) {
	if len(before) != len(after) {
		return nil, false
	}
	values := valuesByName(spellings)
	for _, field := range after {
		old, spelled := before.Get(field.Key), values[field.Key]
		oldFields, wasMap := old.(value.Map)
		var own []cut
		switch fields, isMap := field.Value.(value.Map); {
		case value.Equal(old, field.Value):
			ok = true
		case wasMap && isMap:
			own, ok = s.cutsInStruct(spelled, oldFields, fields)
		case old == nil, len(spelled) != 1, !isLiteral(spelled[0]):
			ok = false
		default:
			own, ok = s.cutsInValue(spelled[0], field.Value)
		}
		if cuts = append(cuts, own...); !ok {
			return nil, false
		}
	}
	return cuts, true
}

// cutsInValue fails for a list that grows.
func (s *source) cutsInValue(old ast.Expr, v value.Value) (cuts []cut, ok bool) {
	lit, wasList := old.(*ast.ListLit)
	items, isList := v.(value.List)
	if !wasList || !isList || len(items) < len(lit.Elts) {
		return []cut{{old, s.spell(v)}}, true
	} else if len(items) > len(lit.Elts) {
		return nil, false
	}
	for i, item := range items {
		own, ok := s.cutsInValue(lit.Elts[i], item)
		if cuts = append(cuts, own...); !ok {
			return nil, false
		}
	}
	return cuts, true
}

// withCuts returns the file's bytes with cuts made, none of which lies inside another.
func (s *source) withCuts(cuts []cut) []byte {
	slices.SortFunc(cuts, func(a, b cut) int { return a.Pos().Offset() - b.Pos().Offset() })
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
	for _, c := range cuts {
		out = append(append(out, s.data[copied:advance(c.Pos().Offset())]...), c.with...)
		copied = advance(c.End().Offset())
	}
	return append(out, s.data[copied:]...)
}
