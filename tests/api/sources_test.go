package api_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"strconv"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const modulePath = "github.com/dotpack/dotpack/"

// source is a parsed Go file that is no test.
type source struct {
	name  string // from the module's root
	lines *token.FileSet
	*ast.File
}

func parse(t *testing.T, name, code string) source {
	t.Helper()
	lines := token.NewFileSet()
	file, err := parser.ParseFile(lines, name, code, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	return source{name: name, lines: lines, File: file}
}

// sources returns each Go file of the module that is no test.
func sources(t *testing.T) []source {
	t.Helper()
	var all []source
	module := os.DirFS(testenv.ModuleDir())
	err := fs.WalkDir(module, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name()[0] == '.' || entry.Name() == "testdata"):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		content, err := fs.ReadFile(module, name)
		all = append(all, parse(t, name, string(content)))
		return err
	})
	if err != nil || len(all) == 0 {
		t.Fatalf("read %d files: %v", len(all), err)
	}
	return all
}

func (s source) dir() string { return path.Dir(s.name) }

// at returns "file:line".
func (s source) at(node ast.Node) string {
	return s.name + ":" + strconv.Itoa(s.lines.Position(node.Pos()).Line)
}

// imports returns the module's own packages that the file imports, as folders.
func (s source) imports() []string {
	var dirs []string
	for _, spec := range s.Imports {
		if dir, isOurs := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), modulePath); isOurs {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// isIn reports whether name is one of the paths, or lies below one.
func isIn(name string, paths ...string) bool {
	for _, p := range paths {
		if name == p || strings.HasPrefix(name, p+"/") {
			return true
		}
	}
	return false
}

// qualified returns "os.Rename" for that expression, and "" for any that is not a name within a name.
func qualified(node ast.Node) string {
	if selector, ok := node.(*ast.SelectorExpr); ok {
		if left, ok := selector.X.(*ast.Ident); ok {
			return left.Name + "." + selector.Sel.Name
		}
	}
	return ""
}
