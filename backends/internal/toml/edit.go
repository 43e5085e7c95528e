package toml

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/backends/internal/align"
	"github.com/dotpack/dotpack/backends/internal/flow"
	"github.com/dotpack/dotpack/backends/internal/splice"
	"github.com/dotpack/dotpack/value"
)

// editor turns the difference between entries and wanted values into splices.
type editor struct {
	flow.Editor
	// At one offset, new pairs go before new sections, or they would join the wrong table.
	pairs, sections splice.Script
}

// table edits the table t at path. Its pairs have prefix in front of their keys.
func (e *editor) table(t *entry, want value.Map, path, prefix value.Path) {
	pairAt, sectionAt := t.firstPairOffset(), t.firstSectionOffset()
	kept := make(map[*entry]bool, len(t.children))
	var headless strings.Builder // pairs of a table that has no header yet
	hasPairs := false
	for _, field := range want {
		child, childPath := t.byKey[field.Key], slices.Concat(path, value.Path{field.Key})
		key := slices.Concat(prefix, value.Path{field.Key})
		switch {
		case child != nil && child.canHold(field.Value):
			kept[child] = true
			e.entry(child, field.Value, childPath, key)
			if n := len(child.lines); n > 0 {
				pairAt, hasPairs = child.lines[n-1].end, true
			}
			if n := len(child.sections); n > 0 {
				sectionAt = child.sections[n-1].below
			}
		case t.form != dotted && getsSection(field.Value, len(childPath), t.form == implicit):
			e.sections.Insert(sectionAt, e.writeSections(field.Value, childPath))
		case t.form == implicit:
			headless.WriteString(e.writePair(key, field.Value, childPath))
		case e.CanIndent(len(t.section.indent)):
			e.pairs.Insert(pairAt, t.section.indent+e.writePair(key, field.Value, childPath))
			hasPairs = true
		}
	}
	for _, child := range t.children {
		if !kept[child] {
			e.remove(child)
		}
	}
	if headless.Len() > 0 {
		header := "[" + spellKey(path) + "]" + addedHeaderMark
		e.sections.Insert(t.sections[0].above, e.EOL+header+e.EOL+headless.String())
	}
	if t.form == headed && t.section.added && !hasPairs && len(want) > 0 {
		e.removeLines(span{t.section.start, t.section.body})
	}
}

// firstPairOffset returns where a pair goes that comes before all others of the table.
func (e *entry) firstPairOffset() int {
	if e.form == implicit {
		return 0 // it has no place for pairs
	}
	if e.form == headed && e.section.body > 0 {
		return e.section.body
	}
	for _, child := range e.children {
		if len(child.lines) > 0 {
			return child.lines[0].start
		}
	}
	return e.section.below
}

// firstSectionOffset returns where a section goes that comes before all others below the table.
func (e *entry) firstSectionOffset() int {
	for _, s := range e.sections {
		if s != e.section {
			return s.above
		}
	}
	return e.section.below
}

// canHold reports whether the entry can take v in the form that it has.
func (e *entry) canHold(v value.Value) bool {
	if e.form == array {
		return isTableList(v)
	}
	_, isMap := v.(value.Map)
	return isMap || e.form == pair
}

func (e *editor) entry(child *entry, want value.Value, path, key value.Path) {
	if value.Equal(child.value, want) {
		return
	}
	fields, _ := want.(value.Map)
	switch child.form {
	case pair:
		e.pairs.Replace(child.node.Start, child.node.End, e.pairValue(child, want, path))
	case array:
		list, _ := want.(value.List)
		e.elements(child, list, path)
	case dotted:
		e.table(child, fields, path, key)
	default:
		e.table(child, fields, path, nil)
	}
}

func (e *editor) pairValue(child *entry, want value.Value, path value.Path) string {
	if _, isText := want.(value.String); isText {
		return e.writeValue(want, path)
	}
	return e.Edit(child.node, want, flow.Context{Path: path, Indent: splice.Indent(e.Src[child.lines[0].start:])})
}

func (e *editor) elements(list *entry, want value.List, path value.Path) {
	have, _ := list.value.(value.List)
	changes := align.Elements(have, want)
	at := list.sections[0].above
	for slot := range len(have) + 1 {
		if slot > 0 {
			element := list.children[slot-1]
			at = element.sections[len(element.sections)-1].below
			if kept := changes.Keep[slot-1]; kept != nil {
				e.entry(element, kept, path, nil)
			} else {
				e.remove(element)
			}
		}
		for _, added := range changes.Add[slot] {
			e.sections.Insert(at, e.writeSections(value.List{added.Value}, path))
		}
	}
}

func (e *editor) remove(child *entry) {
	for _, s := range child.sections {
		e.removeLines(s.span)
	}
	e.removePairs(child)
}

// removeLines takes a header or section, and the empty line above it.
func (e *editor) removeLines(lines span) {
	e.sections.Replace(splice.EmptyLineBefore(e.Src, lines.start), lines.end, "")
}

// removePairs leaves the comment that follows a pair on its line.
func (e *editor) removePairs(child *entry) {
	if child.form == dotted {
		for _, below := range child.children {
			e.removePairs(below)
		}
	}
	if child.form != pair {
		return
	}
	lines, left := child.lines[0], ""
	if rest := e.Src[child.node.End:lines.end]; !splice.Blank(rest) {
		left = splice.Indent(e.Src[lines.start:]) + splice.TrimIndent(rest)
	}
	e.pairs.Replace(lines.start, lines.end, left)
}
