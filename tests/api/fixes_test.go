package api_test

import (
	"go/ast"
	"regexp"
	"testing"
)

// A fix names a command in backquotes. The printer finds it by those, and adds --scope or -C where they are needed.
var bareCommand = regexp.MustCompile("(run|try|with|see|then) dotpack ")

func bareCommands(s source) []string {
	var found []string
	for node := range ast.Preorder(s.File) {
		if literal, ok := node.(*ast.BasicLit); ok && bareCommand.MatchString(literal.Value) {
			found = append(found, s.at(node))
		}
	}
	return found
}

func TestAFixNamesItsCommandsInBackquotes(t *testing.T) {
	for code, want := range map[string]int{`"run dotpack apply"`: 1, "\"run `dotpack apply`\"": 0} {
		if found := bareCommands(parse(t, "x.go", "package x; const fix = "+code)); len(found) != want {
			t.Errorf("%s: found %q, want %d", code, found, want)
		}
	}
	for _, s := range sources(t) {
		if isIn(s.name, developmentTools...) {
			continue
		}
		for _, place := range bareCommands(s) {
			t.Errorf("%s: put the command in backquotes", place)
		}
	}
}
