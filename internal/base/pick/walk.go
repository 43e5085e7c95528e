package pick

import (
	"slices"

	"github.com/dotpack/dotpack/value"
)

// Any reports whether v, or a value at any depth in it, passes a test.
func Any(v value.Value, test func(value.Value) bool) bool {
	items, _ := v.(value.List)
	return test(v) ||
		slices.ContainsFunc(items, func(item value.Value) bool { return Any(item, test) }) ||
		slices.ContainsFunc(Map(v), func(field value.Field) bool { return Any(field.Value, test) })
}

// ReplaceTexts returns a copy of fields with what replace gives in the place of each string, however deep.
// Keys stay as they are.
func ReplaceTexts(fields value.Map, replace func(string) value.Value) value.Map {
	fields = slices.Clone(fields)
	for i := range fields {
		fields[i].Value = replaceIn(fields[i].Value, replace)
	}
	return fields
}

func replaceIn(v value.Value, replace func(string) value.Value) value.Value {
	switch v := v.(type) {
	case value.String:
		return replace(string(v))
	case value.Map:
		return ReplaceTexts(v, replace)
	case value.List:
		items := slices.Clone(v)
		for i := range items {
			items[i] = replaceIn(items[i], replace)
		}
		return items
	}
	return v
}
