// Package pick takes from a value what a lenient reader expects there. Any other value, or none, gives the empty one.
package pick

import "github.com/dotpack/dotpack/value"

// Text returns a string.
func Text(v value.Value) string {
	text, _ := v.(value.String)
	return string(text)
}

// Map returns a map.
func Map(v value.Value) value.Map {
	fields, _ := v.(value.Map)
	return fields
}

// Texts returns a string, or the strings of a list.
func Texts(v value.Value) []string {
	items, isList := v.(value.List)
	if !isList {
		items = value.List{v}
	}
	var all []string
	for _, item := range items {
		if text, ok := item.(value.String); ok {
			all = append(all, string(text))
		}
	}
	return all
}

// ByKey returns the fields of a map, to be looked up many times.
func ByKey(fields value.Map) map[string]value.Value {
	index := make(map[string]value.Value, len(fields))
	for _, field := range fields {
		index[field.Key] = field.Value
	}
	return index
}

// TextField returns a field whose value is a string.
func TextField(key, text string) value.Field { return value.Field{Key: key, Value: value.String(text)} }

// WithAt returns fields with v at a path. Whatever lies on the way and is no map becomes one.
func WithAt(fields value.Map, path value.Path, v value.Value) value.Map {
	if len(path) > 1 {
		v = WithAt(Map(fields.Get(path[0])), path[1:], v)
	}
	return fields.With(path[0], v)
}
