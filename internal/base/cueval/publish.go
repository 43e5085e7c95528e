package cueval

import (
	"fmt"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/format"
	"cuelang.org/go/cue/parser"
)

// AsPackage returns the schema as a file of a CUE package, by which the cue command checks the package's other files
// against a definition. The definition's fields stand at the top level, since embedding it there would not close it.
func (s *Schema) AsPackage(name, definition string) (string, error) {
	if !ast.IsValidIdent(name) || isHelperName(name) {
		return "", fmt.Errorf("%q cannot be the name of a CUE package: use letters and digits", name)
	}
	file, err := parser.ParseFile("schema.cue", s.source, parser.ParseComments)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	fmt.Fprintf(&out, "package %s\n\n", name)
	for _, field := range fieldsOfDefinition(file, definition) {
		written, err := format.Node(field)
		if err != nil {
			return "", err
		}
		out.WriteString(strings.TrimSpace(string(written)) + "\n")
	}
	names := strings.Join(s.Shape(definition).Names(), "|")
	fmt.Fprintf(&out, "\n[!~\"^(%s)$\"]: error(\"unknown field\")\n\n%s", names, s.source)
	return out.String(), nil
}

// fieldsOfDefinition returns the fields that a definition lists, and those of the definitions that it embeds.
func fieldsOfDefinition(file *ast.File, definition string) (fields []*ast.Field) {
	for _, decl := range file.Decls {
		top, isField := decl.(*ast.Field)
		if !isField || labelName(top.Label) != definition {
			continue
		}
		ast.Walk(top.Value, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.Field:
				fields = append(fields, n)
				return false
			case *ast.Ident:
				fields = append(fields, fieldsOfDefinition(file, n.Name)...)
			}
			return true
		}, nil)
	}
	return fields
}
