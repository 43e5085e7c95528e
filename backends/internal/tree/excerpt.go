package tree

import (
	"cmp"
	"strings"

	"github.com/dotpack/dotpack/backends/internal/splice"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/value"
)

// Span is a range of a text: whole lines, or a value between brackets and commas.
type Span struct{ Start, End int }

// layout is a parsed text that ends in a line ending, with the places of its entries.
type layout struct {
	Format
	Document
	bom, src string
	restore  func(string) string
	byDepth  map[int]map[string][]Span
}

func (f Format) layout(data []byte) *layout {
	mark, src := text.CutBOM(string(data))
	l := &layout{Format: f, bom: mark, byDepth: map[int]map[string][]Span{}}
	l.src, l.restore = splice.Terminate(src)
	l.Document, _ = f.Parse(l.src) // a text that does not parse has no entries
	return l
}

func (l *layout) spans(key value.Path) []Span {
	if l.byDepth[len(key)] == nil && l.Value != nil && l.EachEntry != nil {
		found := map[string][]Span{}
		l.EachEntry(len(key), func(key value.Path, spans ...Span) { found[key.String()] = spans })
		l.byDepth[len(key)] = found
	}
	return l.byDepth[len(key)][key.String()]
}

// Cut implements [text.Excerpter].
func (f Format) Cut(data []byte) func(value.Path) []text.Piece {
	l := f.layout(data)
	return func(key value.Path) []text.Piece {
		var pieces []text.Piece
		for i, span := range l.spans(key) {
			piece := text.Piece{Text: l.src[span.Start:span.End], EOL: splice.EOL(l.src)}
			if i > 0 {
				rest := l.src[span.End:]
				piece.Next = rest[:splice.LineEnd(rest, len(rest)-len(strings.TrimLeft(rest, " \t\r\n")))]
			}
			pieces = append(pieces, piece)
		}
		return pieces
	}
}

// Paste implements [text.Excerpter].
func (f Format) Paste(data []byte, excerpts []text.Excerpt) []byte {
	l := f.layout(data)
	var script splice.Script
	values := map[string]value.Value{}
	for _, e := range excerpts {
		if spans := l.spans(e.Key); len(spans) > 0 && len(e.Pieces) > 0 {
			l.paste(&script, spans, e.Pieces, valueAt(l.Value, e.Key, values))
		}
	}
	return []byte(l.bom + l.restore(script.Apply(l.src)))
}

// valueAt is Map.At for many keys, which it indexes in known.
func valueAt(root value.Map, key value.Path, known map[string]value.Value) value.Value {
	parent := key[:len(key)-1]
	if _, indexed := known[key.String()]; !indexed {
		fields, _ := root.At(parent).(value.Map)
		for _, field := range fields {
			known[append(parent[:len(parent):len(parent)], field.Key).String()] = field.Value
		}
	}
	return known[key.String()]
}

func (l *layout) paste(script *splice.Script, spans []Span, pieces []text.Piece, current value.Value) {
	eol := splice.EOL(l.src)
	// Counts the old text's comments that the entry lacks now. Replacing the entry may have left them beside it.
	missing := map[string]int{}
	for _, piece := range pieces {
		for _, comment := range l.comments(text.LF(piece.Text)) {
			missing[comment]++
		}
	}
	content := string(value.Canonical(current))
	for _, span := range spans {
		for _, comment := range l.comments(text.LF(l.src[span.Start:span.End])) {
			// A comment that someone added since then moves above the entry. Text inside a string is no comment.
			if missing[comment]--; missing[comment] < 0 && !strings.Contains(content, comment) {
				line := splice.LineStart(l.src, spans[0].Start)
				script.Insert(line, splice.Indent(l.src[line:])+strings.ReplaceAll(comment, "\n", eol)+eol)
			}
		}
	}
	at := 0
	for i := range max(len(spans), len(pieces)) {
		var span Span
		var written string
		if i < len(pieces) {
			written = inEnding(pieces[i].Text, pieces[i].EOL, eol)
		}
		if i < len(spans) {
			span = spans[i]
		} else {
			span.Start = cmp.Or(l.placeBefore(inEnding(pieces[i].Next, pieces[i].EOL, eol), at), at)
			span.End = span.Start
		}
		span = l.withLeftComments(span, missing)
		script.Replace(span.Start, span.End, written)
		at = span.End
	}
}

// inEnding converts the line endings of s, if those of its file were converted since it was cut.
func inEnding(s, former, eol string) string {
	if former == eol {
		return s
	}
	return strings.ReplaceAll(text.LF(s), "\n", eol)
}

// placeBefore returns where the lines of next start, at or after the line at from, or 0 if they are not there.
// An empty next means the end of the text.
func (l *layout) placeBefore(next string, from int) int {
	if next == "" {
		return len(l.src)
	}
	if i := strings.Index(l.src[from-1:], "\n"+next); i >= 0 {
		return from + i
	}
	return 0
}

// withLeftComments extends a span of whole lines over the missing comments next to it, so that none is doubled.
func (l *layout) withLeftComments(span Span, missing map[string]int) Span {
	if l.src[span.End-1] != '\n' {
		return span
	}
	passes := func(line string) (goesOn, isLeft bool) {
		comment := strings.TrimSpace(line)
		if missing[comment] > 0 {
			missing[comment]--
			return true, true
		}
		return comment == "", false
	}
	for at, goesOn, isLeft := span.End, true, false; goesOn && at < len(l.src); {
		end := splice.LineEnd(l.src, at)
		if goesOn, isLeft = passes(l.src[at:end]); isLeft {
			span.End = end
		}
		at = end
	}
	for at, goesOn, isLeft := span.Start, true, false; goesOn && at > 0; {
		line := splice.LineBefore(l.src, at)
		at -= len(line)
		if goesOn, isLeft = passes(line); isLeft {
			span.Start = at
		}
	}
	return span
}

func (l *layout) comments(s string) []string {
	var found []string
	for _, match := range l.Comment().FindAllStringSubmatch(s, -1) {
		if match[1] != "" {
			found = append(found, strings.TrimSpace(match[1]))
		}
	}
	return found
}
