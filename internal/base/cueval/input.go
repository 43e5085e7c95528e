package cueval

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/format"
	"cuelang.org/go/cue/parser"
	"cuelang.org/go/cue/token"

	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/value"
)

// longestLine is how many characters of a comment or a constraint are shown.
const longestLine = 300

// Input is one value that a [Form] takes. A struct that lists its fields is no input; each of the fields is.
type Input struct {
	Path       []string
	At         Pos
	Doc        string // its comment, on one line
	Constraint string // in CUE, on one line
	Default    string // in JSON, or empty
	IsRequired bool
	Types      []Type // those that it allows
	ItemTypes  []Type // those of a list's items, or of the fields that a pattern allows; nil if unknown
}

// Name returns the path with dots, as in db.host.
func (in Input) Name() string { return strings.Join(in.Path, ".") }

// inputReader lists the inputs of an evaluated file.
type inputReader struct {
	fields map[Pos]*ast.Field // with their comments
	inputs []Input
}

func newInputReader(source string) *inputReader {
	r := &inputReader{fields: map[Pos]*ast.Field{}}
	if file, err := parser.ParseFile(userFile, source, parser.ParseComments); err == nil {
		ast.Walk(file, nil, func(n ast.Node) {
			if field, ok := n.(*ast.Field); ok {
				r.fields[posOf(field.Pos())] = field
			}
		})
	}
	return r
}

// readGroup lists the inputs in a struct, and returns its values, with a sample for each that it lacks.
func (r *inputReader) readGroup(group cue.Value, path []string) value.Map {
	samples := value.Map{}
	fields, err := group.Fields(cue.Optional(true))
	for err == nil && fields.Next() {
		selector, v := fields.Selector(), fields.Value()
		key, constraint := selector.Unquoted(), selector.ConstraintType()
		below := append(slices.Clip(path), key)
		if constraint != cue.OptionalConstraint && len(path) < limit.Depth && isGroup(v) {
			before := len(r.inputs)
			inner := r.readGroup(v, below)
			if constraint != cue.RequiredConstraint || slices.ContainsFunc(r.inputs[before:], isRequired) {
				samples = append(samples, value.Field{Key: key, Value: inner})
				continue
			}
			r.inputs = r.inputs[:before] // it must be given, though none of its fields must
		}
		in, sample := r.describe(v, below, constraint)
		r.inputs = append(r.inputs, in)
		if constraint != cue.OptionalConstraint {
			samples = append(samples, value.Field{Key: key, Value: sample})
		}
	}
	return samples
}

func isRequired(in Input) bool { return in.IsRequired }

func isGroup(v cue.Value) bool {
	if op, _ := v.Eval().Expr(); op == cue.OrOp || v.IncompleteKind() != cue.StructKind || v.Allows(cue.AnyString) {
		return false
	}
	fields, err := v.Fields(cue.Optional(true))
	return err == nil && fields.Next()
}

func (r *inputReader) describe(v cue.Value, path []string, constraint cue.SelectorType) (Input, value.Value) {
	in := Input{Path: path, At: posOf(v.Pos()), Types: typesOf(v)}
	for _, each := range []cue.Selector{cue.AnyIndex, cue.AnyString} {
		in.ItemTypes = append(in.ItemTypes, typesOf(v.LookupPath(cue.MakePath(each)))...)
	}
	// A default or a value that refers to a missing input has no data yet, and still need not be given.
	written, mayBeComputed := "", in.Types == nil
	if field := r.fields[in.At]; field != nil {
		for _, comment := range slices.Concat(ast.Comments(field), ast.Comments(field.Value)) {
			in.Doc = oneLine(in.Doc + " " + comment.Text())
		}
		written, mayBeComputed = spell(field.Value), mayBeComputed || marksDefault(field.Value)
	}
	if written == "" || isHelperName(written) && v.Err() == nil { // a definition's name says little
		written = fmt.Sprint(v)
	}
	in.Constraint = oneLine(written)
	data := dataOf(v)
	switch {
	case constraint == cue.RequiredConstraint:
		in.IsRequired = true
	case constraint == cue.OptionalConstraint:
	case data != nil:
		in.Default = string(value.JSON(data))
	default:
		in.IsRequired = !mayBeComputed
	}
	if data == nil {
		data = sampleOf(v, in)
	}
	return in, data
}

// dataOf returns nil if v is not concrete, even by its defaults.
func dataOf(v cue.Value) value.Value {
	encoded, err := v.MarshalJSON()
	if err != nil {
		return nil
	}
	data, _ := value.FromJSON(encoded)
	return data
}

// sampleOf returns the first of a value's choices, or else something of its type, such as "TEAM" for team.
func sampleOf(v cue.Value, in Input) value.Value {
	if op, choices := v.Eval().Expr(); op == cue.OrOp {
		if data := dataOf(choices[0]); data != nil {
			return data
		}
	}
	samples := map[Type]value.Value{
		Integer: value.Number("1"), Number: value.Number("1"), Bool: value.Bool(false), List: value.List{},
		Struct: value.Map{}, Null: value.Null{},
	}
	if in.Types == nil || slices.Contains(in.Types, String) {
		return value.String(strings.ToUpper(strings.Join(in.Path, "_")))
	}
	return samples[in.Types[0]]
}

func typesOf(v cue.Value) []Type {
	var types []Type
	for t, k := range [...]cue.Kind{
		Null: cue.NullKind, Bool: cue.BoolKind, Integer: cue.IntKind, Number: cue.FloatKind, String: cue.StringKind,
		List: cue.ListKind, Struct: cue.StructKind,
	} {
		if v.Exists() && v.IncompleteKind()&k != 0 {
			types = append(types, Type(t))
		}
	}
	return types
}

// TypeOf returns the type that CUE gives to a piece of data.
func TypeOf(v value.Value) Type {
	switch v := v.(type) {
	case value.Bool:
		return Bool
	case value.String:
		return String
	case value.List:
		return List
	case value.Map:
		return Struct
	case value.Number:
		if strings.ContainsAny(string(v), ".eE") {
			return Number
		}
		return Integer
	}
	return Null
}

func marksDefault(expr ast.Expr) bool {
	switch expr := expr.(type) {
	case *ast.UnaryExpr:
		return expr.Op == token.MUL
	case *ast.ParenExpr:
		return marksDefault(expr.X)
	case *ast.BinaryExpr:
		return marksDefault(expr.X) || marksDefault(expr.Y)
	}
	return false
}

// spell returns an expression on one line, without its comments, which it removes.
func spell(expr ast.Expr) string {
	ast.Walk(expr, func(n ast.Node) bool {
		if _, isComment := n.(*ast.CommentGroup); !isComment && ast.Comments(n) != nil {
			ast.SetComments(n, nil)
		}
		return true
	}, nil)
	spelled, _ := format.Node(expr) // what parsed can be formatted
	lines := strings.Split(string(spelled), "\n")
	joined := lines[0]
	for _, line := range lines[1:min(len(lines), longestLine)] {
		switch line = strings.TrimSpace(line); {
		case line == "" || strings.ContainsAny(line[:1], "}])") || strings.ContainsAny(joined[len(joined)-1:], "{[("):
		case strings.ContainsAny(joined[len(joined)-1:], ",|&"):
			joined += " "
		default:
			joined += ", "
		}
		joined += line
	}
	return joined
}

// oneLine joins the lines of a text, and cuts it where it is too long for a message.
func oneLine(content string) string {
	runes := []rune(strings.Join(strings.Fields(content), " "))
	if len(runes) > longestLine {
		return string(runes[:longestLine]) + "..."
	}
	return string(runes)
}

func compareInputs(a, b Input) int { return cmp.Or(a.At.Line-b.At.Line, a.At.Column-b.At.Column) }

// Label returns a field's name as CUE needs it written.
func Label(key string) string {
	if isHelperName(key) {
		return strconv.Quote(key)
	}
	return joinPath("", key)
}
