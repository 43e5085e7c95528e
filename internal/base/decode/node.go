// Package decode reads JSONC and YAML into ordered values with positions, within the bounds of package limit.
// Its errors name no file.
package decode

import (
	"iter"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/value"
)

// Node is a value and its place in a text. The zero Node is absent.
type Node struct {
	Value        value.Value
	Line, Column int
	// KeyLine and KeyColumn are the place of its key, if it is a field of a map.
	KeyLine, KeyColumn int
	// IsNumber is also true of a YAML number that JSON would spell differently, such as 010, whose Value is a string.
	IsNumber bool
	children []Node // one for each item of a list or field of a map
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

// Fields yields a map's fields in order.
func (n Node) Fields() iter.Seq2[string, Node] {
	return func(yield func(string, Node) bool) {
		fields, _ := n.Value.(value.Map)
		for i, field := range fields {
			if !yield(field.Key, n.children[i]) {
				return
			}
		}
	}
}

func (n *Node) setItems(items []Node) {
	list := make(value.List, len(items))
	for i, item := range items {
		list[i] = item.Value
	}
	n.Value, n.children = list, items
}

// fieldSet builds the node of a map in linear time.
type fieldSet struct {
	fields   value.Map
	children []Node
	index    map[string]int
}

func newFieldSet() fieldSet { return fieldSet{fields: value.Map{}, index: map[string]int{}} }

func (s *fieldSet) has(key string) bool {
	_, found := s.index[key]
	return found
}

// put sets a field. A key that is set again keeps its place in the order.
func (s *fieldSet) put(key string, child Node) {
	if at, found := s.index[key]; found {
		s.fields[at].Value, s.children[at] = child.Value, child
		return
	}
	s.index[key] = len(s.fields)
	s.fields = append(s.fields, value.Field{Key: key, Value: child.Value})
	s.children = append(s.children, child)
}

// Fault is the class of a syntax error, by which a caller can word it.
type Fault int

// The faults.
const (
	Malformed     Fault = iota // any other
	TooDeep                    // values nest past limit.Depth
	Unclosed                   // JSON: the text ends inside a bracket, string or comment
	BadLiteral                 // JSON: a malformed string or number, or a bare word
	UnknownAnchor              // YAML: an alias has no anchor
)

// SyntaxError is a text that does not parse.
type SyntaxError struct {
	At    diag.Position
	Fault Fault
	// Cause is in the parser's words. For BadLiteral and UnknownAnchor those quote the text, which may be a secret.
	Cause string
	// ParserLine is the line that the YAML parser names, which is often that of an outer value.
	ParserLine int
}

func (e *SyntaxError) Error() string { return e.Cause }
