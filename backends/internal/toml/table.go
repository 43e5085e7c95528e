// Package toml edits TOML. It reads versions 1.0 and 1.1, and writes only 1.0.
package toml

import (
	"github.com/dotpack/dotpack/backends/internal/flow"
	"github.com/dotpack/dotpack/value"
)

// form is the way in which a key was defined.
type form int

const (
	pair     form = iota // key = value
	headed               // [key], an element of [[key]], or the whole document
	implicit             // only named by the header of a table below it
	dotted               // key.other = value
	array                // [[key]]
)

// span is a run of whole lines.
type span struct{ start, end int }

// section is a header and the pairs below it. The first of a document has no header.
type section struct {
	span       // through its last pair
	body   int // the end of the header's line
	indent string
	added  bool // dotpack added the header, to give an implicit table a pair
	above  int  // where a section that precedes this one goes
	below  int  // where one that follows it goes
}

// entry is a key and all that the document says about it.
type entry struct {
	key   string
	form  form
	value value.Value

	node     flow.Node // of a pair
	section  *section  // that holds the pairs of a headed or dotted table
	children []*entry  // fields in the order that they first appear, or an array's elements
	byKey    map[string]*entry

	lines    []span     // the pairs that define it in its parent's section
	sections []*section // its own and those of the tables below it
}

func (e *entry) add(key string, f form) *entry {
	child := &entry{key: key, form: f}
	e.children = append(e.children, child)
	if e.form != array {
		if e.byKey == nil {
			e.byKey = map[string]*entry{}
		}
		e.byKey[key] = child
	}
	return child
}

// define adds a pair under a dotted key, and returns the entries on its path, or nil if the key is taken.
func (e *entry) define(key value.Path, node flow.Node) []*entry {
	path := make([]*entry, len(key))
	for i, name := range key {
		child, last := e.byKey[name], i == len(key)-1
		switch {
		case child == nil && last:
			child = e.add(name, pair)
			child.node = node
		case child == nil:
			child = e.add(name, dotted)
			child.section = e.section
		case last || child.form != dotted:
			return nil
		}
		path[i], e = child, child
	}
	return path
}

// open adds the table that a header names, and returns it, or nil if the key is taken.
func (e *entry) open(key value.Path, isElement bool, s *section) *entry {
	for i, name := range key {
		child, last := e.byKey[name], i == len(key)-1
		if child == nil && last && isElement {
			child = e.add(name, array)
		} else if child == nil {
			child = e.add(name, implicit)
		}
		if child.form == pair || last && isElement && child.form != array || last && !isElement && child.form != implicit {
			return nil
		}
		e.sections = append(e.sections, s)
		if e = child; e.form == array {
			if last {
				e.add("", implicit)
			}
			e.sections = append(e.sections, s)
			e = e.children[len(e.children)-1]
		}
	}
	e.form, e.section, e.sections = headed, s, append(e.sections, s)
	return e
}

// decode sets and returns the value of e, once all of its parts are known.
func (e *entry) decode() value.Value {
	switch e.form {
	case pair:
		e.value = e.node.Value
	case array:
		list := make(value.List, len(e.children))
		for i, child := range e.children {
			list[i] = child.decode()
		}
		e.value = list
	default:
		fields := make(value.Map, len(e.children))
		for i, child := range e.children {
			fields[i] = value.Field{Key: child.key, Value: child.decode()}
		}
		e.value = fields
	}
	return e.value
}
