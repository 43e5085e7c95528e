package cueval

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/parser"
	"cuelang.org/go/cue/token"
)

// headAttributes returns the attributes that stand before all else in a file, where CUE looks for @if and @ignore.
func headAttributes(file *ast.File) (head []*ast.Attribute) {
	for _, decl := range file.Decls {
		attribute, ok := decl.(*ast.Attribute)
		if !ok {
			break
		}
		head = append(head, attribute)
	}
	return head
}

// StartsWith reports whether a file starts with an attribute of that name, such as "if".
func StartsWith(file *ast.File, name string) bool {
	return slices.ContainsFunc(headAttributes(file), func(a *ast.Attribute) bool { return a.Name() == name })
}

// Counts reports whether a file that unifies with a main one has a part in the result, given the values of tags.
func Counts(file *ast.File, values map[string]string) bool {
	return (&Document{given: TagValues{Values: values}}).includes(file)
}

// includes reports whether each @if of a file holds. It adds the names in them to d.Tags.
func (d *Document) includes(file *ast.File) bool {
	if StartsWith(file, "ignore") {
		return false
	}
	counts := true
	for _, attribute := range headAttributes(file) {
		key, body := attribute.Split()
		if key != "if" {
			continue
		}
		at := posOf(attribute.Pos())
		expr, err := parser.ParseExpr("", body)
		if err != nil {
			expr = nil
		}
		holds := d.holds(expr, at)
		counts = counts && holds
		if d.given.Values == nil {
			effect := "never counts"
			if holds {
				effect = "always counts"
			}
			d.warn(at, fmt.Sprintf("this file %s: %s", effect, cmp.Or(d.given.Why, "it takes no tags")), "remove the @if")
		}
	}
	return counts
}

func (d *Document) holds(expr ast.Expr, at Pos) bool {
	switch expr := expr.(type) {
	case *ast.Ident:
		return d.isOn(expr.Name, at)
	case *ast.ParenExpr:
		return d.holds(expr.X, at)
	case *ast.UnaryExpr:
		if expr.Op == token.NOT {
			return !d.holds(expr.X, at)
		}
	case *ast.BinaryExpr:
		if expr.Op == token.LAND || expr.Op == token.LOR {
			x, y := d.holds(expr.X, at), d.holds(expr.Y, at) // both, so that each name is noted
			return x && y || expr.Op == token.LOR && (x || y)
		}
	}
	d.Report(at, "@if takes only the names of tags, with !, && and ||", "write a condition such as @if(work && !laptop)")
	return false
}

// isOn reports whether a name was given alone, or as true.
func (d *Document) isOn(name string, at Pos) bool {
	d.Tags = append(d.Tags, Tag{Name: name})
	value, isGiven := d.given.Values[name]
	if value == "" {
		return isGiven
	}
	on, err := strconv.ParseBool(value)
	if err != nil {
		d.Report(at, fmt.Sprintf("the tag %s is in an @if, so it must be true or false", name),
			fmt.Sprintf("give it as -t %s or -t %[1]s=false", name))
	}
	return on
}
