package audit

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/value"
)

// MaskValue hides the secrets in the value of a setting. name is its key, which may be all that marks one.
func MaskValue(name string, v value.Value) value.Value {
	switch v := v.(type) {
	case value.String:
		if _, _, isSecret := literalPart(string(v), strengthOf(name)); isSecret {
			return value.String(masked)
		}
		return value.String(MaskText(string(v)))
	case value.Opaque:
		return value.String(v.What)
	case value.List:
		items := make(value.List, len(v))
		before := name
		for i, item := range v {
			items[i], before = MaskValue(before, item), name
			if flag, isText := item.(value.String); isText && strings.HasPrefix(string(flag), "-") {
				before = string(flag)
			}
		}
		return items
	case value.Map:
		fields := make(value.Map, len(v))
		for i, field := range v {
			fields[i] = value.Field{Key: field.Key, Value: MaskValue(field.Key, field.Value)}
		}
		return fields
	}
	return v
}

// MaskKey hides the secrets in a key, which on some hosts is the text of a rule.
func MaskKey(key value.Path) value.Path {
	shown := slices.Clone(key)
	for i, segment := range key {
		shown[i] = MaskText(segment)
	}
	return shown
}

// HoldsSecret reports whether [MaskValue] would hide something.
func HoldsSecret(name string, v value.Value) bool { return !value.Equal(MaskValue(name, v), v) }
