package cueval

import (
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/token"
)

// place is what the syntax tells of the struct that a field is in.
type place struct {
	path         []cue.Selector
	isKnown      bool // path leads to the struct
	isRepeated   bool // it is in a list or a comprehension
	isConstraint bool // it is in a pattern, or in an optional or required field
	isDefinition bool
}

// walkFields visits each field of a file, at any depth.
func walkFields(file *ast.File, visit func(*ast.Field, place)) {
	var walk func(from ast.Node, in place)
	walk = func(from ast.Node, in place) {
		ast.Walk(from, func(n ast.Node) bool {
			inner := in
			switch n := n.(type) {
			case *ast.Field:
				visit(n, in)
				walk(n.Value, in.below(n))
				return false
			case *ast.Comprehension:
				inner.isRepeated = true
				walk(n.Value, inner)
				inner.isKnown = false
				for _, clause := range n.Clauses {
					walk(clause, inner)
				}
				if n.Fallback != nil {
					walk(n.Fallback.Body, inner)
				}
				return false
			case *ast.ListLit:
				inner.isKnown, inner.isRepeated = false, true
			case *ast.BinaryExpr:
				inner.isKnown = in.isKnown && n.Op == token.AND
			case *ast.File, *ast.StructLit, *ast.EmbedDecl, *ast.ParenExpr, *ast.Alias:
			default:
				inner.isKnown = false
			}
			if inner.isKnown == in.isKnown && inner.isRepeated == in.isRepeated {
				return true
			}
			walk(n, inner)
			return false
		}, nil)
	}
	walk(file, place{isKnown: true})
}

// below returns the place of the fields in a field's value.
func (p place) below(field *ast.Field) place {
	name, isStatic := staticName(field)
	if p.isKnown = p.isKnown && isStatic; p.isKnown {
		p.path = append(slices.Clip(p.path), selectorOf(field))
	}
	p.isConstraint = p.isConstraint || field.Constraint != token.ILLEGAL || patternOf(field) != nil
	p.isDefinition = p.isDefinition || isHelper(field) && strings.Contains(name, "#")
	return p
}

// staticName returns a field's name, unless only evaluation can tell it.
func staticName(field *ast.Field) (name string, isStatic bool) {
	name, _, err := ast.LabelName(field.Label)
	return name, err == nil && patternOf(field) == nil
}

// isHelper reports whether a field is hidden or a definition.
func isHelper(field *ast.Field) bool {
	name, isIdent, _ := ast.LabelName(field.Label) // a label without a name is neither
	return isIdent && isHelperName(name)
}

// patternOf returns the X of a field [X]: value, or nil.
func patternOf(field *ast.Field) ast.Expr {
	var label ast.Node = field.Label
	if alias, ok := label.(*ast.Alias); ok {
		label = alias.Expr
	}
	list, ok := label.(*ast.ListLit)
	if !ok || len(list.Elts) != 1 {
		return nil
	}
	if alias, ok := list.Elts[0].(*ast.Alias); ok {
		return alias.Expr
	}
	return list.Elts[0]
}

// selectorOf returns the selector of a field with a static name.
func selectorOf(field *ast.Field) cue.Selector {
	switch name, _ := staticName(field); {
	case !isHelper(field):
		return cue.Str(name)
	case strings.HasPrefix(name, "#"):
		return cue.Def(name)
	default:
		return cue.Hid(name, "_")
	}
}

// setsValue reports whether an expression gives a value or a default, and does more than limit one.
func setsValue(expr ast.Expr) bool {
	switch expr := expr.(type) {
	case *ast.BasicLit, *ast.Interpolation:
		return true
	case *ast.Ident:
		return len(expr.Name) > 1 && expr.Name[0] == '_' && expr.Name[1] != '#'
	case *ast.ParenExpr:
		return setsValue(expr.X)
	case *ast.Alias:
		return setsValue(expr.Expr)
	case *ast.UnaryExpr:
		return (expr.Op == token.MUL || expr.Op == token.SUB) && setsValue(expr.X)
	case *ast.BinaryExpr:
		if expr.Op == token.OR {
			return isDefault(expr.X) || isDefault(expr.Y)
		}
		return setsValue(expr.X) || setsValue(expr.Y)
	case *ast.ListLit:
		return slices.ContainsFunc(expr.Elts, setsValue)
	case *ast.StructLit:
		return slices.ContainsFunc(expr.Elts, func(decl ast.Decl) bool {
			field, ok := decl.(*ast.Field)
			return ok && field.Constraint == token.ILLEGAL && setsValue(field.Value)
		})
	}
	return false
}

// isDefault reports whether a part of a choice is marked with *, or is a choice with such a part.
func isDefault(part ast.Expr) bool {
	switch part := part.(type) {
	case *ast.UnaryExpr:
		return part.Op == token.MUL
	case *ast.BinaryExpr:
		return part.Op == token.OR && setsValue(part)
	}
	return false
}
