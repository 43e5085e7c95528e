package declaration

import (
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/token"

	"github.com/dotpack/dotpack/value"
)

// occurrence is one place where a field is written. CUE lets a field be written several times.
type occurrence struct {
	entry *ast.Field
	whole fieldDecl // the entry with the labels that lead to it without braces, such as all of a: b: c: 1
}

// occurrences returns each place where the field at path is written out.
func (s *source) occurrences(path value.Path) []occurrence {
	var found []occurrence
	if len(path) == 1 {
		for _, field := range fieldsNamed(s.tree.Decls, path[0]) {
			found = append(found, occurrence{field.Field, field})
		}
		return found
	}
	for _, parent := range s.occurrences(path[:len(path)-1]) {
		for _, block := range structsIn(parent.entry.Value) {
			for _, field := range fieldsNamed(block.Elts, path[len(path)-1]) {
				if block.Lbrace.IsValid() {
					found = append(found, occurrence{field.Field, field})
				} else {
					found = append(found, occurrence{field.Field, parent.whole})
				}
			}
		}
	}
	return found
}

// fieldDecl is a field, and the declaration before it, if any.
type fieldDecl struct {
	*ast.Field
	previous ast.Decl
}

// fieldsNamed returns the fields called name in decls, and in the structs that they embed.
func fieldsNamed(decls []ast.Decl, name string) []fieldDecl {
	var found []fieldDecl
	var previous ast.Decl
	for _, decl := range decls {
		switch decl := decl.(type) {
		case *ast.Field:
			if label, ok := dataLabel(decl); ok && label == name {
				found = append(found, fieldDecl{decl, previous})
			}
		case *ast.EmbedDecl:
			for _, block := range structsIn(decl.Expr) {
				found = append(found, fieldsNamed(block.Elts, name)...)
			}
		}
		previous = decl
	}
	return found
}

// dataLabel returns a field's name, unless it is computed, hidden (_x) or a definition (#X).
func dataLabel(field *ast.Field) (string, bool) {
	label, isIdent, err := ast.LabelName(field.Label)
	return label, err == nil && (!isIdent || strings.IndexAny(label, "_#") != 0)
}

// structsIn returns the struct literals that expr is certain to include: both of a & b, and neither of a | b.
func structsIn(expr ast.Expr) []*ast.StructLit {
	switch expr := expr.(type) {
	case *ast.StructLit:
		return []*ast.StructLit{expr}
	case *ast.ParenExpr:
		return structsIn(expr.X)
	case *ast.BinaryExpr:
		if expr.Op == token.AND {
			return append(structsIn(expr.X), structsIn(expr.Y)...)
		}
	}
	return nil
}

// walkReferences visits each node of the tree except the plain labels of fields.
func walkReferences(tree ast.Node, visit func(ast.Node)) {
	labels := map[ast.Node]bool{}
	ast.Walk(tree, func(n ast.Node) bool {
		if field, ok := n.(*ast.Field); ok {
			labels[field.Label] = true
		}
		if !labels[n] {
			visit(n)
		}
		return true
	}, nil)
}

func isLiteral(expr ast.Expr) bool {
	switch expr := expr.(type) {
	case *ast.BasicLit:
		return true
	case *ast.UnaryExpr:
		return expr.Op == token.SUB && isLiteral(expr.X)
	case *ast.ListLit:
		return !slices.ContainsFunc(expr.Elts, func(item ast.Expr) bool { return !isLiteral(item) })
	case *ast.StructLit:
		return !slices.ContainsFunc(expr.Elts, func(decl ast.Decl) bool {
			field, ok := decl.(*ast.Field)
			return !ok || !isLiteral(field.Value)
		})
	}
	return false
}
