// Package cueval evaluates a user's CUE file within limits of time and memory, checks it against a closed
// definition or against JSON data, and explains what is wrong in plain words. It knows nothing of what the
// files mean, and lets no CUE value out.
//
// It reads no file and uses no network. To evaluate a file that is large or computes values, it starts this
// program again, and this package's init function does the work.
package cueval

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"cuelang.org/go/cue"
	cueerrors "cuelang.org/go/cue/errors"

	"github.com/dotpack/dotpack/value"
)

// Schema is a CUE file of definitions that is part of this program.
type Schema struct {
	source string
	fix    string
	shapes func() map[string]*Shape
}

// NewSchema returns a schema that parses source when it is first used, and panics then if it is not CUE.
// The fix is shown when CUE rejects a value and no better advice is known.
func NewSchema(source, fix string) *Schema {
	shapes := sync.OnceValue(func() map[string]*Shape { return readShapes(source) })
	return &Schema{source: source, fix: fix, shapes: shapes}
}

// Shape returns the shape of a definition, such as "#Server", or nil if the schema has none of that name.
func (s *Schema) Shape(definition string) *Shape { return s.shapes()[definition] }

// Check evaluates a CUE file and checks it against a definition. The error joins all of the file's problems,
// in order of position. The document holds the data as written: the schema's defaults are not filled in.
func (s *Schema) Check(file string, data []byte, definition string) (*Document, error) {
	d, err := NewDocument(file, data)
	if err != nil {
		return nil, err
	}
	s.Evaluate(d, definition, Options{})
	if err := d.Err(); err != nil {
		return nil, err
	}
	return d, nil
}

// Evaluate is [Schema.Check] for a caller with rules of its own, whose problems should come in the same error.
// It sets d.Root, which stays nil if the text cannot be evaluated at all, and leaves the problems in d.
func (s *Schema) Evaluate(d *Document, definition string, options Options) {
	j := newJob(d.text)
	j.Schema, j.Definition = s.source, definition
	j.Name, j.Others, j.Given = d.file, d.others, options.Tags
	if result := d.evaluate(j); result.Root != nil {
		s.conform(d, result.Root, definition, options)
		s.noteRejection(d, result.Rejection)
	}
}

// CheckTree is [Schema.Evaluate] for a tree that the caller has read from another format, such as YAML.
func (s *Schema) CheckTree(d *Document, root *Node, definition string, options Options) {
	s.conform(d, root, definition, options)
	if len(d.problems) > 0 {
		return
	}
	data := json.RawMessage(value.JSON(root.Value()))
	s.noteRejection(d, unify(newContext().Encode(data), s.source, definition))
}

func (s *Schema) conform(d *Document, root *Node, definition string, options Options) {
	d.Root = root.link()
	checker{d, options}.conform(root, s.Shape(definition))
}

// rejection is CUE's first objection to a value. It covers the constraints that a [Shape] leaves out.
type rejection struct {
	Keys   []string
	Reason string
	At     Pos    // where the user wrote the value, if CUE says so
	Bound  string // in words, such as "at least 1", if the value is out of bounds
}

// unify returns nil if the definition in source accepts v.
func unify(v cue.Value, source, definition string) *rejection {
	schema := newContext().CompileString(source).LookupPath(cue.ParsePath(definition))
	return firstRejection(schema.Unify(v).Validate(cue.Concrete(true)), definition)
}

// firstRejection returns nil if err is. It leaves definition out of the path.
func firstRejection(err error, definition string) *rejection {
	errs := cueerrors.Errors(err)
	if len(errs) == 0 {
		return nil
	}
	// The error for a choice as a whole only counts those of its branches, which follow it.
	first := errs[max(0, slices.IndexFunc(errs, func(e cueerrors.Error) bool { return !isEmptyChoice(e) }))]
	keys, message := keysOf(first), messageOf(first)
	if len(keys) > 0 && keys[0] == definition {
		keys = keys[1:]
	}
	r := &rejection{Keys: keys, Reason: withoutValues(message)}
	if positions := positionsOf(first); len(positions) > 0 && definition == "" {
		r.At = positions[len(positions)-1]
	}
	if _, bound, ok := strings.Cut(message, outOfBound); ok {
		r.Bound = plainBound(strings.TrimSuffix(bound, ")"))
	}
	return r
}

func (s *Schema) noteRejection(d *Document, r *rejection) {
	if r == nil {
		return
	}
	message := "the schema does not accept " + pathOf(r.Keys) + ": " + r.Reason
	if r.Bound != "" {
		message = pathOf(r.Keys) + " must be " + r.Bound
	}
	d.rejected = new(d.problem(cmp.Or(r.At, d.Root.Nearest(r.Keys...).ValueAt), message, s.fix))
}
