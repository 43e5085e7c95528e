package cueval

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	cueerrors "cuelang.org/go/cue/errors"
	"cuelang.org/go/cue/format"
	"cuelang.org/go/cue/literal"
	"cuelang.org/go/cue/token"

	"github.com/dotpack/dotpack/diag"
)

// TagValues are what a caller gives to the fields with @tag, and to the files with @if.
type TagValues struct {
	// Values has "" for a name that was given alone. If it is nil, tags keep their defaults, with a warning.
	Values map[string]string
	// Variables are for var=NAME. They count only if Values is not nil.
	Variables map[string]string
	// Why says why Values is nil, and Instead what to do then.
	Why, Instead string
}

// Tag is a name that can be given a value.
type Tag struct {
	Name     string
	Short    []string // values that can be given without the name
	Variable string   // from which it takes its value if it is given none
	Field    string   // the top-level field that has it, if one does
}

var (
	tagTypes     = []string{"string", "int", "number", "bool"}
	tagVariables = []string{"os", "arch", "hostname"}
)

// tagUse is one @tag on a field.
type tagUse struct {
	Tag
	kind      string
	attribute *ast.Attribute
	file      *ast.File
	field     *ast.Field
	written   ast.Expr       // the field's value, without the tag's
	path      []cue.Selector // of the field; nil if only evaluation can tell
	isSet     bool
}

func (t *tagUse) at() Pos { return posOf(t.attribute.Pos()) }

// applyTags returns the files that count, with the given values in their tagged fields. It sets d.Tags.
func (d *Document) applyTags(parsed *syntax) (files []*ast.File, uses []*tagUse) {
	for i, file := range parsed.files() {
		counts := i == 0 || d.includes(file)
		if StartsWith(file, "ignore") && i > 0 {
			continue
		}
		found := d.findTags(file)
		for _, use := range found {
			d.Tags = append(d.Tags, use.Tag)
		}
		if counts {
			files, uses = append(files, file), append(uses, found...)
		}
	}
	for _, use := range uses {
		d.inject(use)
	}
	return files, uses
}

func (d *Document) findTags(file *ast.File) (uses []*tagUse) {
	walkFields(file, func(field *ast.Field, in place) {
		for _, attribute := range field.Attrs {
			if attribute.Name() != "tag" {
				continue
			}
			use := &tagUse{attribute: attribute, file: file, field: field, written: field.Value}
			name, isStatic := staticName(field)
			fault := use.parse()
			if in.isRepeated || in.isConstraint || !isStatic || field.Constraint != token.ILLEGAL {
				fault = "it is in a list, a comprehension, or a field that is optional, required or has no fixed name"
			}
			if fault != "" {
				d.warn(use.at(), "this @tag has no effect: "+fault,
					`write a field such as _profile: *"home" | "work" @tag(profile) at the top level, and refer to it`)
				continue
			}
			if in.isKnown {
				use.path = append(slices.Clip(in.path), selectorOf(field))
			}
			if len(use.path) == 1 {
				use.Field = name
			}
			uses = append(uses, use)
		}
	})
	return uses
}

// parse reads the attribute's arguments, and returns what is wrong with them.
func (t *tagUse) parse() (fault string) {
	holder := &ast.Field{Label: ast.NewIdent("x"), Value: ast.NewNull(), Attrs: []*ast.Attribute{t.attribute}}
	arguments := newContext().BuildExpr(ast.NewStruct(holder)).LookupPath(cue.MakePath(cue.Str("x"))).Attribute("tag")
	t.Name, _ = arguments.String(0) // if there is none, that is no name either
	if !ast.IsValidIdent(t.Name) {
		return "it must start with a name of letters, digits and _"
	}
	t.kind = "string"
	for i := 1; i < arguments.NumArgs(); i++ {
		switch key, argument := arguments.Arg(i); {
		case key == "type" && slices.Contains(tagTypes, argument):
			t.kind = argument
		case key == "type":
			return "its type must be " + OneOf(tagTypes)
		case key == "short":
			t.Short = strings.Split(argument, "|")
		case key == "var":
			t.Variable = argument
		case key != "":
			return "after its name it takes only type=, short= and var="
		}
	}
	return ""
}

// inject unifies a tagged field with each value that is given for it.
func (d *Document) inject(t *tagUse) {
	if d.given.Values == nil {
		return
	}
	if t.Variable != "" && !slices.Contains(tagVariables, t.Variable) {
		d.Report(t.at(), fmt.Sprintf("the variable %q is not available", t.Variable),
			fmt.Sprintf("write %s, or give the value with -t %s=VALUE", OneOf(tagVariables), t.Name))
		return
	}
	var values []string
	if value, ok := d.given.Values[t.Name]; ok {
		values = append(values, value)
	}
	for _, short := range t.Short {
		if value, ok := d.given.Values[short]; ok && value == "" {
			values = append(values, short)
		}
	}
	if value, ok := d.given.Variables[t.Variable]; ok && values == nil {
		values = append(values, value)
	}
	if values = slices.Compact(slices.Sorted(slices.Values(values))); len(values) > 1 {
		d.Report(t.at(), fmt.Sprintf("the tag %s is given %d different values", t.Name, len(values)), "give it one")
		return
	}
	for _, value := range values {
		expr := t.literal(value)
		if expr == nil {
			wanted := map[string]Type{"string": String, "int": Integer, "number": Number, "bool": Bool}[t.kind]
			d.Report(t.at(), fmt.Sprintf("the tag %s must be %s", t.Name, wanted), t.fix("another value"))
			return
		}
		target := &t.field.Value
		if alias, ok := t.field.Value.(*ast.Alias); ok {
			target = &alias.Expr
		}
		old := *target
		*target, t.isSet = ast.NewBinExpr(token.AND, old, expr), true
		ast.Walk(t.file, nil, func(n ast.Node) { // the parser has bound references to the old expression
			if word, ok := n.(*ast.Ident); ok && word.Node == old {
				word.Node = *target
			}
		})
	}
}

// literal returns value as data of the tag's type, or nil if it is none. Its position is the tag's.
func (t *tagUse) literal(value string) *ast.BasicLit {
	var lit *ast.BasicLit
	var number literal.NumInfo
	switch truth, err := strconv.ParseBool(value); {
	case t.kind == "string" && utf8.ValidString(value):
		lit = ast.NewString(value)
	case t.kind == "bool" && err == nil:
		lit = ast.NewBool(truth)
	case t.kind == "string" || t.kind == "bool" || literal.ParseNum(value, &number) != nil:
		return nil
	case number.IsInt():
		lit = ast.NewLit(token.INT, value)
	case t.kind == "number":
		lit = ast.NewLit(token.FLOAT, value)
	default:
		return nil
	}
	lit.ValuePos = t.attribute.Pos()
	return lit
}

func (t *tagUse) fix(what string) string {
	return fmt.Sprintf("give it %s with -t %s=VALUE", what, t.Name)
}

// tagProblems returns the problems with tags from which those of the evaluation follow, and warns of the tags that
// cannot be set.
func (d *Document) tagProblems(uses []*tagUse, v cue.Value, errs []cueerrors.Error) (causes []diag.Problem) {
	why := cmp.Or(d.given.Why, "this file takes no tags")
	instead := cmp.Or(d.given.Instead, "write the value itself, without @tag")
	for _, t := range uses {
		lacksValue := !t.isSet && d.isUnfinished && !t.hasDefault(v)
		switch {
		case t.isSet && slices.ContainsFunc(errs, t.isRefusedBy):
			causes = append(causes, d.problem(t.at(),
				fmt.Sprintf("the value of the tag %s does not fit %s", t.Name, t.constraint()), t.fix("one that fits")))
		case lacksValue && d.given.Values == nil:
			causes = append(causes, d.problem(t.at(), fmt.Sprintf("the tag %s has no default, and %s", t.Name, why),
				`give it a default, as in *"text" | string, or `+instead))
		case lacksValue:
			causes = append(causes, d.problem(t.at(), fmt.Sprintf("the tag %s has no value", t.Name),
				t.fix("one")+`, or write a default, as in *"text" | string`))
		case d.given.Values == nil:
			d.warn(t.at(), fmt.Sprintf("the tag %s keeps its default: %s", t.Name, why), instead)
		}
	}
	return causes
}

// isRefusedBy reports whether e is about the tagged field itself, and not about one that refers to it.
func (t *tagUse) isRefusedBy(e cueerrors.Error) bool {
	keys := keysOf(e)
	name, _ := staticName(t.field)
	return len(keys) > 0 && keys[len(keys)-1] == name && slices.Contains(positionsOf(e), t.at())
}

// constraint words what the tagged field allows. It shows no default that may be a secret.
func (t *tagUse) constraint() string {
	const longest = 120
	written, err := format.Node(t.written)
	if err != nil || len(written) > longest || mayBeCredential().Match(written) || slices.Contains(written, '\n') {
		return "its field"
	}
	return string(written)
}

func (t *tagUse) hasDefault(v cue.Value) bool {
	if setsValue(t.written) {
		return true
	}
	if t.path == nil {
		return false
	}
	field, _ := v.LookupPath(cue.MakePath(t.path...)).Default()
	return field.Exists() && field.IsConcrete() && field.Err() == nil
}
