package cueval

import (
	"slices"

	"cuelang.org/go/cue"
	cueerrors "cuelang.org/go/cue/errors"

	"github.com/dotpack/dotpack/value"
)

// Cause is what is wrong with the value for an input.
type Cause int

// The causes.
const (
	Missing Cause = iota
	Unknown
	Rejected
)

// Fault is one thing that is wrong with the values that a [Form] is given.
type Fault struct {
	Cause Cause
	Input Input    // of an unknown one, only the Path is set
	Key   []string // the part of a rejected value that is wrong, which starts with the input's Path
	Known []string // the names beside an unknown one
}

// examination is what a file says of its inputs, and of the values for them.
type examination struct {
	inputs  []Input
	faults  []Fault
	samples value.Map // the values that are right, the defaults, and a sample for each other input
}

// examineInputs finds no faults in a file that has errors of its own among its names or inputs.
func examineInputs(source, schema string, with value.Map) examination {
	bare, ok := evaluateInputs(source, schema, nil)
	if !ok {
		return examination{}
	}
	reader := newInputReader(source)
	reader.readGroup(bare, nil)
	e := examination{inputs: reader.inputs}

	// CUE keeps quiet about some errors while there are others, so the wrong values are taken out in rounds.
	filled, wrong := bare, [][]string{}
	for isClean := false; !isClean; {
		filled, _ = evaluateInputs(source, schema, with)
		isClean = true
		for _, failure := range cueerrors.Errors(filled.Validate()) {
			keys := keysOf(failure)
			if len(keys) > 1 && keys[0] == inputsField && with.Get(keys[1]) != nil {
				if rest, key := withoutKey(with, keys[1:]); key != nil {
					with, wrong, isClean = rest, append(wrong, key), false
				}
			}
		}
	}

	reader.inputs = nil
	e.samples = reader.readGroup(filled, nil)
	for _, in := range reader.inputs {
		if e.around(in.Path) == nil { // it exists only with these values
			e.inputs = append(e.inputs, in)
		}
	}
	slices.SortStableFunc(e.inputs, compareInputs)
	for _, key := range wrong {
		e.add(e.explain(key))
	}
	for _, in := range reader.inputs {
		isWrong := slices.ContainsFunc(wrong, func(key []string) bool { return overlap(key, in.Path) })
		switch declared := *e.around(in.Path); {
		case !in.IsRequired || isWrong:
		case with.At(declared.Path) != nil: // a part of it is missing
			e.add(Fault{Cause: Rejected, Input: declared, Key: in.Path})
		default:
			e.add(Fault{Cause: Missing, Input: declared})
		}
	}
	return e
}

func evaluateInputs(source, schema string, with value.Map) (inputs cue.Value, ok bool) {
	d := formDocument(source)
	parsed := d.parse()
	fill(parsed, with, true)
	inputs = d.build(parsed.files(), schema).LookupPath(cue.MakePath(cue.Str(inputsField)))
	return inputs, inputs.Exists() && len(d.problems) == 0
}

// add keeps one fault for each input.
func (e *examination) add(fault Fault) {
	if !slices.ContainsFunc(e.faults, func(f Fault) bool { return slices.Equal(f.Input.Path, fault.Input.Path) }) {
		e.faults = append(e.faults, fault)
	}
}

// around returns the input that a key is, or lies in.
func (e *examination) around(key []string) *Input {
	i := slices.IndexFunc(e.inputs, func(in Input) bool { return len(in.Path) <= len(key) && overlap(in.Path, key) })
	if i < 0 {
		return nil
	}
	return &e.inputs[i]
}

// explain says why the value at key was refused.
func (e *examination) explain(key []string) Fault {
	if in := e.around(key); in != nil {
		return Fault{Cause: Rejected, Input: *in, Key: key}
	}
	parent := key[:len(key)-1]
	fault := Fault{Cause: Unknown, Input: Input{Path: key}}
	for _, in := range e.inputs {
		if len(in.Path) <= len(parent) || !overlap(in.Path, parent) {
			continue
		}
		name := in.Path[len(parent)]
		if name == key[len(parent)] {
			return Fault{Cause: Rejected, Input: Input{Path: key, At: in.At, Constraint: Struct.String()}, Key: key}
		}
		if !slices.Contains(fault.Known, name) {
			fault.Known = append(fault.Known, name)
		}
	}
	return fault
}

// overlap reports whether one path starts with the other.
func overlap(a, b []string) bool {
	shorter := min(len(a), len(b))
	return slices.Equal(a[:shorter], b[:shorter])
}

// withoutKey removes the value at path, or the list that path leads into, and returns the key of what it removed.
func withoutKey(fields value.Map, path []string) (rest value.Map, key []string) {
	v := fields.Get(path[0])
	if v == nil {
		return fields, nil
	}
	inner, isMap := v.(value.Map)
	if !isMap || len(path) == 1 {
		return fields.Without(path[0]), path[:1]
	}
	if inner, key = withoutKey(inner, path[1:]); key == nil {
		return fields, nil
	}
	return fields.With(path[0], inner), path[:len(key)+1]
}
