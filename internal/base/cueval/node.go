package cueval

import (
	"slices"
	"strconv"
	"strings"

	"cuelang.org/go/cue/ast"

	"github.com/dotpack/dotpack/value"
)

// Type is the type of a value.
type Type int

// The types. Only a [Shape] is of type Any, and only a [Node] is Broken: it has an error, which is reported.
const (
	Any Type = iota
	Broken
	Null
	Bool
	Integer
	Number
	String
	Bytes
	List
	Struct
)

// String names the type for a message.
func (t Type) String() string {
	return [...]string{
		"anything", "an error", "null", "true or false", "a whole number", "a number",
		"a string", "text in single quotes", "a list", "a set of fields",
	}[t]
}

// Pos is a line and a column, counted from 1; zero is unknown.
type Pos struct {
	Line, Column int
	File         int // which of the document's files, with 0 for the main one
}

// Node is an evaluated value and where it is written. Its getters treat nil, or a value of another type,
// as absent, so that a file with errors can still be read for its other errors.
type Node struct {
	Key          string // its label in its parent, or its index in a list
	Type         Type
	Scalar       string // a string's text, a number in JSON's spelling, "true" or "false"
	Children     []*Node
	UnusedHidden []*Node // hidden fields, such as _x, that nothing refers to
	At           Pos     // of its label
	ValueAt      Pos

	parent *Node
	byKey  map[string]*Node // only where a search would be slow
}

// NewRoot returns an empty struct at the start of a file.
func NewRoot() *Node { return &Node{Type: Struct, At: fileStart, ValueAt: fileStart} }

var fileStart = Pos{Line: 1, Column: 1}

// link sets the parents and the indexes of a finished tree.
func (n *Node) link() *Node {
	const searchable = 16
	if len(n.Children) > searchable {
		n.byKey = make(map[string]*Node, len(n.Children))
	}
	for _, child := range n.Children {
		child.link().parent = n
		if n.byKey != nil {
			n.byKey[child.Key] = child
		}
	}
	return n
}

// Is reports whether n is present and of type t.
func (n *Node) Is(t Type) bool { return n != nil && n.Type == t }

// Get returns a field or an item, or nil.
func (n *Node) Get(key string) *Node {
	if n == nil {
		return nil
	}
	if n.byKey != nil {
		return n.byKey[key]
	}
	for _, child := range n.Children {
		if child.Key == key {
			return child
		}
	}
	return nil
}

// Text returns a string's text.
func (n *Node) Text() string {
	if !n.Is(String) {
		return ""
	}
	return n.Scalar
}

// Bool returns a boolean, or otherwise if there is none.
func (n *Node) Bool(otherwise bool) bool {
	if !n.Is(Bool) {
		return otherwise
	}
	return n.Scalar == "true"
}

// Items returns a list's items.
func (n *Node) Items() []*Node {
	if !n.Is(List) {
		return nil
	}
	return n.Children
}

// SortedFields returns a struct's fields, sorted by name.
func (n *Node) SortedFields() []*Node {
	if !n.Is(Struct) {
		return nil
	}
	return slices.SortedFunc(slices.Values(n.Children), func(a, b *Node) int { return strings.Compare(a.Key, b.Key) })
}

// Texts returns a list of strings. It returns nil only if there is no list.
func (n *Node) Texts() []string {
	if !n.Is(List) {
		return nil
	}
	texts := make([]string, len(n.Children))
	for i, item := range n.Children {
		texts[i] = item.Text()
	}
	return texts
}

// ByName reads each field of a struct, and returns nil if there is none.
func ByName[K ~string, V any](n *Node, read func(*Node) V) map[K]V {
	if !n.Is(Struct) || len(n.Children) == 0 {
		return nil
	}
	all := make(map[K]V, len(n.Children))
	for _, field := range n.Children {
		all[K(field.Key)] = read(field)
	}
	return all
}

// Value returns n as plain data.
func (n *Node) Value() value.Value {
	switch n.Type {
	case Bool:
		return value.Bool(n.Bool(false))
	case Integer, Number:
		return value.Number(n.Scalar)
	case String:
		return value.String(n.Scalar)
	case List:
		list := make(value.List, len(n.Children))
		for i, item := range n.Children {
			list[i] = item.Value()
		}
		return list
	case Struct:
		return n.Map()
	default:
		return value.Null{}
	}
}

// Map returns a struct as plain data.
func (n *Node) Map() value.Map {
	fields := make(value.Map, len(n.Children))
	for i, field := range n.Children {
		fields[i] = value.Field{Key: field.Key, Value: field.Value()}
	}
	return fields
}

// Path names n in a message, such as overlays.main.hosts[0].
func (n *Node) Path() string {
	if n.parent == nil {
		return "the file"
	}
	prefix := ""
	if n.parent.parent != nil {
		prefix = n.parent.Path()
	}
	if n.parent.Is(List) {
		return prefix + "[" + n.Key + "]"
	}
	return joinPath(prefix, n.Key)
}

func joinPath(prefix, key string) string {
	if !ast.IsValidIdent(key) {
		key = strconv.Quote(key)
	}
	if prefix == "" {
		return key
	}
	return prefix + "." + key
}

// Nearest returns the node at path, or else its nearest parent.
func (n *Node) Nearest(path ...string) *Node {
	for _, key := range path {
		child := n.Get(key)
		if child == nil {
			break
		}
		n = child
	}
	return n
}
