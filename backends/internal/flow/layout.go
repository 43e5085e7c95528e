package flow

import (
	"strings"

	"github.com/dotpack/dotpack/backends/internal/align"
	"github.com/dotpack/dotpack/backends/internal/splice"
	"github.com/dotpack/dotpack/backends/internal/tree"
	"github.com/dotpack/dotpack/value"
)

// cell is an item with the spaces and comments around it, in the order lead, key, body, mid, comma, tail.
// The tail runs to the end of the line, and is empty if another item or the bracket comes first.
type cell struct {
	lead, key, body, mid, tail string
	removed                    bool
}

func (c cell) endsLine() bool { return strings.HasSuffix(c.tail, "\n") }

// layout is the text between two brackets. Each way of adding to it has one way of removing that undoes it.
type layout struct {
	cells         []cell // the first has only a tail, which follows the opening bracket
	foot          string // before the closing bracket
	trailingComma bool
}

// rebuild returns the text of a span around a collection, with the changes made.
func (e *Editor) rebuild(node Node, span tree.Span, changes align.Changes, at Context) string {
	pad := ""
	if _, isMap := node.Value.(value.Map); isMap {
		pad = e.Pad
	}
	old := e.split(node)
	firstLead := ""
	if len(node.Items) == 0 {
		firstLead = e.open(&old, pad, at)
	}
	inner, gap := e.innerContext(old, at), e.gap(old)
	next := layout{foot: old.foot, trailingComma: old.trailingComma}
	for slot, c := range old.cells {
		if slot > 0 {
			item, want := node.Items[slot-1], changes.Keep[slot-1]
			if c.removed = want == nil; !c.removed {
				c.key, c.body = e.Src[item.From:item.Start], e.Edit(item.Node, want, inner.Under(item.Key...))
			}
		}
		next.cells = append(next.cells, c)
		for _, entry := range changes.Add[slot] {
			added, last := cell{body: e.writeEntry(entry, inner)}, &next.cells[len(next.cells)-1]
			switch {
			case inner.Lines && last.endsLine():
				added.lead, added.tail = inner.Indent, e.EOL
			case len(next.cells) > 1:
				added.lead, added.mid, added.tail = gap, last.mid, last.tail
				last.mid, last.tail = "", ""
			case len(old.cells) > 1:
				added.lead, old.cells[1].lead = old.cells[1].lead, gap
			default:
				added.lead = firstLead
			}
			next.cells = append(next.cells, added)
		}
	}
	if e.Err != nil { // the text may be far too large to join
		return ""
	}
	next.dropRemoved()
	return next.text(e.Src[span.Start:node.Start+1], pad, e.Src[node.End-1:span.End])
}

// split cuts a collection into cells, without their bodies.
func (e *Editor) split(node Node) layout {
	l := layout{cells: make([]cell, 1, len(node.Items)+1)}
	at := node.Start + 1
	for _, item := range node.Items {
		var c cell
		l.cells[len(l.cells)-1].tail, c.lead = e.cutTail(e.Src[at:item.From])
		at = item.End
		comma := Skip(e.Src, at, e.Comment)
		if l.trailingComma = e.Src[comma] == ','; l.trailingComma {
			c.mid, at = e.Src[at:comma], comma+1
		}
		l.cells = append(l.cells, c)
	}
	l.cells[len(l.cells)-1].tail, l.foot = e.cutTail(e.Src[at : node.End-1])
	return l
}

// cutTail cuts spaces and comments after their first line ending.
func (e *Editor) cutTail(between string) (tail, rest string) {
	for i := 0; i < len(between); i += max(1, e.Comment(between[i:])) {
		if between[i] == '\n' {
			return between[:i+1], between[i+1:]
		}
	}
	return "", between
}

// open makes room in an empty collection, and returns the lead of a first item on the same line.
// Each spelling of "empty", such as {} and { }, opens differently, so that close can restore it.
func (e *Editor) open(l *layout, pad string, at Context) (lead string) {
	head := &l.cells[0]
	blank := splice.Blank(head.tail + l.foot)
	switch {
	case head.endsLine():
		if blank {
			l.foot = e.EOL + l.foot
		}
	case !blank:
		lead, l.foot = l.foot, ""
	case at.Lines && e.Expand:
		head.tail, l.foot = l.foot+e.EOL, at.Indent
	default:
		l.foot += pad
		lead = l.foot
	}
	return lead
}

// close undoes open, for a layout whose last item was removed.
func (l *layout) close(pad string) string {
	head := l.cells[0].tail
	rest, spare := splice.CutEOL(l.foot)
	half := l.foot[:len(l.foot)/2]
	switch {
	case !splice.Blank(head + l.foot):
	case head == "" && l.foot == half+half:
		return strings.TrimSuffix(half, pad)
	case head != "" && spare:
		return head + rest
	case head != "" && !strings.Contains(l.foot, "\n"):
		return splice.TrimEOL(head)
	}
	return head + l.foot
}

// innerContext returns the context of a collection's items.
func (e *Editor) innerContext(l layout, at Context) Context {
	if at.Lines = l.cells[0].endsLine(); !at.Lines {
		return at
	}
	at.Indent += e.Unit
	if len(l.cells) > 1 {
		lead := l.cells[1].lead
		at.Indent = splice.Indent(lead[splice.LineStart(lead, len(lead)):])
	}
	return at
}

// gap returns what follows a comma within a line.
func (e *Editor) gap(l layout) string {
	if len(l.cells) > 2 && l.cells[1].tail == "" {
		return splice.Indent(l.cells[2].lead)
	}
	return e.Gap
}

// dropRemoved drops the removed cells, and moves their comments to their neighbours.
func (l *layout) dropRemoved() {
	kept := l.cells[:1]
	var carried strings.Builder // whole lines, left by cells that had their lines to themselves
	lead, inherited := "", false
	for _, c := range l.cells[1:] {
		last := &kept[len(kept)-1]
		if inherited {
			c.lead, inherited = lead+splice.TrimIndent(c.lead), false
		}
		switch {
		case !c.removed:
			c.lead = carried.String() + c.lead
			carried.Reset()
			kept = append(kept, c)
		case last.endsLine() && c.endsLine():
			left := c.lead + splice.TrimIndent(c.mid+c.tail)
			if line := splice.LineBefore(left, len(left)); splice.Blank(line) {
				left = left[:len(left)-len(line)]
			}
			carried.WriteString(left)
		case last.endsLine() || len(kept) == 1:
			lead, inherited = c.lead+c.mid+c.tail, true
		case splice.Blank(c.lead):
			last.mid, last.tail = last.mid+c.mid, last.tail+c.tail
		default:
			last.tail += c.lead + c.mid + c.tail
		}
	}
	if inherited {
		carried.WriteString(lead)
	}
	l.cells, l.foot = kept, carried.String()+l.foot
}

// text joins the parts once, since a collection may be most of a large file.
func (l *layout) text(opening, pad, closing string) string {
	if len(l.cells) == 1 {
		return opening + l.close(pad) + closing
	}
	parts := append(make([]string, 0, 6*len(l.cells)+3), opening)
	for i, c := range l.cells {
		parts = append(parts, c.lead, c.key, c.body, c.mid)
		if i > 0 && (l.trailingComma || i < len(l.cells)-1) {
			parts = append(parts, ",")
		}
		parts = append(parts, c.tail)
	}
	return strings.Join(append(parts, l.foot, closing), "")
}
