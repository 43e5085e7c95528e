package yaml

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/backends/internal/flow"
	"github.com/dotpack/dotpack/backends/internal/splice"
	"github.com/dotpack/dotpack/value"
)

// nullMark keeps the spelling of a null that a block replaced, as in "hooks: # was ~", so that it can come back.
const nullMark = "# was "

// entry returns the new lines of an entry whose old ones stop at end.
func (e *editor) entry(old entry, margin string, end int, want value.Value, at flow.Context) string {
	head := margin + e.Src[old.start:old.mark]
	switch {
	case want == nil:
		return e.commentsLeft(old, margin, end, at)
	case value.Equal(old.Value, want):
		return head + e.Src[old.mark:end]
	case old.ReadOnly != "":
		e.Refuse(old.from, at, old.ReadOnly)
		return ""
	case !sameCollection(old.Value, want) || old.entries != nil && !isBlock(want):
		return head + e.replace(old, len(margin), end, want, at)
	case old.entries == nil:
		at.Indent = margin
		return head + e.Src[old.mark:old.Start] + e.Edit(old.Node, want, at) + e.Src[old.End:end]
	}
	from := min(splice.LineEnd(e.Src, old.mark), old.Start)
	if old.from < old.Start {
		from = splice.LineEnd(e.Src, old.from) // past the tag
	}
	text, blockEnd := e.block(old.node, from, want, at)
	if e.Src[from-1] != '\n' {
		text = strings.TrimLeft(text, " ")
	}
	return head + e.Src[old.mark:from] + text + e.Src[min(blockEnd, end):end]
}

// commentsLeft returns the comments that follow a removed entry.
func (e *editor) commentsLeft(old entry, margin string, end int, at flow.Context) string {
	if old.aliased {
		e.Refuse(old.start, at, "shared through an anchor")
	}
	lineEnd := splice.LineEnd(e.Src, old.End)
	if rest := e.Src[old.End:lineEnd]; old.entries == nil && !splice.Blank(rest) {
		return margin + splice.TrimIndent(rest) + e.Src[lineEnd:end]
	}
	return e.Src[lineEnd:end]
}

// replace returns what follows the colon or dash of an entry that gets another kind of value.
func (e *editor) replace(old entry, indent, end int, want value.Value, at flow.Context) string {
	if old.aliased {
		e.Refuse(old.start, at, "shared through an anchor")
	}
	// line is the rest of the key's line, without the value; below is the comments on later lines.
	lineEnd, valueEnd := splice.LineEnd(e.Src, old.mark), splice.LineEnd(e.Src, old.End)
	gap, line, below := " ", e.Src[old.End:valueEnd], e.Src[valueEnd:end]
	if old.from >= lineEnd {
		line, below = e.Src[old.mark:lineEnd], e.Src[lineEnd:splice.LineStart(e.Src, old.from)]+below
	} else if old.from > old.mark {
		gap = e.Src[old.mark:old.from]
	}
	isField := old.key != nil
	switch {
	case isBlock(want) && isField:
		if old.Value == (value.Null{}) && old.from < old.End && old.End < lineEnd {
			line = gap + nullMark + e.Src[old.from:lineEnd]
		}
		return line + e.writeBlock(want, indent+e.step(want), at) + below
	case isBlock(want) && splice.Blank(line):
		return e.writeValue(want, false, indent, at) + below
	case isBlock(want):
		return line + e.writeBlock(want, indent+len("- "), at) + below
	case want == value.Null{} && isField:
		spelled, marked := strings.CutPrefix(splice.TrimIndent(line), nullMark)
		if marked && old.entries != nil && isNull(spelled) {
			line = splice.Indent(line) + spelled
		}
		return line + below
	}
	if spelled, ok := e.inStyleOf(old, want); ok && old.from < lineEnd {
		return gap + spelled + line + below
	}
	return gap + e.writeInline(want, at) + line + below
}

func isNull(line string) bool {
	word, _, _ := strings.Cut(line, "#")
	return slices.Contains([]string{"null", "Null", "NULL", "~"}, strings.TrimRight(word, spaces))
}

func sameCollection(a, b value.Value) bool {
	switch a.(type) {
	case value.Map:
		_, same := b.(value.Map)
		return same
	case value.List:
		_, same := b.(value.List)
		return same
	}
	return false
}
