package toml

import (
	"errors"
	"strconv"
	"strings"

	gotoml "github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/dotpack/dotpack/backends/internal/flow"
	"github.com/dotpack/dotpack/backends/internal/splice"
	"github.com/dotpack/dotpack/backends/internal/tree"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/value"
)

// reader builds the entries of a document. It finds redefined keys itself,
// because the library's check takes quadratic time.
type reader struct {
	src      string
	padding  int // lines put in front of the file's own
	root     *entry
	sections []*section
	table    *entry // that the next pair goes in
	depth    int    // of that table
}

func (r *reader) read() error {
	r.sections = []*section{{}}
	r.root = &entry{form: headed, section: r.sections[0]}
	r.table = r.root
	if err := r.checkKeys(); err != nil {
		return err
	}
	var parser unstable.Parser
	parser.Reset([]byte(r.src))
	for parser.NextExpression() {
		read := r.header
		if parser.Expression().Kind == unstable.KeyValue {
			read = r.statement
		}
		if err := read(parser.Expression()); err != nil {
			return err
		}
	}
	if failure, ok := errors.AsType[*unstable.ParserError](parser.Error()); ok {
		return r.invalid(cap(parser.Data())-cap(failure.Highlight), failure.Message)
	}
	return parser.Error()
}

// checkKeys runs ahead of the parser, which keeps a node for each part of a dotted key before its depth can be seen.
func (r *reader) checkKeys() error {
	const harmless = 50 * limit.Depth
	if strings.Count(r.src, ".") < harmless {
		return nil
	}
	parts := 0
	for at := 0; at < len(r.src); at++ {
		switch r.src[at] {
		case '"', '\'', '#':
			if text := comment().FindStringIndex(r.src[at:]); text != nil && text[0] == 0 {
				at += text[1] - 1
			} else {
				return nil // the parser stops here
			}
		case '=', ',', '\n':
			parts = 0
		case '.':
			if parts++; parts > limit.Depth {
				return tree.TooDeep(r.at(at))
			}
		}
	}
	return nil
}

func (r *reader) at(offset int) diag.Position {
	position := tree.At(r.src, offset)
	position.Line -= r.padding
	return position
}

func (r *reader) invalid(offset int, cause string) error {
	return tree.Invalid("TOML", r.at(offset), cause)
}

func (r *reader) redefined(offset int, key value.Path) error {
	return r.invalid(offset, key.String()+" is already defined")
}

// keyOf returns the key of a header or pair, and its range.
func keyOf(node *unstable.Node) (key value.Path, start, end int) {
	for parts := node.Key(); parts.Next(); {
		part := parts.Node()
		if key == nil {
			start = int(part.Raw.Offset)
		}
		key, end = append(key, string(part.Data)), int(part.Raw.Offset+part.Raw.Length)
	}
	return key, start, end
}

func (r *reader) header(node *unstable.Node) error {
	key, start, end := keyOf(node)
	if r.depth = len(key); r.depth >= limit.Depth {
		return tree.TooDeep(r.at(start))
	}
	line := span{splice.LineStart(r.src, start), splice.LineEnd(r.src, end)}
	s := &section{span: line, body: line.end, indent: splice.Indent(r.src[line.start:])}
	s.added = splice.TrimEOL(r.src[end:line.end]) == "]"+addedHeaderMark
	if r.table = r.root.open(key, node.Kind == unstable.ArrayTable, s); r.table == nil {
		return r.redefined(start, key)
	}
	r.sections = append(r.sections, s)
	return nil
}

func (r *reader) statement(node *unstable.Node) error {
	item, path, err := r.pair(r.table, node, r.depth)
	if err != nil {
		return err
	}
	lines := span{splice.LineStart(r.src, item.From), splice.LineEnd(r.src, item.End)}
	for _, e := range path {
		e.lines = append(e.lines, lines)
	}
	r.table.section.end, r.table.section.indent = lines.end, splice.Indent(r.src[lines.start:])
	return nil
}

func (r *reader) pair(table *entry, node *unstable.Node, depth int) (item flow.Item, path []*entry, err error) {
	key, start, end := keyOf(node)
	item = flow.Item{From: start, Key: key}
	if item.Node, err = r.value(node.Value(), r.skip(r.skip(end)+len("=")), depth+len(key)); err != nil {
		return item, nil, err
	}
	if path = table.define(key, item.Node); path == nil {
		return item, nil, r.redefined(start, key)
	}
	return item, path, nil
}

func (r *reader) skip(at int) int { return flow.Skip(r.src, at, flow.HashComment) }

// next returns the offset of the item or closing bracket that follows an item.
func (r *reader) next(end int) int {
	at := r.skip(end)
	if r.src[at] == ',' {
		return r.skip(at + 1)
	}
	return at
}

func (r *reader) value(node *unstable.Node, start, depth int) (flow.Node, error) {
	if depth > limit.Depth {
		return flow.Node{}, tree.TooDeep(r.at(start))
	}
	if node.Kind != unstable.Array && node.Kind != unstable.InlineTable {
		return r.scalar(node, start)
	}
	located, list, table := flow.Node{Start: start}, value.List{}, entry{form: headed}
	at := r.skip(start + 1)
	for children := node.Children(); children.Next(); {
		item := flow.Item{From: at}
		var err error
		if node.Kind == unstable.Array {
			item.Node, err = r.value(children.Node(), at, depth+1)
			list = append(list, item.Value)
		} else {
			item, _, err = r.pair(&table, children.Node(), depth)
		}
		if err != nil {
			return located, err
		}
		located.Items, at = append(located.Items, item), r.next(item.End)
	}
	located.End, located.Value = at+1, list
	if node.Kind == unstable.InlineTable {
		located.Value = table.decode()
	}
	return located, nil
}

func (r *reader) scalar(node *unstable.Node, start int) (flow.Node, error) {
	located := flow.Node{Start: start, End: start + len(node.Data)}
	switch node.Kind {
	case unstable.String:
		located.End, located.Value = start+int(node.Raw.Length), value.String(node.Data)
	case unstable.Bool:
		located.Value = value.Bool(node.Data[0] == 't')
	default:
		if located.Value = numberOrDate(string(node.Data)); located.Value == nil {
			return located, r.invalid(start, "a number or date is malformed or out of range")
		}
	}
	return located, nil
}

// numberOrDate returns nil for a literal that the library's decoder rejects.
func numberOrDate(literal string) value.Value {
	if n, err := strconv.ParseInt(literal, 10, 64); err == nil && strconv.FormatInt(n, 10) == literal {
		return value.Number(literal)
	}
	var decoded map[string]any
	if gotoml.Unmarshal([]byte("v="+literal), &decoded) != nil {
		return nil
	}
	plain := strings.TrimPrefix(strings.ReplaceAll(literal, "_", ""), "+")
	switch v := decoded["v"].(type) {
	case int64:
		return value.Number(strconv.FormatInt(v, 10))
	case float64:
		if strings.Contains(plain, "n") {
			return value.Opaque{What: "a number that is not finite", Text: plain}
		}
		return value.Number(plain)
	}
	return value.Opaque{What: "a date or time", Text: literal}
}
