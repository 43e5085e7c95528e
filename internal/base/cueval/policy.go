package cueval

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

// State is the data that a policy is checked against, with what messages need to know about it.
type State struct {
	JSON string // an object
	// Records is the top-level field that holds most of the state, as structs keyed by id, such as "orders".
	Records string
	// IDPrefixes makes ids of the keys under other top-level fields: with {"users": "user/"}, a breach in
	// users.ann concerns "user/ann".
	IDPrefixes map[string]string
	// ItemNames has, for top-level lists of structs, the field that names an item: with {"files": "path"},
	// a breach in files[2] gives that item's path, and one of the whole list gives those of all.
	// For a top-level struct, it is that struct's own field.
	ItemNames map[string]string
	// ItemID is the field in which an item of such a list has the id that it concerns, if it has any.
	ItemID string
	// OnlyIfNamed are top-level fields that a policy sees only if it names them, so that one which was written before
	// they existed does not reach them by a pattern.
	OnlyIfNamed []string
	// Origin is what a user edits to change the state, such as "the order file".
	Origin string
	// Example is one line of a policy.
	Example string
}

// CheckPolicy unifies a CUE policy with a state. It returns the breaches in the order of the policy's lines,
// each with the id that it concerns. A field that the policy gives and the state lacks is a breach, except at
// the top level, where it is a helper of the policy. The error is for a policy that cannot be evaluated.
func CheckPolicy(file string, policy []byte, state State) (breaches []diag.Problem, err error) {
	d, err := NewDocument(file, policy)
	if err != nil {
		return nil, err
	}
	d.sensitive = mayBeCredential // a policy names fields such as env, but holds none of their values
	result := d.evaluate(newJob(d.text).against(state))
	if err := d.Err(); err != nil {
		return nil, err
	}
	return d.present(result.Breaches), nil
}

func (d *Document) evaluatePolicy(parsed *syntax, state *State) outcome {
	var data value.Map
	decodeErr := data.UnmarshalJSON([]byte(state.JSON))
	whole := data
	data = slices.DeleteFunc(slices.Clone(prune(data, state.Records, parsed)), func(field value.Field) bool {
		return slices.Contains(state.OnlyIfNamed, field.Key) && !mentions(parsed.file, field.Key)
	})
	expr, err := cuejson.Extract("state.json", value.JSON(data))
	if decodeErr != nil || err != nil || len(data) == 0 {
		return outcome{Problems: []diag.Problem{{Message: "the state to check is not a JSON object with fields"}}}
	}
	d.checkTopLevel(parsed, whole, state.Example)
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
			d.reportEvaluation(e, NewRoot())
		}
		return outcome{Problems: d.problems}
	}
	c := &comparison{State: state, policy: parsed.file, data: data, records: membersOf(data.Get(state.Records))}
	c.visit(v, data, nil)
	return outcome{Problems: d.problems, Breaches: c.breaches}
}

// mentions reports whether a policy has a name anywhere but in a comment.
func mentions(file *ast.File, name string) (found bool) {
	ast.Walk(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			found = found || n.Name == name
		case *ast.BasicLit:
			found = found || strings.Contains(n.Value, name) // a quoted label, or a pattern
		}
		return !found
	}, nil)
	return found
}

// checkTopLevel reports a bare value, and a misspelt field of the state, which would be taken for a helper.
func (d *Document) checkTopLevel(parsed *syntax, state value.Map, example string) {
	var known []string
	for _, field := range state {
		known = append(known, field.Key)
	}
	for _, decl := range parsed.file.Decls {
		if embedded, ok := decl.(*ast.EmbedDecl); ok {
			switch embedded.Expr.(type) {
			case *ast.BasicLit, *ast.ListLit:
				d.Report(posOf(embedded.Pos()), "a policy must be a set of fields", "write fields such as "+example)
			}
		}
		field, ok := decl.(*ast.Field)
		if !ok {
			continue
		}
		name := labelName(field.Label)
		if isHelperName(name) || slices.Contains(known, name) || parsed.used[name] {
			continue
		}
		if meant := text.Closest(name, known); meant != "" && !refersTo(field.Value, known) {
			d.Report(posOf(field.Pos()), fmt.Sprintf("the state has no field %q, so this checks nothing", name),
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
