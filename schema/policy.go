package schema

import (
	"fmt"
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/ast/astutil"
	cueerrors "cuelang.org/go/cue/errors"
	"cuelang.org/go/cue/token"
	cuejson "cuelang.org/go/encoding/json"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/value"
)

// CheckPolicy unifies a CUE policy with the resolved state, a JSON object. It returns the breaches
// in the order of the policy's lines, each with the id of the resource or overlay that it concerns.
// A field that the policy gives and the state lacks is a breach, except at the top level, where it
// is one of the policy's helpers. The error is for a policy that cannot be evaluated.
func CheckPolicy(file string, policy, stateJSON []byte) (breaches []diag.Problem, err error) {
	d, err := newDocument(file, policy)
	if err != nil {
		return nil, err
	}
	d.secretSign = credentialSign
	result := d.evaluate(d.job().against(string(stateJSON)))
	if err := d.err(); err != nil {
		return nil, err
	}
	for _, breach := range result.Breaches {
		breach.File = file
		d.problems = append(d.problems, breach)
	}
	return d.sorted(), nil
}

func (d *document) evaluatePolicy(parsed *syntax, stateJSON string) outcome {
	var state value.Map
	decodeErr := state.UnmarshalJSON([]byte(stateJSON))
	state = visibleState(parsed, state)
	expr, err := cuejson.Extract("state.json", value.JSON(state))
	if decodeErr != nil || err != nil || len(state) == 0 {
		return outcome{Problems: []diag.Problem{{Message: "the state to check is not a JSON object with fields"}}}
	}
	d.checkTopLevel(parsed, state)
	// As fields of the policy's own file, the state's can be referred to without being declared.
	for _, decl := range expr.(*ast.StructLit).Elts {
		field := decl.(*ast.Field)
		if name := labelName(field.Label); !ast.StringLabelNeedsQuoting(name) {
			field.Label = ast.NewIdent(name)
		}
		parsed.file.Decls = append(parsed.file.Decls, field)
	}
	parsed.file.Unresolved = nil
	astutil.Resolve(parsed.file, func(token.Pos, string, ...any) {}) // building reports what is left
	v := newContext().BuildFile(parsed.file)
	if errs := cueerrors.Errors(v.Err()); len(errs) > 0 && len(fieldsOf(v)) == 0 {
		for _, e := range errs {
			d.reportEvaluation(e, &node{At: place{1, 1}})
		}
		return outcome{Problems: d.problems}
	}
	judge := &judge{written: parsed.file, resources: membersOf(state.Get(resourcesField))}
	judge.visit(v, state, nil)
	return outcome{Problems: d.problems, Breaches: judge.breaches}
}

// checkTopLevel reports what is no field, and a misspelt field of the state, which would pass for a helper.
func (d *document) checkTopLevel(parsed *syntax, state value.Map) {
	var known []string
	for _, field := range state {
		known = append(known, field.Key)
	}
	for _, decl := range parsed.file.Decls {
		if embedded, ok := decl.(*ast.EmbedDecl); ok {
			switch embedded.Expr.(type) {
			case *ast.BasicLit, *ast.ListLit:
				d.report(placeOf(embedded.Pos()), "a policy must be a set of fields", `write fields such as resources: "rule/security"!: _`)
			}
		}
		field, ok := decl.(*ast.Field)
		if !ok {
			continue
		}
		name := labelName(field.Label)
		if strings.IndexAny(name, "_#") == 0 || slices.Contains(known, name) || parsed.used[name] {
			continue
		}
		if meant := text.Closest(name, known); meant != "" && !refersTo(field.Value, known) {
			d.report(placeOf(field.Pos()), fmt.Sprintf("the state has no field %q, so this checks nothing", name),
				fmt.Sprintf("did you mean %q? The name of a helper can start with _", meant))
		}
	}
}

func refersTo(expr ast.Expr, names []string) (found bool) {
	ast.Walk(expr, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Field: // its label is no reference
			found = found || refersTo(n.Value, names)
			return false
		case *ast.Ident:
			found = found || slices.Contains(names, n.Name)
		}
		return !found
	}, nil)
	return found
}
