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
