package migrate

import (
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/value"
)

// texts returns a string, the strings of a list, or the keys of a map that are not switched off.
func texts(v value.Value) []string {
	var all []string
	switch v := v.(type) {
	case value.String:
		all = []string{string(v)}
	case value.List:
		for _, item := range v {
			all = append(all, texts(item)...)
		}
	case value.Map:
		for _, field := range v {
			if !isOff(field.Value) {
				all = append(all, field.Key)
			}
		}
	}
	return all
}

func isOn(v value.Value) bool { return value.Equal(v, value.Bool(true)) }

func isOff(v value.Value) bool { return value.Equal(v, value.Bool(false)) }

func mapAt(m value.Map, path ...string) value.Map { return pick.Map(m.At(path)) }
func textAt(m value.Map, path ...string) string   { return pick.Text(m.At(path)) }

func withAll(fields, more value.Map) value.Map {
	for _, field := range more {
		fields = fields.With(field.Key, field.Value)
	}
	return fields
}
