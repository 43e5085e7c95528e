// Package value is the data model that JSON, TOML, YAML and frontmatter share.
// It keeps the order of keys and the spelling of numbers, and knows no file format but JSON.
package value

import "slices"

// Value is one of [Null], [Bool], [Number], [String], [List], [Map] or [Opaque].
// A nil Value means "absent". Values are immutable by convention.
type Value interface{ isValue() }

type (
	// Null is an explicit null.
	Null struct{}
	// Bool is true or false.
	Bool bool
	// Number is a finite number in JSON's spelling, so that no digit is lost.
	Number string
	// String is text.
	String string
	// List is an ordered sequence.
	List []Value
	// Map is a set of fields in the order that they are written.
	Map []Field
)

// Field is one key of a [Map].
type Field struct {
	Key   string
	Value Value
}

// Opaque is something that can be compared and kept, but not entered or written,
// such as a TOML date, a YAML map with non-string keys, or a key that appears twice.
type Opaque struct {
	What string // a noun phrase for messages, such as "a map with non-string keys"
	Text string // equal for equal content
}

func (Null) isValue()   {}
func (Bool) isValue()   {}
func (Number) isValue() {}
func (String) isValue() {}
func (List) isValue()   {}
func (Map) isValue()    {}
func (Opaque) isValue() {}

// Strings returns a list of the given texts.
func Strings(texts ...string) List {
	list := make(List, len(texts))
	for i, text := range texts {
		list[i] = String(text)
	}
	return list
}

// Get returns the value of key, or nil.
func (m Map) Get(key string) Value {
	if i := m.index(key); i >= 0 {
		return m[i].Value
	}
	return nil
}

// At returns the value at path, or nil.
func (m Map) At(path Path) Value {
	var current Value = m
	for _, key := range path {
		parent, _ := current.(Map)
		current = parent.Get(key)
	}
	return current
}

// With returns a copy of m in which key holds v. A new key goes last.
func (m Map) With(key string, v Value) Map {
	i := m.index(key)
	if i < 0 {
		return append(slices.Clip(m), Field{key, v})
	}
	changed := slices.Clone(m)
	changed[i].Value = v
	return changed
}

// Without returns a copy of m that lacks the keys.
func (m Map) Without(keys ...string) Map {
	return slices.DeleteFunc(slices.Clone(m), func(f Field) bool { return slices.Contains(keys, f.Key) })
}

func (m Map) index(key string) int {
	return slices.IndexFunc(m, func(f Field) bool { return f.Key == key })
}

// Describe names the type of v for a message, such as "a list".
func Describe(v Value) string {
	switch v := v.(type) {
	case Null:
		return "null"
	case Bool:
		return "a boolean"
	case Number:
		return "a number"
	case String:
		return "a string"
	case List:
		return "a list"
	case Map:
		return "a map"
	case Opaque:
		return v.What
	}
	return "nothing"
}
