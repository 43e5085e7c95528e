package cueval

import (
	"fmt"
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/format"
	"cuelang.org/go/cue/token"

	"github.com/dotpack/dotpack/diag"
)

// warnOfIgnored warns of what the files that count say and CUE passes over.
func (d *Document) warnOfIgnored(parsed *syntax, files []*ast.File, root *Node) {
	d.warnOfPackages(files)
	w := ignoredFinder{Document: d, root: root, used: parsed.used, written: map[string][]*ast.Field{}}
	for _, file := range files {
		walkFields(file, func(field *ast.Field, _ place) {
			if name, ok := staticName(field); ok && field.Constraint == token.ILLEGAL {
				w.written[name] = append(w.written[name], field)
			}
		})
	}
	for _, file := range files {
		d.warnOfAttributes(file, file == parsed.file)
		walkFields(file, func(field *ast.Field, in place) {
			switch {
			case posOf(field.Pos()).Line == 0: // the user did not write it
			case isHelper(field):
				w.checkHelper(field)
			case in.isDefinition || in.isConstraint || !setsValue(field.Value):
			case field.Constraint == token.OPTION:
				w.checkOptional(field, in)
			case patternOf(field) != nil:
				w.checkPattern(field, in)
			}
		})
	}
}

func (d *Document) warnOfPackages(files []*ast.File) {
	var first *ast.Ident
	for _, file := range files {
		for _, decl := range file.Decls {
			clause, ok := decl.(*ast.Package)
			switch {
			case !ok || posOf(clause.Pos()).Line == 0:
			case first == nil:
				first = clause.Name
			case first.Name != clause.Name.Name:
				d.warn(posOf(clause.Name.Pos()),
					fmt.Sprintf("this file is of package %s, yet it unifies with those of package %s", clause.Name, first),
					"give all files one package name, or start this one with @ignore() to leave it out")
			}
		}
	}
}

func (d *Document) warnOfAttributes(file *ast.File, isMain bool) {
	head, onField := headAttributes(file), map[*ast.Attribute]bool{}
	ast.Walk(file, func(n ast.Node) bool {
		if field, ok := n.(*ast.Field); ok {
			for _, attribute := range field.Attrs {
				onField[attribute] = true
			}
		}
		attribute, ok := n.(*ast.Attribute)
		if !ok {
			return true
		}
		name, isHead := attribute.Name(), slices.Contains(head, attribute)
		why, fix := "", "remove it, or make it a comment"
		switch choosesFile := name == "if" || name == "ignore"; {
		case name == "tag" && onField[attribute], name == "experiment" && isHead, choosesFile && isHead && !isMain:
			return true
		case name == "tag":
			why, fix = ": it is on no field", "put it after a field's value, on the same line"
		case choosesFile && isHead:
			why, fix = ": this file always counts", "remove it, and put the fields that depend on a tag in an if clause"
		case choosesFile:
			why, fix = ": it is not at the start of a file", "move it there, or put the fields in an if clause"
		case name == "embed" || name == "extern":
			why, fix = ": "+readsNoFile, readsNoFileFix
		}
		d.warn(posOf(attribute.Pos()), "@"+name+" has no effect"+why, fix)
		return true
	}, nil)
}

const (
	readsNoFile    = "evaluation reads no other file"
	readsNoFileFix = "remove it, and write the value out"
)

// embedProblems returns the fields that wait for the value of an @embed, if the evaluation lacks a value.
func (d *Document) embedProblems(files []*ast.File) (causes []diag.Problem) {
	if !d.isUnfinished {
		return nil
	}
	for _, file := range files {
		walkFields(file, func(field *ast.Field, _ place) {
			for _, attribute := range field.Attrs {
				if attribute.Name() == "embed" && !setsValue(field.Value) {
					at := posOf(attribute.Pos())
					causes = append(causes, d.problem(at, "@embed gives no value: "+readsNoFile, readsNoFileFix))
				}
			}
		})
	}
	return causes
}

type ignoredFinder struct {
	*Document
	root    *Node
	used    map[string]bool
	written map[string][]*ast.Field // the fields that are neither optional nor required, by name
}

func (w ignoredFinder) checkHelper(field *ast.Field) {
	name, _ := staticName(field)
	_, hasAlias := field.Label.(*ast.Alias) // CUE refuses an alias that nothing refers to
	if w.used[name] || hasAlias || field.Alias != nil || isAssertion(w.written[name]) {
		return
	}
	fix := fmt.Sprintf("use it or remove it; for a field of that name, write %q", name)
	if strings.Contains(name, "#") {
		fix = fmt.Sprintf("use it, as in name: %s & {...}, or remove it", name)
	}
	w.warn(posOf(field.Pos()), "nothing refers to "+name+", so it has no effect", fix)
}

// isAssertion reports whether the parts of a field unify something computed with another value, as in
// _ok: true & len(x) > 0. Its effect is the error when they disagree.
func isAssertion(parts []*ast.Field) bool {
	var values []ast.Expr
	for _, part := range parts {
		values = append(values, conjuncts(part.Value)...)
	}
	isStruct := func(expr ast.Expr) bool {
		_, ok := expr.(*ast.StructLit)
		return ok
	}
	return len(values) > 1 && slices.ContainsFunc(values, isComputed) && !slices.ContainsFunc(values, isStruct)
}

func isComputed(expr ast.Expr) bool {
	switch expr := expr.(type) {
	case *ast.BinaryExpr:
		return expr.Op != token.OR
	case *ast.Ident:
		return expr.Node != nil && !strings.Contains(expr.Name, "#")
	case *ast.CallExpr, *ast.SelectorExpr, *ast.IndexExpr:
		return true
	}
	return false
}

// conjuncts returns a and b for a & b.
func conjuncts(expr ast.Expr) []ast.Expr {
	switch expr := expr.(type) {
	case *ast.ParenExpr:
		return conjuncts(expr.X)
	case *ast.BinaryExpr:
		if expr.Op == token.AND {
			return append(conjuncts(expr.X), conjuncts(expr.Y)...)
		}
	}
	return []ast.Expr{expr}
}

func (w ignoredFinder) checkOptional(field *ast.Field, in place) {
	name, isStatic := staticName(field)
	parent, isTraced := w.nodeAt(in)
	if !isStatic || parent.Get(name) != nil || (!isTraced || in.isRepeated) && w.written[name] != nil {
		return
	}
	w.warn(posOf(field.Pos()), name+"? has no effect: an optional field only limits a value, and sets none",
		"remove the ?")
}

func (w ignoredFinder) checkPattern(field *ast.Field, in place) {
	parent, isTraced := w.nodeAt(in)
	if !isTraced || in.isRepeated {
		return
	}
	if fields := parent.SortedFields(); len(fields) > 0 {
		ctx := newContext()
		written, _ := format.Node(patternOf(field)) // what does not compile alone is taken to match
		pattern := ctx.CompileBytes(written)
		if pattern.Err() != nil || slices.ContainsFunc(fields, func(n *Node) bool {
			return pattern.Unify(ctx.Encode(n.Key)).Err() == nil
		}) {
			return
		}
	}
	w.warn(posOf(field.Pos()), "this pattern matches no field, so it has no effect",
		"a pattern adds to the fields that are declared here, and declares none; for one field, write its name without [ ]")
}

// nodeAt returns the struct at a place, or nil if there is none. isTraced is false if the data cannot tell.
func (w ignoredFinder) nodeAt(in place) (n *Node, isTraced bool) {
	n = w.root
	for _, selector := range in.path {
		if selector.LabelType() != cue.StringLabel {
			return nil, false
		}
		n = n.Get(selector.Unquoted())
	}
	if !in.isKnown {
		return nil, false
	}
	return n, true
}
