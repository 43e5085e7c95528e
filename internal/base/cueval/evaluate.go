package cueval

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

// evaluateData evaluates the file alone, so that every position is the user's, and only then unifies it with
// the definition.
func (d *Document) evaluateData(parsed *syntax, schema, definition string) outcome {
	files, tags := d.applyTags(parsed)
	if len(d.problems) > 0 {
		return outcome{Problems: d.problems}
	}
	v := d.build(files, schema)
	var misuse *rejection
	if definition != "" {
		misuse = misusesSchema(files, v)
	}
	if misuse != nil { // without the definitions the values can be read, and their shapes explain them better
		v = d.build(files, lenient(schema))
	}
	reader := nodeReader{d, parsed.used, map[Pos]bool{}}
	for _, problem := range d.problems {
		reader.reported[posOfProblem(problem)] = true
	}
	root := reader.read(v, NewRoot(), 0)
	if last := root.firstOverBudget(new(d.size() + limit.ComputedBytes)); last != nil {
		d.ReportValue(last,
			fmt.Sprintf("the values that are computed up to here pass the limit of %d MiB", limit.ComputedBytes>>20),
			"look for a comprehension or a reference that repeats a long text")
		return outcome{Problems: d.problems}
	}
	errs := cueerrors.Errors(v.Validate())
	if causes := d.tagProblems(tags, v, errs); causes != nil {
		return outcome{Problems: causes}
	}
	if causes := d.embedProblems(files); causes != nil {
		return outcome{Problems: causes}
	}
	for _, e := range errs {
		d.reportEvaluation(e, root)
	}
	d.warnOfIgnored(parsed, files, root)
	result := outcome{Root: root, Rejection: misuse, Tags: d.Tags, Problems: d.problems, Warnings: d.warnings}
	if len(d.problems) == 0 && misuse == nil && definition != "" {
		result.Rejection = unify(v, schema, definition)
	}
	return result
}

// firstOverBudget subtracts the size of each value from budget, and returns the one that exhausts it, or nil.
func (n *Node) firstOverBudget(budget *int) *Node {
	*budget -= len(n.Key) + len(n.Scalar)
	if *budget < 0 {
		return n
	}
	for _, child := range n.Children {
		if last := child.firstOverBudget(budget); last != nil {
			return last
		}
	}
	return nil
}

type nodeReader struct {
	*Document
	used     map[string]bool
	reported map[Pos]bool // where build replaced an unknown name by _
}

// read fills n from v. Errors of the file as a whole are left to Validate.
func (r nodeReader) read(v cue.Value, n *Node, depth int) *Node {
	v, _ = v.Default()
	if depth > limit.Depth {
		r.reportDepth(n.At)
		n.Type = Broken
		return n
	}
	switch v.Kind() {
	case cue.StringKind:
		n.Type = String
		n.Scalar, _ = v.String()
	case cue.NullKind:
		n.Type = Null
	case cue.BytesKind:
		n.Type = Bytes
	case cue.BoolKind:
		n.Type, n.Scalar = Bool, fmt.Sprint(v)
	case cue.IntKind:
		n.Type, n.Scalar = Integer, spelling(v)
	case cue.FloatKind:
		n.Type, n.Scalar = Number, spelling(v)
	case cue.ListKind:
		n.Type = List
		r.readChildren(v, n, depth)
	case cue.StructKind:
		n.Type = Struct
		r.readChildren(v, n, depth)
	default:
		r.readBroken(v, n, depth)
	}
	return n
}

// readBroken reads what it can of a value that is unfinished, wrong, or has something wrong inside.
func (r nodeReader) readBroken(v cue.Value, n *Node, depth int) {
	n.Type = Broken
	if v.Validate() != nil {
		if !slices.ContainsFunc(cueerrors.Errors(v.Err()), isCycle) {
			r.readChildren(v, n, depth)
		}
		return
	}
	message, fix := "this has no single value", `write a value such as "text", not a type or a choice`
	if errs := cueerrors.Errors(v.Err()); len(errs) > 0 {
		if len(r.reported) > 0 && strings.Contains(messageOf(errs[0]), "(type _)") { // follows from an unknown name
			return
		}
		message = "this cannot be worked out: " + withoutValues(messageOf(errs[0]))
		fix = "give a value to all that it refers to"
	}
	if !r.reported[n.ValueAt] {
		r.ReportValue(n, message, fix)
		r.isUnfinished = true
	}
}

func (r nodeReader) readChildren(v cue.Value, n *Node, depth int) {
	fields, err := v.Fields(cue.All())
	for err == nil && fields.Next() {
		selector, field := fields.Selector(), fields.Value()
		child := &Node{At: cmp.Or(userPos(field), n.At)}
		child.ValueAt = child.At
		if source, ok := field.Source().(*ast.Field); ok {
			child.ValueAt = cmp.Or(posOf(source.Value.Pos()), child.At)
		}
		switch {
		case selector.ConstraintType() == cue.RequiredConstraint:
			r.ReportField(child, selector.String()+" is required, but has no value", "give it a value, without the !")
		case selector.IsConstraint():
		case selector.LabelType() == cue.HiddenLabel && !r.used[selector.String()]:
			child.Key = selector.String()
			n.UnusedHidden = append(n.UnusedHidden, child)
		case selector.LabelType() == cue.IndexLabel:
			n.Type, child.Key = List, strconv.Itoa(selector.Index())
			n.Children = append(n.Children, r.read(field, child, depth+1))
		case selector.LabelType() == cue.StringLabel:
			n.Type, child.Key = Struct, selector.Unquoted()
			n.Children = append(n.Children, r.read(field, child, depth+1))
		}
	}
}

// userPos returns where the user wrote v, also if a definition of the schema has a part in it.
func userPos(v cue.Value) Pos {
	at := posOf(v.Pos())
	if at.Line > 0 {
		return at
	}
	if op, parts := v.Expr(); op == cue.AndOp {
		for _, part := range parts {
			at = cmp.Or(at, posOf(part.Pos()))
		}
	}
	return at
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
