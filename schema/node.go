package schema

import (
	"slices"
	"strconv"
	"strings"

	"cuelang.org/go/cue/ast"

	"github.com/dotpack/dotpack/value"
)

// form is the type of a value.
type form int

const (
	formAny form = iota
	formBroken
	formNull
	formBool
	formInteger
	formNumber
	formString
	formBytes
	formList
	formStruct
)

func (f form) String() string {
	return [...]string{
		"anything", "an error", "null", "true or false", "a whole number", "a number",
		"a string", "text in single quotes", "a list", "a set of fields",
	}[f]
}

// place is a line and a column; zero is unknown.
type place struct{ Line, Column int }

// node is an evaluated value and where it is written. Its methods take nil, or a value of another
// form, as absent, so that a file with errors can still be read for its other errors.
type node struct {
	Key      string // in its parent; the index of a list's item
	Form     form
	Text     string // of a scalar
	Children []*node
	Dropped  []*node // hidden fields that nothing refers to
	At       place   // of its label
	ValueAt  place

	parent *node
	byKey  map[string]*node // only where a search would be slow
}

// link prepares a finished tree for reading.
func (n *node) link() *node {
	const searchable = 16
	if len(n.Children) > searchable {
		n.byKey = make(map[string]*node, len(n.Children))
	}
	for _, child := range n.Children {
		child.link().parent = n
		if n.byKey != nil {
			n.byKey[child.Key] = child
		}
	}
	return n
}

func (n *node) is(f form) bool { return n != nil && n.Form == f }

func (n *node) get(key string) *node {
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

func (n *node) text() string {
	if !n.is(formString) {
		return ""
	}
	return n.Text
}

func (n *node) flag(otherwise bool) bool {
	if !n.is(formBool) {
		return otherwise
	}
	return n.Text == "true"
}

func (n *node) items() []*node {
	if !n.is(formList) {
		return nil
	}
	return n.Children
}

// entries returns a struct's fields, sorted by name.
func (n *node) entries() []*node {
	if !n.is(formStruct) {
		return nil
	}
	return slices.SortedFunc(slices.Values(n.Children), func(a, b *node) int { return strings.Compare(a.Key, b.Key) })
}

// texts returns nil only if there is no list.
func (n *node) texts() []string {
	if !n.is(formList) {
		return nil
	}
	texts := make([]string, len(n.Children))
	for i, item := range n.Children {
		texts[i] = item.text()
	}
	return texts
}

// byName reads each field of a struct, and returns nil if there is none.
func byName[K ~string, V any](n *node, read func(*node) V) map[K]V {
	if !n.is(formStruct) || len(n.Children) == 0 {
		return nil
	}
	all := make(map[K]V, len(n.Children))
	for _, field := range n.Children {
		all[K(field.Key)] = read(field)
	}
	return all
}

func (n *node) value() value.Value {
	switch n.Form {
	case formBool:
		return value.Bool(n.flag(false))
	case formInteger, formNumber:
		return value.Number(n.Text)
	case formString:
		return value.String(n.Text)
	case formList:
		list := make(value.List, len(n.Children))
		for i, item := range n.Children {
			list[i] = item.value()
		}
		return list
	case formStruct:
		return n.fields()
	}
	return value.Null{}
}

func (n *node) fields() value.Map {
	fields := make(value.Map, len(n.Children))
	for i, field := range n.Children {
		fields[i] = value.Field{Key: field.Key, Value: field.value()}
	}
	return fields
}

// path names n in a message, such as overlays.main.hosts[0].
func (n *node) path() string {
	if n.parent == nil {
		return "the file"
	}
	prefix := ""
	if n.parent.parent != nil {
		prefix = n.parent.path()
	}
	if n.parent.is(formList) {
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

// nearest returns the node at path, or else its nearest parent.
func (n *node) nearest(path ...string) *node {
	for _, key := range path {
		child := n.get(key)
		if child == nil {
			break
		}
		n = child
	}
	return n
}
