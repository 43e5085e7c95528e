package api_test

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"
	"testing"
)

// kindTables are the files that may list the kinds, beside the hosts' generated tables.
var kindTables = []string{
	"schema/resource.go",
	"internal/kind/kind.go",
	"internal/source/resource/codecs.go",
	"adapters/codecs.go",
	"internal/host/readback/codecs.go",
	"internal/host/scan/kinds.go",
	"internal/host/cost/kinds.go",
}

// kindConstants returns the names of the constants that schema.Kinds lists.
func kindConstants(t *testing.T, all []source) []string {
	t.Helper()
	var names []string
	model := all[slices.IndexFunc(all, func(s source) bool { return s.name == "schema/resource.go" })]
	for _, declaration := range model.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok && function.Name.Name == "Kinds" {
			for node := range ast.Preorder(function.Body) {
				if list, ok := node.(*ast.CompositeLit); ok {
					for _, element := range list.Elts {
						names = append(names, element.(*ast.Ident).Name)
					}
				}
			}
		}
	}
	if len(names) == 0 {
		t.Fatal("schema.Kinds lists no constants")
	}
	return names
}

// comparedKinds returns the kinds that the expressions are, or compare something with.
func comparedKinds(constants []string, expressions ...ast.Expr) []string {
	var kinds []string
	for _, expression := range expressions {
		switch e := expression.(type) {
		case *ast.Ident:
			if slices.Contains(constants, e.Name) {
				kinds = append(kinds, e.Name)
			}
		case *ast.SelectorExpr:
			kinds = append(kinds, comparedKinds(constants, e.Sel)...)
		case *ast.BinaryExpr:
			kinds = append(kinds, comparedKinds(constants, e.X, e.Y)...)
		case *ast.ParenExpr:
			kinds = append(kinds, comparedKinds(constants, e.X)...)
		case *ast.KeyValueExpr:
			kinds = append(kinds, comparedKinds(constants, e.Key)...)
		}
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

// kindSwitches returns where a file chooses among kinds: a switch on a kind, or any other switch, chain of ifs,
// condition, list or map that names two. Code about one kind may ask whether it has that kind.
func kindSwitches(s source, constants []string) []string {
	var found []string
	for node := range ast.Preorder(s.File) {
		var choices []ast.Expr
		allowed := 1
		switch n := node.(type) {
		case *ast.SwitchStmt:
			for _, clause := range n.Body.List {
				choices = append(choices, clause.(*ast.CaseClause).List...)
			}
			if n.Tag != nil {
				allowed = 0
			}
		case *ast.IfStmt:
			for link := n; link != nil && n.Else != nil; link, _ = link.Else.(*ast.IfStmt) {
				choices = append(choices, link.Cond)
			}
		case *ast.BinaryExpr:
			if n.Op == token.LOR || n.Op == token.LAND {
				choices = []ast.Expr{n}
			}
		case *ast.CompositeLit:
			choices = n.Elts
		}
		if len(comparedKinds(constants, choices...)) > allowed {
			found = append(found, s.at(node))
		}
	}
	return slices.Compact(found)
}

func TestOnlyTheKindTablesChooseAmongKinds(t *testing.T) {
	all := sources(t)
	constants := kindConstants(t, all)
	for _, s := range all {
		places, isTable := kindSwitches(s, constants), isIn(s.name, kindTables...)
		if isTable && places == nil {
			t.Errorf("%s lists no kinds; take it off the list", s.name)
		}
		if !isTable && places != nil && !ast.IsGenerated(s.File) {
			t.Errorf("%s chooses among kinds; ask a kind table, or branch on kind.Shape", strings.Join(places, ", "))
		}
	}
}

func TestTheSearchFindsAChoiceAmongKinds(t *testing.T) {
	constants := kindConstants(t, sources(t))
	for code, want := range map[string]int{
		"switch k { case schema.KindRule: }":                                 1,
		"switch { case k == schema.KindRule: ; case k == schema.KindHook: }": 1,
		"if k == schema.KindRule {} else if k == schema.KindHook {}":         1,
		"_ = k == schema.KindRule || (k == schema.KindHook)":                 1,
		"_ = []schema.Kind{schema.KindRule, schema.KindHook}":                1,
		"_ = map[schema.Kind]int{schema.KindRule: 1, schema.KindHook: 2}":    1,
		"if k == schema.KindSkill && ok {}":                                  0,
		"switch info.Shape { case kind.Page, kind.Tree: }":                   0,
	} {
		if found := kindSwitches(parse(t, "x.go", "package x; func f() {"+code+"}"), constants); len(found) != want {
			t.Errorf("%s: found %q, want %d", code, found, want)
		}
	}
}
