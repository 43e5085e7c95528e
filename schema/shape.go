package schema

import (
	_ "embed" // the schema's text
	"fmt"
	"sync"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/literal"
	"cuelang.org/go/cue/parser"
	"cuelang.org/go/cue/token"
)

var (
	//go:embed declaration.cue
	declarationSchema string
	//go:embed spec.cue
	specSchema string
)

// The definitions that Go refers to.
const (
	declarationDefinition = "#Declaration"
	personalDefinition    = "#Personal"
	specDefinition        = "#Spec"
	serverDefinition      = "#Server"
	hostDefinition        = "#Host"
	hostFieldsDefinition  = "#HostFields"
)

// Source returns the CUE schema of a declaration and of an agent's spec.
func Source() string { return declarationSchema + "\n" + specSchema }

// shape is what the schema allows in one place. CUE stops at some errors and words the rest for
// experts, so problems are explained from shapes, which are read from the schema's own text.
type shape struct {
	definition string   // the name that the schema gives it, if any
	form       form     // formAny if anything goes, or if there are choices
	choices    []*shape // of different forms
	words      []string // the only strings allowed
	nonEmpty   bool
	positive   bool
	fields     []fieldShape
	each       *shape // of a list's items, or of the fields that are not listed
	open       bool   // any further field is allowed
}

type fieldShape struct {
	*shape
	name     string
	doc      string
	required bool
}

func (s *shape) field(name string) *shape {
	for _, field := range s.fields {
		if field.name == name {
			return field.shape
		}
	}
	return nil
}

// takesHosts reports whether a field may be named after a host.
func (s *shape) takesHosts() bool { return s.each != nil && s.each.definition == hostFieldsDefinition }

func (s *shape) names() []string {
	names := make([]string, len(s.fields))
	for i, field := range s.fields {
		names[i] = field.name
	}
	return names
}

// shapes holds the shapes of the files that dotpack reads, by definition.
var shapes = sync.OnceValue(func() map[string]*shape {
	file, err := parser.ParseFile("schema.cue", Source(), parser.ParseComments)
	if err != nil {
		panic(err)
	}
	all := definitions{}
	for _, decl := range file.Decls {
		if field, ok := decl.(*ast.Field); ok {
			all[labelName(field.Label)] = field.Value
		}
	}
	return map[string]*shape{
		declarationDefinition: all.named(declarationDefinition),
		personalDefinition:    all.named(personalDefinition),
		specDefinition:        all.named(specDefinition),
	}
})

// definitions reads the part of CUE that the schema is written in, and panics on the rest.
type definitions map[string]ast.Expr

func (d definitions) named(name string) *shape {
	basic := map[string]form{"_": formAny, "string": formString, "bool": formBool, "int": formInteger, "number": formNumber}
	if form, ok := basic[name]; ok {
		return &shape{form: form}
	}
	s := d.read(d[name])
	s.definition = name
	return s
}

func (d definitions) read(expr ast.Expr) *shape {
	switch expr := expr.(type) {
	case *ast.Ident:
		return d.named(expr.Name)
	case *ast.BasicLit:
		if word, err := literal.Unquote(expr.Value); err == nil {
			return &shape{form: formString, words: []string{word}}
		}
	case *ast.ListLit:
		if rest, ok := expr.Elts[len(expr.Elts)-1].(*ast.Ellipsis); ok {
			return &shape{form: formList, each: d.read(rest.Type), nonEmpty: len(expr.Elts) > 1}
		}
	case *ast.StructLit:
		return d.readStruct(expr)
	case *ast.BinaryExpr:
		s := d.read(expr.X)
		if bound, ok := expr.Y.(*ast.UnaryExpr); ok {
			s.nonEmpty, s.positive = bound.Op == token.NEQ, bound.Op == token.GTR
			return s
		}
		other := d.read(expr.Y)
		if s.words == nil {
			return &shape{choices: []*shape{s, other}}
		}
		s.words = append(s.words, other.words...)
		return s
	}
	panic(fmt.Sprintf("schema: no shape for %T", expr))
}

func (d definitions) readStruct(lit *ast.StructLit) *shape {
	s := &shape{form: formStruct}
	for _, decl := range lit.Elts {
		switch decl := decl.(type) {
		case *ast.Ellipsis:
			s.open = true
		case *ast.EmbedDecl:
			s.fields = append(s.fields, d.read(decl.Expr).fields...)
		case *ast.Field:
			if _, isPattern := decl.Label.(*ast.ListLit); isPattern {
				s.each = d.read(decl.Value)
				continue
			}
			field := fieldShape{shape: d.read(decl.Value), name: labelName(decl.Label), required: decl.Constraint == token.NOT}
			for _, comment := range ast.Comments(decl) {
				field.doc += comment.Text()
			}
			s.fields = append(s.fields, field)
		}
	}
	return s
}

// labelName returns "" for a label that is computed.
func labelName(label ast.Label) string {
	name, _, _ := ast.LabelName(label)
	return name
}
