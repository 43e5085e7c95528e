package overlay

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/cueval"
	"github.com/dotpack/dotpack/internal/source/plugin"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// Terms are what an overlay asks of a declaration, and what it brings besides its resources.
type Terms struct {
	Parameters   []Parameter
	Locked       []string
	Policy       string
	Dependencies []schema.Overlay
	// DeclaresInputs reports whether overlay.cue has inputs, which may allow more names than they list.
	DeclaresInputs bool
	// WrongInputs says what is wrong with the values in with. That one is missing is not among it.
	WrongInputs error
	// Broken says why overlay.cue cannot be used with those values. Only its inputs may then be known.
	Broken error
}

// Parameter is an input of overlay.cue, or an option of a plugin.
type Parameter struct {
	cueval.Input
	IsMissing bool   // it is required, and with does not have it
	Plugin    string // empty for one of overlay.cue
	Variable  string // for a secret: the environment variable that holds it, in place of with
}

// terms needs the overlay to have been read.
func (l *loader) terms() Terms {
	terms := l.cueTerms()
	if terms.DeclaresInputs { // with then gives only those
		return terms
	}
	for _, p := range l.layout.Plugins {
		for _, o := range p.Options {
			given := l.declared.With.Get(o.Key)
			terms.Parameters = append(terms.Parameters, parameterOf(p, o, given))
			if given != nil && !o.IsSensitive && !o.Accepts(given) {
				terms.WrongInputs = errors.Join(terms.WrongInputs, problem(l.at("with", o.Key), "give it such a value",
					"the input %s of the overlay %q must be %s", o.Key, l.Name, o.Wanted()))
			}
		}
	}
	return terms
}

// cueTerms returns those that overlay.cue states.
func (l *loader) cueTerms() Terms {
	terms, form := Terms{}, l.manifest.form
	if l.BrokenFile == cueFile {
		terms.Broken = l.manifest.fault
	}
	if form == nil {
		return terms
	}
	if l.CUE != nil {
		terms.Locked, terms.Policy, terms.Dependencies = l.CUE.Locked, l.CUE.Policy, l.CUE.Overlays
	}
	terms.DeclaresInputs = l.inputs() != nil || form.Inputs != nil
	missing := map[string]bool{}
	for _, fault := range form.Faults {
		missing[fault.Input.Name()] = fault.Cause == cueval.Missing
		if fault.Cause != cueval.Missing {
			terms.WrongInputs = errors.Join(terms.WrongInputs, l.explainFault(fault))
		}
	}
	for _, in := range form.Inputs {
		terms.Parameters = append(terms.Parameters, Parameter{Input: in, IsMissing: missing[in.Name()]})
	}
	return terms
}

func parameterOf(p *plugin.Plugin, o plugin.Option, given value.Value) Parameter {
	in := cueval.Input{
		Path: []string{o.Key}, Doc: o.Description, Constraint: o.Wanted(), IsRequired: o.IsRequired && o.Default == nil,
		ItemTypes: []cueval.Type{cueval.String},
	}
	for _, sample := range []value.Value{value.Bool(true), value.String(""), value.List{}} {
		if o.Accepts(sample) {
			in.Types = append(in.Types, cueval.TypeOf(sample))
		}
	}
	if in.Types == nil {
		in.Types = []cueval.Type{cueval.Integer, cueval.Number}
	}
	if o.IsSensitive {
		return Parameter{Input: in, Plugin: p.Name, Variable: o.Variable(p.Name)}
	}
	if o.Default != nil {
		in.Default = string(value.JSON(o.Default))
	}
	return Parameter{Input: in, Plugin: p.Name, IsMissing: in.IsRequired && given == nil}
}

// Parse returns the place in with and the value that a command line's KEY=VALUE stands for. It reports false if key
// is neither the parameter's name nor that of one of its fields.
func (p Parameter) Parse(key, written string) (path value.Path, v value.Value, ok bool) {
	if key == p.Name() {
		return p.Path, typed(written, p.Types, p.ItemTypes), true
	}
	field, isField := strings.CutPrefix(key, p.Name()+".")
	if !isField || !slices.Contains(p.Types, cueval.Struct) {
		return nil, nil, false
	}
	return append(slices.Clip(p.Path), field), typed(written, p.ItemTypes, nil), true
}

// typed reads a text as JSON if that gives one of the types, which with nil are all. Otherwise it stays text, or is
// split at commas where a list is wanted.
func typed(written string, types, itemTypes []cueval.Type) value.Value {
	if v, err := value.FromJSON([]byte(written)); err == nil && json.Valid([]byte(written)) {
		switch t := cueval.TypeOf(v); {
		case t == cueval.String:
		case types == nil || slices.Contains(types, t):
			return v
		case t == cueval.Integer && slices.Contains(types, cueval.Number):
			return value.Number(strings.TrimSpace(written) + ".0")
		}
	}
	if slices.Contains(types, cueval.String) || !slices.Contains(types, cueval.List) {
		return value.String(written)
	}
	list := value.List{}
	for item := range strings.FieldsFuncSeq(written, func(r rune) bool { return r == ',' }) {
		list = append(list, typed(strings.TrimSpace(item), itemTypes, nil))
	}
	return list
}

// Locks reports whether one of the globs of locked matches an id.
func (t Terms) Locks(id schema.ID) bool {
	return slices.ContainsFunc(t.Locked, func(glob string) bool { return Matches(glob, id) })
}
