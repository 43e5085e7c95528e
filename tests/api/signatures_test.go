package api_test

import (
	"go/ast"
	"path"
	"slices"
	"testing"
)

// internalNames returns the names from internal packages that a file's exported declarations show.
func internalNames(s source) []string {
	var packages, found []string
	for _, dir := range s.imports() {
		if isIn(dir, "internal") {
			packages = append(packages, path.Base(dir))
		}
	}
	ast.FileExports(s.File)
	ast.Inspect(s.File, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BlockStmt:
			return false
		case *ast.SelectorExpr:
			if from, ok := node.X.(*ast.Ident); ok && slices.Contains(packages, from.Name) {
				found = append(found, from.Name+"."+node.Sel.Name)
			}
		}
		return true
	})
	return found
}

func TestSchemaExportsNoInternalType(t *testing.T) {
	const control = `package x; import "` + modulePath + `internal/a"; func F(a.Shown) { a.G() }; func f(a.Hidden) {}`
	if found := internalNames(parse(t, "x.go", control)); !slices.Equal(found, []string{"a.Shown"}) {
		t.Errorf("the search found %q", found)
	}
	for _, s := range sources(t) {
		if s.dir() != "schema" {
			continue
		}
		if found := internalNames(s); found != nil {
			t.Errorf("%s exports %q, which no other module can name", s.name, found)
		}
	}
}
