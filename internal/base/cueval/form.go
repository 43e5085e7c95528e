package cueval

import (
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/token"

	"github.com/dotpack/dotpack/value"
)

const (
	inputsField = "inputs"
	// inputsDefinition gets the value of a file's inputs. As a definition it is closed, at every depth.
	inputsDefinition = "_#inputs"
)

// Form is a file whose field inputs is a schema, with the values that another file gives for it.
type Form struct {
	*Document
	With value.Map
	// IsDraft asks for Inputs, and lets samples stand in for the values that are missing or wrong. With Faults, the
	// document's values are then only fit to be shown, and its problems may be the samples'.
	IsDraft bool

	// [Schema.EvaluateForms] sets the rest.

	Inputs []Input // of a draft
	Faults []Fault
}

// LoadOverlays evaluates and checks several overlay.cue files together. It returns a *schema.Config or an error for
// each form, or neither for one whose inputs are at fault and that is no draft.
//
// Package schema sets it, since it has the rules. It is declared here to keep it out of that package's public API.
var LoadOverlays func(forms []*Form) (configs []any, errs []error)

// formJob is the evaluation of one form.
type formJob struct {
	Text    string
	With    value.Map `json:",omitempty"`
	IsDraft bool
}

// formOutcome is the result of a formJob.
type formOutcome struct {
	Data   outcome
	Inputs []Input `json:",omitempty"`
	Faults []Fault `json:",omitempty"`
}

// EvaluateForms is [Schema.Evaluate] for many files, which share the limits of one. It checks only what the
// definition's [Shape] says. A form with Faults gets a Root only if it is a draft.
func (s *Schema) EvaluateForms(forms []*Form, definition string, options Options) {
	jobs := make([]formJob, len(forms))
	for i, f := range forms {
		jobs[i] = formJob{f.text, f.With, f.IsDraft}
	}
	for i, result := range evaluateOnce(newBatch(s.source, jobs)) {
		f := forms[i]
		f.Inputs, f.Faults = result.Inputs, result.Faults
		f.problems = append(f.problems, result.Data.Problems...)
		f.warnings = append(f.warnings, result.Data.Warnings...)
		if result.Data.Root != nil {
			s.conform(f.Document, result.Data.Root.clone(), definition, options)
		}
	}
}

// clone copies a tree that is not linked yet.
func (n *Node) clone() *Node {
	copied := *n
	copied.Children = make([]*Node, len(n.Children))
	for i, child := range n.Children {
		copied.Children[i] = child.clone()
	}
	return &copied
}

// formDocument returns the text of a form, whose only values from outside are its inputs.
func formDocument(source string) *Document {
	given := TagValues{Why: "this file takes no tags or variables", Instead: "declare an input in its place"}
	return &Document{text: source, given: given}
}

// run evaluates the file once if all is well. Finding out what is wrong with its inputs takes further evaluations.
func (j formJob) run(schema string) formOutcome {
	d := formDocument(j.Text)
	parsed := d.parse()
	if parsed == nil {
		return formOutcome{Data: outcome{Problems: d.problems}}
	}
	hasInputs := fill(parsed, j.With, true)
	result := formOutcome{Data: d.evaluateData(parsed, schema, "")}
	if n := result.Data.Root.Get(inputsField); n != nil && !hasInputs {
		d.ReportField(n, "inputs is computed, so it cannot be given values",
			"write inputs: {...} at the top of the file, outside any braces")
		return formOutcome{Data: outcome{Problems: d.problems}}
	}
	if hasInputs && (j.IsDraft || len(result.Data.Problems) > 0) {
		j.examine(&result, schema)
	}
	for i := range result.Data.Problems {
		problem := &result.Data.Problems[i]
		problem.Message = strings.ReplaceAll(problem.Message, inputsDefinition, inputsField)
	}
	return result
}

// examine adds the file's inputs and the faults of their values to a result.
func (j formJob) examine(result *formOutcome, schema string) {
	found := examineInputs(j.Text, schema, j.With)
	result.Faults = found.faults
	if j.IsDraft {
		result.Inputs = found.inputs
	}
	switch {
	case found.faults == nil:
	case j.IsDraft:
		d := formDocument(j.Text)
		parsed := d.parse()
		fill(parsed, found.samples, false)
		result.Data = d.evaluateData(parsed, schema, "")
	default:
		result.Data = outcome{}
	}
}

// fill gives values to the inputs of a file, and reports whether it has any. The values must meet the file's
// constraints only if isChecked.
func fill(parsed *syntax, with value.Map, isChecked bool) bool {
	file := parsed.file
	var added []ast.Decl
	for _, decl := range file.Decls {
		field, ok := decl.(*ast.Field)
		if !ok || labelName(field.Label) != inputsField {
			continue
		}
		label := &ast.Ident{Name: inputsDefinition, NamePos: field.Label.Pos()}
		added = append(added, &ast.Field{Label: label, Value: field.Value})
		if isChecked {
			field.Value = &ast.Ident{Name: inputsDefinition, NamePos: field.Value.Pos()}
		} else {
			field.Value = ast.NewIdent("_")
		}
	}
	if added == nil {
		return false
	}
	parsed.used[inputsDefinition] = true
	file.Decls = append(append(file.Decls, added...), &ast.Field{Label: ast.NewIdent(inputsField), Value: literalOf(with)})
	ast.Walk(file, nil, func(n ast.Node) { // the parser has bound these to the value that was moved
		if word, ok := n.(*ast.Ident); ok && word.Name == inputsField && word.Scope == file {
			word.Scope, word.Node = nil, nil
		}
	})
	return true
}

// literalOf returns data as syntax, which is never parsed, so that no part of it can be taken for CUE.
func literalOf(v value.Value) ast.Expr {
	switch v := v.(type) {
	case value.Bool:
		return ast.NewBool(bool(v))
	case value.String:
		return ast.NewString(string(v))
	case value.Number:
		if positive, isNegative := strings.CutPrefix(string(v), "-"); isNegative {
			return &ast.UnaryExpr{Op: token.SUB, X: literalOf(value.Number(positive))}
		}
		if TypeOf(v) == Number {
			return ast.NewLit(token.FLOAT, string(v))
		}
		return ast.NewLit(token.INT, string(v))
	case value.List:
		list := &ast.ListLit{}
		for _, item := range v {
			list.Elts = append(list.Elts, literalOf(item))
		}
		return list
	case value.Map:
		fields := &ast.StructLit{}
		for _, field := range v {
			fields.Elts = append(fields.Elts, &ast.Field{Label: ast.NewString(field.Key), Value: literalOf(field.Value)})
		}
		return fields
	}
	return ast.NewNull()
}
