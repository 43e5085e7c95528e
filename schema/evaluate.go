package schema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/cuecontext"
	cueerrors "cuelang.org/go/cue/errors"

	"github.com/dotpack/dotpack/internal/base/limit"
)

// newContext ignores CUE_DEBUG, which could switch closedness off.
func newContext() *cue.Context { return cuecontext.New(cuecontext.CUE_DEBUG("")) }

// evaluateDeclaration evaluates the file by itself, so that every position is the user's,
// and then holds it to a definition.
func (d *document) evaluateDeclaration(parsed *syntax, definition string) outcome {
	v := d.build(parsed.file)
	reader := nodeReader{d, parsed.used, map[place]bool{}}
	for _, problem := range d.problems {
		reader.reported[place{problem.Line, problem.Column}] = true
	}
	start := place{1, 1}
	root := reader.read(v, &node{At: start, ValueAt: start}, 0)
	if last := root.overflow(new(len(d.text) + limit.ComputedBytes)); last != nil {
		d.reportValue(last, fmt.Sprintf("the values that are computed up to here pass the limit of %d MiB", limit.ComputedBytes>>20),
			"look for a comprehension or a reference that repeats a long text")
		return outcome{Problems: d.problems}
	}
	for _, e := range cueerrors.Errors(v.Validate()) {
		d.reportEvaluation(e, root)
	}
	result := outcome{Root: root, Problems: d.problems}
	if len(d.problems) == 0 {
		result.Rejection = rejection(v, declarationSchema, definition)
	}
	return result
}

// overflow takes the text of each value from room, and returns the one at which none is left, or nil.
func (n *node) overflow(room *int) *node {
	if *room -= len(n.Key) + len(n.Text); *room < 0 {
		return n
	}
	for _, child := range n.Children {
		if last := child.overflow(room); last != nil {
			return last
		}
	}
	return nil
}

// build reports each word that names no field, and goes on without it, to find the other errors too.
func (d *document) build(file *ast.File) cue.Value {
	v := newContext().BuildFile(file)
	unknown := map[place]bool{}
	for _, e := range cueerrors.Errors(v.Err()) {
		if isUnknownName(e) {
			unknown[placeOf(e.Position())] = true
		}
	}
	if len(unknown) == 0 {
		return v
	}
	ast.Walk(file, nil, func(n ast.Node) {
		if word, ok := n.(*ast.Ident); ok && unknown[placeOf(word.Pos())] {
			d.report(placeOf(word.Pos()), unknownName, unknownNameFix)
			word.Name = "_"
		}
	})
	return newContext().BuildFile(file)
}

const (
	unknownName    = "this word names no field"
	unknownNameFix = "put text in double quotes, or correct the name"
)

func isUnknownName(e cueerrors.Error) bool {
	message := messageOf(e)
	return strings.HasPrefix(message, "reference ") && strings.HasSuffix(message, "not found")
}

// rejection returns why the definition does not accept v, or "".
func rejection(v cue.Value, source, definition string) string {
	schema := newContext().CompileString(source).LookupPath(cue.ParsePath(definition))
	if errs := cueerrors.Errors(schema.Unify(v).Validate(cue.Concrete(true))); len(errs) > 0 {
		return strings.TrimPrefix(strings.Join(errs[0].Path(), "."), definition+".") + ": " + withoutValues(messageOf(errs[0]))
	}
	return ""
}

// accept reports a rejection that no other problem has explained: the schema has the last word.
func (d *document) accept(rejection string) {
	if rejection != "" && len(d.problems) == 0 {
		d.report(place{1, 1}, "the schema does not accept "+rejection, "compare the file with what `dotpack schema` prints")
	}
}

type nodeReader struct {
	*document
	used     map[string]bool
	reported map[place]bool // the unknown names, which now stand for no value
}

// read fills n from v. Errors that spoil the whole file are left to Validate.
func (r nodeReader) read(v cue.Value, n *node, depth int) *node {
	v, _ = v.Default()
	if depth > limit.Depth {
		r.reportDepth(n.At)
		n.Form = formBroken
		return n
	}
	switch kind := v.Kind(); kind {
	case cue.StringKind:
		n.Form = formString
		n.Text, _ = v.String()
	case cue.NullKind:
		n.Form = formNull
	case cue.BytesKind:
		n.Form = formBytes
	case cue.BoolKind:
		n.Form, n.Text = formBool, fmt.Sprint(v)
	case cue.IntKind:
		n.Form, n.Text = formInteger, spelling(v)
	case cue.FloatKind:
		n.Form, n.Text = formNumber, spelling(v)
	case cue.ListKind:
		n.Form = formList
		r.readChildren(v, n, depth)
	case cue.StructKind:
		n.Form = formStruct
		r.readChildren(v, n, depth)
	default:
		r.readBroken(v, n, depth)
	}
	return n
}

// readBroken reads what it can of a value that is unfinished, wrong, or has something wrong inside.
func (r nodeReader) readBroken(v cue.Value, n *node, depth int) {
	n.Form = formBroken
	if v.Validate() != nil {
		if !slices.ContainsFunc(cueerrors.Errors(v.Err()), isCycle) {
			r.readChildren(v, n, depth)
		}
		return
	}
	message, fix := "this has no single value", `write a value such as "text", not a type or a choice`
	if errs := cueerrors.Errors(v.Err()); len(errs) > 0 {
		message, fix = "this cannot be worked out: "+withoutValues(messageOf(errs[0])), "give a value to all that it refers to"
	}
	if !r.reported[n.ValueAt] {
		r.reportValue(n, message, fix)
	}
}

func isCycle(e cueerrors.Error) bool { return strings.Contains(messageOf(e), "structural cycle") }

func (r nodeReader) readChildren(v cue.Value, n *node, depth int) {
	fields, err := v.Fields(cue.All())
	for err == nil && fields.Next() {
		selector, field := fields.Selector(), fields.Value()
		child := &node{At: cmp.Or(placeOf(field.Pos()), n.At)}
		child.ValueAt = child.At
		if source, ok := field.Source().(*ast.Field); ok {
			child.ValueAt = cmp.Or(placeOf(source.Value.Pos()), child.At)
		}
		switch {
		case selector.ConstraintType() == cue.RequiredConstraint:
			r.reportField(child, selector.String()+" is required, but has no value", "give it a value, without the !")
		case selector.IsConstraint():
		case selector.LabelType() == cue.HiddenLabel && !r.used[selector.String()]:
			child.Key = selector.String()
			n.Dropped = append(n.Dropped, child)
		case selector.LabelType() == cue.IndexLabel:
			n.Form, child.Key = formList, strconv.Itoa(selector.Index())
			n.Children = append(n.Children, r.read(field, child, depth+1))
		case selector.LabelType() == cue.StringLabel:
			n.Form, child.Key = formStruct, selector.Unquoted()
			n.Children = append(n.Children, r.read(field, child, depth+1))
		}
	}
}

// spelling returns a number as it is written, if JSON can spell it so.
func spelling(v cue.Value) string {
	source := v.Source()
	if field, ok := source.(*ast.Field); ok {
		source = field.Value
	}
	if lit, ok := source.(*ast.BasicLit); ok && json.Valid([]byte(lit.Value)) {
		return lit.Value
	}
	data, _ := v.MarshalJSON() // a concrete number always encodes
	return string(data)
}
