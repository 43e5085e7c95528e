package cueval

import (
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/build"
	cueerrors "cuelang.org/go/cue/errors"
)

// build reports each word that names no field, and goes on without it, to find the other errors too.
func (d *Document) build(files []*ast.File, schema string) cue.Value {
	v := buildPackage(files, schema)
	unknown := map[Pos]bool{}
	for _, e := range cueerrors.Errors(v.Err()) {
		if isUnknownName(e) {
			unknown[posOf(e.Position())] = true
		}
	}
	if len(unknown) == 0 {
		return v
	}
	for _, file := range files {
		ast.Walk(file, nil, func(n ast.Node) {
			if word, ok := n.(*ast.Ident); ok && unknown[posOf(word.Pos())] {
				d.Report(posOf(word.Pos()), unknownName, unknownNameFix)
				word.Name = "_"
			}
		})
	}
	return buildPackage(files, schema)
}

// buildPackage unifies files. A definition that none of them has is looked up in the schema.
func buildPackage(files []*ast.File, schema string) cue.Value {
	ctx := newContext()
	var options []cue.BuildOption
	if slices.ContainsFunc(files, lacksDefinition) {
		options = append(options, cue.Scope(ctx.CompileString(schema)))
	}
	if len(files) == 1 {
		return ctx.BuildFile(files[0], options...)
	}
	instance := build.NewContext().NewInstance("", nil)
	for _, file := range files {
		if file.PackageName() == "" { // only the fields of a package's files can be referred to from another
			file.Decls = slices.DeleteFunc(file.Decls, isPackage)
			var clause ast.Decl = &ast.Package{Name: ast.NewIdent("files")}
			file.Decls = slices.Insert(file.Decls, len(headAttributes(file)), clause)
		}
		instance.Files = append(instance.Files, file)
	}
	return ctx.BuildInstance(instance, options...)
}

// misusesSchema returns CUE's objection to v, if the files use definitions of the schema.
func misusesSchema(files []*ast.File, v cue.Value) *rejection {
	if !slices.ContainsFunc(files, lacksDefinition) {
		return nil
	}
	if r := firstRejection(v.Validate(), ""); r != nil {
		return r
	}
	return firstRejection(v.Validate(cue.Concrete(true)), "")
}

// lenient returns a schema with the same definitions, each of which allows anything.
func lenient(schema string) string {
	var out strings.Builder
	for name := range readShapes(schema) {
		out.WriteString(name + ": _\n")
	}
	return out.String()
}

func lacksDefinition(file *ast.File) bool {
	return slices.ContainsFunc(file.Unresolved, func(word *ast.Ident) bool { return strings.HasPrefix(word.Name, "#") })
}

func isPackage(decl ast.Decl) bool {
	_, ok := decl.(*ast.Package)
	return ok
}
