package cueval

import (
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/literal"
	"cuelang.org/go/cue/parser"
	"cuelang.org/go/cue/token"
)

// Shape is what a schema allows in one place. CUE stops at some errors and words the rest for experts, so
// problems are explained from shapes. A constraint that a shape cannot express is left out, and CUE checks it.
type Shape struct {
	Definition string   // its name in the schema, such as "#Server"; empty if it has none
	Type       Type     // Any if every type is allowed, or if there are choices
	Choices    []*Shape // as in [...string] | string
	Enum       []string // the only values allowed, as in "warn" | "allow"
	NonEmpty   bool     // a string with !="", or a list such as [T, ...T]
	Positive   bool     // a number with >0
	Fields     []Field
	Each       *Shape // of a list's items, or of the fields that a pattern such as [string] allows
	Open       bool   // the struct ends in "...", so any further field is allowed
}

// Field is one listed field of a struct.
type Field struct {
	*Shape
	Name     string
	Doc      string // the comment above it
	Required bool
}

// Field returns the shape of a listed field, or nil.
func (s *Shape) Field(name string) *Shape {
	for _, field := range s.Fields {
		if field.Name == name {
			return field.Shape
		}
	}
	return nil
}

// Names returns the names of the listed fields.
func (s *Shape) Names() []string {
	names := make([]string, len(s.Fields))
	for i, field := range s.Fields {
		names[i] = field.Name
	}
	return names
}

func (s *Shape) requires(name string) bool {
	return slices.ContainsFunc(s.Fields, func(field Field) bool { return field.Required && field.Name == name })
}

// readShapes returns the shapes of a schema's top-level fields, by name.
func readShapes(source string) map[string]*Shape {
	file, err := parser.ParseFile("schema.cue", source, parser.ParseComments)
	if err != nil {
		panic(err)
	}
	r := shapeReader{exprs: map[string]ast.Expr{}, shapes: map[string]*Shape{}}
	var names []string
	for _, decl := range file.Decls {
		if field, ok := decl.(*ast.Field); ok {
			names = append(names, labelName(field.Label))
			r.exprs[labelName(field.Label)] = field.Value
		}
	}
	for _, name := range names {
		r.named(name)
	}
	return r.shapes
}

type shapeReader struct {
	exprs  map[string]ast.Expr
	shapes map[string]*Shape
}

func (r shapeReader) named(name string) *Shape {
	switch name {
	case "string":
		return &Shape{Type: String}
	case "bool":
		return &Shape{Type: Bool}
	case "int", "uint":
		return &Shape{Type: Integer}
	case "number", "float":
		return &Shape{Type: Number}
	}
	if r.exprs[name] == nil {
		return &Shape{}
	}
	if r.shapes[name] == nil {
		s := &Shape{}
		r.shapes[name] = s // before reading, since a definition may contain itself
		*s = *r.read(r.exprs[name])
		s.Definition = name
	}
	return r.shapes[name]
}

func (r shapeReader) read(expr ast.Expr) *Shape {
	switch expr := expr.(type) {
	case *ast.Ident:
		return r.named(expr.Name)
	case *ast.BasicLit:
		return literalShape(expr)
	case *ast.ParenExpr:
		return r.read(expr.X)
	case *ast.ListLit:
		return r.readList(expr)
	case *ast.StructLit:
		return r.readStruct(expr)
	case *ast.UnaryExpr:
		if expr.Op == token.MUL { // marks the default of a choice
			return r.read(expr.X)
		}
	case *ast.BinaryExpr:
		if expr.Op == token.OR {
			return either(r.read(expr.X), r.read(expr.Y))
		}
		if left := r.read(expr.X); expr.Op == token.AND && left.Type != Struct {
			return bounded(*left, expr.Y)
		}
	}
	return &Shape{}
}

func literalShape(lit *ast.BasicLit) *Shape {
	switch lit.Kind {
	case token.STRING:
		word, _ := literal.Unquote(lit.Value) // the parser has checked it
		return &Shape{Type: String, Enum: []string{word}}
	case token.INT:
		return &Shape{Type: Integer, Enum: []string{lit.Value}}
	case token.TRUE, token.FALSE:
		return &Shape{Type: Bool, Enum: []string{lit.Value}}
	case token.NULL:
		return &Shape{Type: Null}
	default:
		return &Shape{}
	}
}

// either returns the shape of a | b.
func either(a, b *Shape) *Shape {
	var choices []*Shape
	for _, choice := range slices.Concat(a.alternatives(), b.alternatives()) {
		i := slices.IndexFunc(choices, func(other *Shape) bool { return other.Type == choice.Type && other.Enum != nil })
		if i < 0 || choice.Enum == nil {
			choices = append(choices, choice)
			continue
		}
		choices[i] = &Shape{Type: choice.Type, Enum: slices.Concat(choices[i].Enum, choice.Enum)}
	}
	if len(choices) == 1 {
		return choices[0]
	}
	return &Shape{Choices: choices}
}

func (s *Shape) alternatives() []*Shape {
	if s.Choices != nil {
		return s.Choices
	}
	return []*Shape{s}
}

// bounded returns the shape of s & constraint.
func bounded(s Shape, constraint ast.Expr) *Shape {
	if bound, ok := constraint.(*ast.UnaryExpr); ok {
		if operand, ok := bound.X.(*ast.BasicLit); ok {
			s.NonEmpty = s.NonEmpty || bound.Op == token.NEQ && operand.Value == `""`
			s.Positive = s.Positive || bound.Op == token.GTR && operand.Value == "0"
		}
	}
	return &s
}

// readList takes all items of a list such as [T, ...T] to have the shape of the last.
func (r shapeReader) readList(lit *ast.ListLit) *Shape {
	s := &Shape{Type: List, Each: &Shape{}}
	if len(lit.Elts) > 0 {
		if rest, ok := lit.Elts[len(lit.Elts)-1].(*ast.Ellipsis); ok {
			s.Each, s.NonEmpty = r.read(rest.Type), len(lit.Elts) > 1
		}
	}
	return s
}

func (r shapeReader) readStruct(lit *ast.StructLit) *Shape {
	s := &Shape{Type: Struct}
	for _, decl := range lit.Elts {
		switch decl := decl.(type) {
		case *ast.Ellipsis, *ast.Comprehension: // only CUE can tell which fields a comprehension adds
			s.Open = true
		case *ast.EmbedDecl:
			embedded := r.read(decl.Expr)
			s.Fields = append(s.Fields, embedded.Fields...)
			s.Open = s.Open || embedded.Open || embedded.Type != Struct
			s.addPattern(embedded.Each)
		case *ast.Field:
			r.addField(s, decl)
		}
	}
	return s
}

func (r shapeReader) addField(s *Shape, decl *ast.Field) {
	if ident, ok := decl.Label.(*ast.Ident); ok && isHelperName(ident.Name) {
		return
	}
	field := Field{Shape: r.read(decl.Value), Name: labelName(decl.Label), Required: decl.Constraint == token.NOT}
	for _, comment := range ast.Comments(decl) {
		field.Doc += comment.Text()
	}
	pattern, isPattern := decl.Label.(*ast.ListLit)
	if !isPattern {
		s.Fields = append(s.Fields, field)
		return
	}
	// ["a" | "b"]: T means the same as a?: T, b?: T.
	names := r.read(pattern.Elts[0]).Enum
	for _, field.Name = range names {
		s.Fields = append(s.Fields, field)
	}
	if names == nil {
		s.addPattern(field.Shape)
	}
}

func (s *Shape) addPattern(each *Shape) {
	switch {
	case s.Each == nil:
		s.Each = each
	case each != nil: // only CUE can tell which of two patterns a name matches
		s.Each = &Shape{}
	}
}

// labelName returns "" for a label that is computed.
func labelName(label ast.Label) string {
	name, _, _ := ast.LabelName(label)
	return name
}

// isHelperName reports whether a label is that of a hidden field or a definition, neither of which is data.
func isHelperName(name string) bool { return strings.IndexAny(name, "_#") == 0 }
