package yaml

import (
	"slices"
	"strings"

	goyaml "gopkg.in/yaml.v3"

	"github.com/dotpack/dotpack/backends/internal/align"
	"github.com/dotpack/dotpack/backends/internal/flow"
	"github.com/dotpack/dotpack/backends/internal/splice"
	"github.com/dotpack/dotpack/backends/internal/tree"
	"github.com/dotpack/dotpack/value"
)

// nullMark turns a spelled-out null into a comment while a block stands in its place.
const nullMark = "# was "

// editor rewrites block collections line by line, and leaves flow collections to the flow editor.
type editor struct {
	flow.Editor
	style
	unterminated bool // the file has no final line break
}

func edit(original string, root *goyaml.Node, d *decoder, want value.Map) (string, error) {
	src, restore := splice.Terminate(original)
	e := &editor{Editor: flow.Editor{Src: src, Syntax: syntax(src)}, unterminated: src != original}
	if root == nil {
		e.style = styleOf(node{})
		at := len(src)
		if end := strings.Index(src, "\n..."); end >= 0 {
			at = end + 1
		}
		return restore(src[:at] + e.writeBlock(want, 0, flow.Place{}) + src[at:]), e.Err
	}
	l := locator{decoder: d, src: src}
	top := l.document(root)
	if l.lost != nil {
		return "", l.lost
	}
	e.style = styleOf(top)
	return restore(e.document(top, want)), e.Err
}

func (e *editor) document(top node, want value.Map) string {
	if top.entries != nil {
		from := splice.LineStart(e.Src, top.Start)
		text, end := e.block(top, from, want, flow.Place{})
		return e.Src[:from] + text + e.Src[end:]
	}
	edited, after := e.Edit(top.Node, want, flow.Place{}), e.Src[top.End:]
	if want == nil && e.Err == nil {
		if edited = edited[1 : len(edited)-1]; splice.Blank(edited) {
			edited = ""
			after, _ = splice.CutEOL(after)
		}
	}
	return e.Src[:top.Start] + edited + after
}

// block returns the new text of a block collection, as whole lines, for the source between from and end.
func (e *editor) block(n node, from int, want value.Value, at flow.Place) (text string, end int) {
	if n.Frozen != "" {
		e.Refuse(n.from, at, n.Frozen)
		return "", from
	}
	changes, margin := e.changes(n, want, at), strings.Repeat(" ", n.indent)
	var out strings.Builder
	end = from
	for slot := range len(n.entries) + 1 {
		if slot > 0 {
			current := n.entries[slot-1]
			// An entry that follows a dash on its line is edited as if it had a line to itself.
			lineStart := splice.LineStart(e.Src, current.start)
			out.WriteString(e.Src[end:max(end, lineStart)])
			end = e.reach(current.End, n.indent)
			out.WriteString(e.entry(current, margin, end, changes.Keep[slot-1], at.Under(current.key...)))
		}
		for _, added := range changes.Add[slot] {
			out.WriteString(e.writeEntry(added, n.indent, at))
		}
	}
	return out.String(), end
}

// reach returns the end of the last line of an entry, or of the deeper comments that follow it.
func (e *editor) reach(valueEnd, indent int) int {
	end := splice.LineEnd(e.Src, valueEnd)
	at := end
	for line := range strings.Lines(e.Src[at:]) {
		if at += len(line); splice.HashComment(line) && len(splice.Indent(line)) > indent {
			end = at
		} else if !splice.Blank(line) {
			break
		}
	}
	return end
}

func (e *editor) changes(n node, want value.Value, at flow.Place) align.Changes {
	if list, ok := want.(value.List); ok {
		have, _ := n.Value.(value.List)
		return align.Elements(have, list)
	}
	fields, _ := want.(value.Map)
	keys := make([]value.Path, len(n.entries))
	for i, current := range n.entries {
		keys[i] = current.key
	}
	changes := align.Fields(keys, e.withoutInherited(n, fields, at))
	for i, current := range n.entries {
		if current.merge {
			changes.Keep[i] = current.Value
		}
	}
	// A line break after a block scalar that ends the file would change its value: new keys go above it.
	if last := len(keys); n.open && e.unterminated && splice.LineEnd(e.Src, n.End) == len(e.Src) {
		changes.Add[last-1], changes.Add[last] = append(changes.Add[last-1], changes.Add[last]...), nil
	}
	return changes
}

// withoutInherited drops from want the fields that a merge key supplies, which cannot change.
func (e *editor) withoutInherited(n node, want value.Map, at flow.Place) value.Map {
	own, mergeAt := make(map[string]bool, len(n.entries)), -1
	for _, current := range n.entries {
		if own[current.key[0]] = true; current.merge {
			mergeAt = current.start
		}
	}
	if mergeAt < 0 {
		return want
	}
	have, _ := n.Value.(value.Map)
	inherited, lookUp := map[string]bool{}, tree.Index(want, len(have))
	for i, field := range have {
		if inherited[field.Key] = !own[field.Key]; inherited[field.Key] && !value.Equal(field.Value, lookUp(i, field.Key)) {
			e.Refuse(mergeAt, at.Under(field.Key), "supplied by a merge key")
		}
	}
	return slices.DeleteFunc(slices.Clone(want), func(f value.Field) bool { return inherited[f.Key] })
}

// entry returns the new lines of an entry whose old ones stop at end.
func (e *editor) entry(old entry, margin string, end int, want value.Value, at flow.Place) string {
	head := margin + e.Src[old.start:old.mark]
	switch {
	case want == nil:
		return e.remains(old, margin, end, at)
	case value.Equal(old.Value, want):
		return head + e.Src[old.mark:end]
	case old.Frozen != "":
		e.Refuse(old.from, at, old.Frozen)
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

// remains returns the comments that follow an entry that goes.
func (e *editor) remains(old entry, margin string, end int, at flow.Place) string {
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
func (e *editor) replace(old entry, indent, end int, want value.Value, at flow.Place) string {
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
		if spelled, marked := strings.CutPrefix(splice.TrimIndent(line), nullMark); marked && old.entries != nil && isNull(spelled) {
			line = splice.Indent(line) + spelled
		}
		return line + below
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
