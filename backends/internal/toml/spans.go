package toml

import (
	"cmp"
	"regexp"
	"slices"
	"sync"

	"github.com/dotpack/dotpack/backends/internal/flow"
	"github.com/dotpack/dotpack/backends/internal/splice"
	"github.com/dotpack/dotpack/backends/internal/tree"
	"github.com/dotpack/dotpack/value"
)

var comment = sync.OnceValue(func() *regexp.Regexp {
	const multiLine = `(?s:"""(?:[^\\]|\\.)*?"{3,5}|'''.*?'{3,5})`
	return regexp.MustCompile(multiLine + `|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|` + addedHeaderMark + `|(#.*)`)
})

// eachEntry visits the entries at a depth, with their places in the text before it was padded.
func (r *reader) eachEntry(depth int, visit func(value.Path, ...tree.Span)) {
	shift := r.padding * len(splice.EOL(r.src))
	unpadded := func(key value.Path, spans ...tree.Span) {
		for i, s := range spans {
			spans[i] = tree.Span{Start: s.Start - shift, End: s.End - shift}
		}
		visit(key, spans...)
	}
	var walk func(e *entry, key value.Path)
	walk = func(e *entry, key value.Path) {
		switch {
		case len(key) == depth:
			unpadded(key, r.spansOf(e)...)
		case e.form == pair:
			flow.EachEntry(e.node, key, depth, unpadded)
		case e.form != array:
			for _, child := range e.children {
				walk(child, append(slices.Clip(key), child.key))
			}
		}
	}
	walk(r.root, nil)
}

// spansOf returns the runs of lines that define an entry.
// Each section but the first includes the empty line above it, which is removed with it.
func (r *reader) spansOf(e *entry) []tree.Span {
	lines := slices.Clone(e.lines)
	for _, s := range e.sections {
		lines = append(lines, span{splice.EmptyLineBefore(r.src, s.start), s.end})
	}
	slices.SortFunc(lines, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	first, _ := splice.CutEOL(r.src[lines[0].start:])
	spans := []tree.Span{{Start: len(r.src) - len(first), End: lines[0].end}}
	for _, next := range lines[1:] {
		if last := &spans[len(spans)-1]; flow.Skip(r.src, last.End, flow.HashComment) >= next.start {
			last.End = max(last.End, next.end)
		} else {
			spans = append(spans, tree.Span{Start: next.start, End: next.end})
		}
	}
	return spans
}
