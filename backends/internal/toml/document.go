package toml

import (
	"strings"

	"github.com/dotpack/dotpack/backends/internal/flow"
	"github.com/dotpack/dotpack/backends/internal/splice"
	"github.com/dotpack/dotpack/backends/internal/tree"
	"github.com/dotpack/dotpack/value"
)

// Format returns the TOML format.
func Format() tree.Format {
	return tree.Format{Parse: parse, Expect: withoutUnwritten, Comment: comment}
}

func parse(original string) (tree.Document, error) {
	src, restore := splice.Terminate(original)
	r := &reader{src: src}
	// A section owns the empty line above it. The first of a file is given one while we edit.
	if opensWithHeader(src) {
		empty, rest := cutEmptyLines(src)
		r.src, r.padding = empty+splice.EOL(src)+rest, 1
	}
	if err := r.read(); err != nil {
		return tree.Document{}, err
	}
	document := tree.Document{EachEntry: r.eachEntry, Edit: func(want value.Map) (string, error) {
		edited, err := r.edit(want)
		// Comments come first when the section below them has gone.
		if opensWithHeader(edited) || r.padding > 0 && splice.HashComment(strings.TrimLeft(edited, "\r\n")) {
			empty, rest := cutEmptyLines(edited)
			edited = splice.TrimEOL(empty) + rest
		}
		return restore(edited), err
	}}
	if len(r.root.children) > 0 {
		document.Value, _ = r.root.decode().(value.Map)
	}
	return document, nil
}

// cutEmptyLines splits src after the empty lines that it starts with.
func cutEmptyLines(src string) (empty, rest string) {
	rest = src
	for found := true; found; {
		rest, found = splice.CutEOL(rest)
	}
	return src[:len(src)-len(rest)], rest
}

// opensWithHeader reports whether only empty lines, then comments, come before the first header.
func opensWithHeader(src string) bool {
	_, src = cutEmptyLines(src)
	for line := range strings.Lines(src) {
		if !splice.HashComment(line) {
			return strings.HasPrefix(splice.TrimIndent(line), "[")
		}
	}
	return false
}

func (r *reader) edit(want value.Map) (string, error) {
	// Comments directly above a header stay with it.
	for i, s := range r.sections {
		s.below = len(r.src)
		if i+1 < len(r.sections) {
			at := r.sections[i+1].start
			for at > s.end && splice.HashComment(splice.LineBefore(r.src, at)) {
				at = splice.LineStart(r.src, at-1)
			}
			s.below = splice.EmptyLineBefore(r.src, at)
			r.sections[i+1].above = s.below
		}
	}
	e := editor{Editor: flow.Editor{Src: r.src, Syntax: syntax(r.src)}}
	e.table(r.root, want, nil, nil)
	return append(e.pairs, e.sections...).Apply(r.src), e.Err
}

// withoutUnwritten drops the empty tables that were not written: one that is only implicit cannot be empty.
func withoutUnwritten(want, written value.Map) value.Map {
	var kept value.Map
	lookUp := tree.Index(written, len(want))
	for i, field := range want {
		found := lookUp(i, field.Key)
		field.Value = withoutUnwrittenIn(field.Value, found)
		if table, isTable := field.Value.(value.Map); !isTable || len(table) > 0 || found != nil {
			kept = append(kept, field)
		}
	}
	return kept
}

func withoutUnwrittenIn(want, written value.Value) value.Value {
	switch want := want.(type) {
	case value.Map:
		table, _ := written.(value.Map)
		return withoutUnwritten(want, table)
	case value.List:
		if list, _ := written.(value.List); len(list) == len(want) {
			kept := make(value.List, len(want))
			for i := range want {
				kept[i] = withoutUnwrittenIn(want[i], list[i])
			}
			return kept
		}
	}
	return want
}
