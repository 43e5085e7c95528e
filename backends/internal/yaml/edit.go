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

// editor rewrites block collections line by line, and leaves flow collections to the flow editor.
type editor struct {
	flow.Editor
	style
	unterminated bool // the file has no final line break
}

func edit(original string, root *goyaml.Node, d *decoder, want value.Map) (string, error) {
	src, restore := splice.Terminate(original)
	e := &editor{Editor: flow.Editor{Src: src, Syntax: syntax(src)}, unterminated: src != original}
	l := locator{decoder: d, src: src}
	top := l.document(root)
	if l.err != nil {
		return "", l.err
	}
	e.style = styleOf(top)
	edited := e.document(top, want)
	return restore(edited), e.Err
}

func (e *editor) document(top node, want value.Map) string {
	if top.Value == nil {
		return e.Src[:top.from] + e.writeBlock(want, 0, flow.Context{}) + e.Src[top.from:]
	}
	if top.entries != nil {
		from := splice.LineStart(e.Src, top.Start)
		text, end := e.block(top, from, want, flow.Context{})
		return e.Src[:from] + text + e.Src[end:]
	}
	return e.Document(top.Node, want, flow.Context{})
}

// block returns the new text of a block collection, as whole lines, for the source between from and end.
func (e *editor) block(n node, from int, want value.Value, at flow.Context) (text string, end int) {
	if n.ReadOnly != "" {
		e.Refuse(n.from, at, n.ReadOnly)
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
			end = e.entryEnd(current.End, n.indent)
			out.WriteString(e.entry(current, margin, end, changes.Keep[slot-1], at.Under(current.key...)))
		}
		for _, added := range changes.Add[slot] {
			out.WriteString(e.writeEntry(added, n.indent, at))
		}
	}
	return out.String(), end
}

// entryEnd returns the end of the last line of an entry, or of the deeper comments that follow it.
func (e *editor) entryEnd(valueEnd, indent int) int {
	end := splice.LineEnd(e.Src, valueEnd)
	at := end
	for line := range strings.Lines(e.Src[at:]) {
		at += len(line)
		if splice.HashComment(line) && len(splice.Indent(line)) > indent {
			end = at
		} else if !splice.Blank(line) {
			break
		}
	}
	return end
}

func (e *editor) changes(n node, want value.Value, at flow.Context) align.Changes {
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
	if n.open && e.unterminated && splice.LineEnd(e.Src, n.End) == len(e.Src) {
		last := len(keys)
		changes.Add[last-1], changes.Add[last] = append(changes.Add[last-1], changes.Add[last]...), nil
	}
	return changes
}

// withoutInherited drops from want the fields that a merge key supplies, which cannot change.
func (e *editor) withoutInherited(n node, want value.Map, at flow.Context) value.Map {
	own, mergeAt := make(map[string]bool, len(n.entries)), -1
	for _, current := range n.entries {
		own[current.key[0]] = true
		if current.merge {
			mergeAt = current.start
		}
	}
	if mergeAt < 0 {
		return want
	}
	have, _ := n.Value.(value.Map)
	inherited, lookUp := map[string]bool{}, tree.Index(want, len(have))
	for i, field := range have {
		inherited[field.Key] = !own[field.Key]
		if inherited[field.Key] && !value.Equal(field.Value, lookUp(i, field.Key)) {
			e.Refuse(mergeAt, at.Under(field.Key), "supplied by a merge key")
		}
	}
	return slices.DeleteFunc(slices.Clone(want), func(f value.Field) bool { return inherited[f.Key] })
}
