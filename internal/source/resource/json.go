package resource

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/value"
)

// Node is a value in a JSON source, with its line. The zero Node is absent.
type Node struct {
	Value    value.Value
	Line     int
	children []Node // in step with a list's items or a map's fields
}

// ParseJSON reads JSON that may have comments and trailing commas. Of two equal keys the last counts.
func ParseJSON(data []byte) (Node, error) {
	source, err := text.Decode(data)
	if err != nil {
		return Node{}, err
	}
	data = []byte(source + "\n") // the parser wants a newline after a final comment
	if at := tooDeepAt(data); at >= 0 {
		return Node{}, problem(text.PositionAt(data, at).Line, "flatten it", "the JSON is nested past the limit of %d levels", limit.Depth)
	}
	root, err := hujson.Parse(data)
	if err != nil {
		found := problem(1, "correct the JSON there", "is not valid JSON")
		if _, scanErr := fmt.Sscanf(err.Error(), "hujson: line %d, column %d:", &found.Line, &found.Column); scanErr == nil {
			found.Message += ": " + syntaxCause(err.Error())
		}
		return Node{}, found
	}
	return (&nodeBuilder{data: data, line: 1}).build(root), nil
}

// syntaxCause takes the cause from a parser's message, without the text of a bad literal, which may be a secret.
func syntaxCause(message string) string {
	if strings.Contains(message, "invalid literal") {
		return "a string or word is malformed"
	}
	_, cause, _ := strings.Cut(strings.TrimPrefix(message, "hujson: "), ": ")
	return cause
}

// tooDeepAt returns the offset at which nesting passes the limit, or -1. The parser recurses without one.
func tooDeepAt(data []byte) int {
	for i, depth := 0, 0; i < len(data); i++ {
		switch data[i] {
		case '{', '[':
			if depth++; depth > limit.Depth {
				return i
			}
		case '}', ']':
			depth--
		case '"':
			for i++; i < len(data) && data[i] != '"'; i++ {
				if data[i] == '\\' {
					i++
				}
			}
		case '/':
			end := "\n"
			if bytes.HasPrefix(data[i:], []byte("/*")) {
				i, end = i+2, "*/"
			}
			length := bytes.Index(data[i:], []byte(end))
			if length < 0 {
				return -1
			}
			i += length + len(end) - 1
		}
	}
	return -1
}

// nodeBuilder counts lines as it passes through the document.
type nodeBuilder struct {
	data         []byte
	offset, line int
}

func (b *nodeBuilder) build(v hujson.Value) Node {
	b.line += bytes.Count(b.data[b.offset:v.StartOffset], []byte("\n"))
	b.offset = v.StartOffset
	node := Node{Line: b.line}
	switch v := v.Value.(type) {
	case hujson.Literal:
		node.Value = literal(v)
	case *hujson.Array:
		list := make(value.List, len(v.Elements))
		for i, element := range v.Elements {
			node.children = append(node.children, b.build(element))
			list[i] = node.children[i].Value
		}
		node.Value = list
	case *hujson.Object:
		fields, seen := value.Map{}, map[value.String]int{}
		for _, member := range v.Members {
			key, _ := b.build(member.Name).Value.(value.String)
			child := b.build(member.Value)
			if at, repeated := seen[key]; repeated {
				fields[at].Value, node.children[at] = child.Value, child
				continue
			}
			seen[key] = len(fields)
			fields, node.children = append(fields, value.Field{Key: string(key), Value: child.Value}), append(node.children, child)
		}
		node.Value = fields
	}
	return node
}

func literal(v hujson.Literal) value.Value {
	switch v.Kind() {
	case '"':
		return value.String(v.String())
	case '0':
		return value.Number(v)
	case 't', 'f':
		return value.Bool(v.Bool())
	}
	return value.Null{}
}

// Get returns a map's field.
func (n Node) Get(key string) Node {
	fields, _ := n.Value.(value.Map)
	if i := slices.IndexFunc(fields, func(f value.Field) bool { return f.Key == key }); i >= 0 {
		return n.children[i]
	}
	return Node{}
}

// Text returns a string, or "" for anything else.
func (n Node) Text() string {
	content, _ := n.Value.(value.String)
	return string(content)
}

// IsMap reports whether n is a map.
func (n Node) IsMap() bool {
	_, ok := n.Value.(value.Map)
	return ok
}

// Items returns a list's items, nothing for what is absent or null, and else n alone.
func (n Node) Items() []Node {
	switch n.Value.(type) {
	case nil, value.Null:
		return nil
	case value.List:
		return n.children
	}
	return []Node{n}
}

func (n Node) fields() iter.Seq2[string, Node] {
	return func(yield func(string, Node) bool) {
		fields, _ := n.Value.(value.Map)
		for i, field := range fields {
			if !yield(field.Key, n.children[i]) {
				return
			}
		}
	}
}

func (c *checker) mistyped(n Node, what, wanted string) {
	c.fail(n.Line, "write it as "+wanted, "%s is %s, where %s belongs", what, value.Describe(n.Value), wanted)
}

func (c *checker) text(n Node, what string) string {
	content, ok := scalarText(n.Value)
	if !ok {
		c.mistyped(n, what, "a string")
	}
	return content
}

// textAny returns the first text that a map has under one of a field's [Spellings].
func (c *checker) textAny(n Node, key string) string {
	first := ""
	for _, spelling := range Spellings(key) {
		first = cmp.Or(first, c.text(n.Get(spelling), spelling))
	}
	return first
}

func (c *checker) texts(n Node, what string) []string {
	var all []string
	for _, item := range n.Items() {
		all = append(all, c.text(item, "an item of "+what))
	}
	return all
}

func (c *checker) textMap(n Node, what string) map[string]string {
	if !n.IsMap() && len(n.Items()) > 0 {
		c.mistyped(n, what, "a map of strings")
	}
	var all map[string]string
	for key, field := range n.fields() {
		if all == nil {
			all = map[string]string{}
		}
		all[key] = c.text(field, fmt.Sprintf("%q in %s", key, what))
	}
	return all
}
