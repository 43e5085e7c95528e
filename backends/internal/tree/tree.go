// Package tree makes a format out of a parser of nested values.
// It owns what JSON, TOML and YAML share: the encoding, the check of each result, and the wording of refusals.
package tree

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/dotpack/dotpack/backends/internal/splice"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/value"
)

// Document is one parsed text.
type Document struct {
	Value value.Map // nil if the text has no document
	// Edit returns the text with the document changed to want.
	Edit func(want value.Map) (string, error)
	// EachEntry visits the fields whose keys have depth segments, with their places in a text that ends in a line ending.
	EachEntry func(depth int, visit func(key value.Path, spans ...Span))
}

// Format decodes and patches with a parser.
type Format struct {
	// Parse reads UTF-8 text that has no byte order mark.
	Parse func(src string) (Document, error)
	// ParseFocused, if set, is Parse for the format that [Format.Focused] returns.
	ParseFocused func(src string, focus Focus) (Document, error)
	// Expect, if set, drops from want what the format may leave out, given the document that was written.
	Expect func(want, written value.Map) value.Map
	// Comment matches a comment, as its first group. It matches strings and dotpack's own marks too, to pass over them.
	Comment func() *regexp.Regexp
}

// Decode returns the document in data.
func (f Format) Decode(data []byte) (value.Map, error) {
	document, _, err := f.open(data)
	return document.Value, err
}

// Patch returns data with its document changed to want, once the result has read back as want.
func (f Format) Patch(data []byte, want value.Map) ([]byte, error) {
	document, bom, err := f.open(data)
	if err != nil {
		return nil, err
	}
	if same(document.Value, want) {
		return data, nil
	}
	edited, err := document.Edit(want)
	if err != nil {
		return nil, err
	}
	if err := splice.CheckSize(len(bom) + len(edited)); err != nil {
		return nil, err
	}
	written, err := f.Parse(edited)
	if err != nil {
		cause := diag.All(err)[0].Message
		return nil, Refusal(diag.Position{}, "cannot be edited safely, as the result would not parse: "+cause)
	}
	if f.Expect != nil {
		want = f.Expect(want, written.Value)
	}
	if !same(written.Value, want) {
		return nil, Refusal(diag.Position{}, "cannot be edited safely: "+difference(nil, written.Value, want))
	}
	return append(append(make([]byte, 0, len(bom)+len(edited)), bom...), edited...), nil
}

func (f Format) open(data []byte) (document Document, bom string, err error) {
	if err := text.CheckUTF8(data); err != nil {
		return Document{}, "", err
	}
	bom, src := text.CutBOM(string(data))
	if document, err = f.Parse(src); err != nil {
		return Document{}, "", splice.BlameConflict(src, err)
	}
	return document, strings.Clone(bom), nil // as a part of the text, the mark would keep all of it in memory
}

func same(a, b value.Map) bool { return (a == nil) == (b == nil) && value.Equal(a, b) }

// difference says where written is not want, and never what either holds.
func difference(path value.Path, written, want value.Value) string {
	writtenMap, _ := written.(value.Map)
	wantMap, _ := want.(value.Map)
	if writtenMap != nil {
		inWritten, inWant := Index(writtenMap, -1), Index(wantMap, -1)
		for i, field := range wantMap {
			if other := inWritten(i, field.Key); !value.Equal(other, field.Value) {
				return difference(append(path, field.Key), other, field.Value)
			}
		}
		for i, field := range writtenMap {
			if wantMap != nil && inWant(i, field.Key) == nil {
				return fmt.Sprintf("%s would still be set", append(path, field.Key))
			}
		}
	}
	if !utf8.Valid(value.Canonical(want)) {
		return Name(path) + " holds text that is not UTF-8"
	}
	return Name(path) + " would read back as another value"
}
