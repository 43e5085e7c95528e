package audit

import (
	"reflect"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// notContent are the fields of a resource that say where it comes from and goes to, and its files.
var notContent = []string{"Kind", "Overlay", "Rank", "Hosts", "Source", "Installed", "PluginRoot", "Files"}

// eachField visits the content of r, by the name of each field in the model: Body, say, and a server's Command
// and Env. It uses reflection so that the fields of a new kind are audited without being listed. The codecs'
// MapStrings would not do: it skips keys and descriptions, where text can hide too, and it names no field.
func eachField(r *schema.Resource, visit func(name string, v value.Value)) {
	walk("", reflect.ValueOf(r), func(name string, v value.Value) {
		// A description that comes from the frontmatter is visited there.
		if name != "Description" || r.Fields.Get("description") != v {
			visit(name, v)
		}
	})
}

// walk visits the fields of the structs in v that are set. The name of the outermost struct is empty.
func walk(name string, v reflect.Value, visit func(name string, v value.Value)) {
	switch {
	case v.Kind() == reflect.Pointer:
		if !v.IsNil() {
			walk(name, v.Elem(), visit)
		}
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			if v.Field(i).IsZero() {
				continue
			}
			if field := v.Type().Field(i); field.IsExported() && (name != "" || !slices.Contains(notContent, field.Name)) {
				walk(field.Name, v.Field(i), visit)
			}
		}
	case v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Struct && v.Type() != mapType:
		for i := range v.Len() {
			walk(name, v.Index(i), visit)
		}
	default:
		visit(name, toValue(v))
	}
}

var mapType = reflect.TypeFor[value.Map]()

// toValue converts a field to plain data. Numbers and booleans hold no text, and become null.
func toValue(v reflect.Value) value.Value {
	if v.Kind() == reflect.String {
		return value.String(v.String())
	}
	if converted, ok := v.Interface().(value.Value); ok {
		return converted
	}
	switch v.Kind() {
	case reflect.Slice:
		list := make(value.List, v.Len())
		for i := range list {
			list[i] = toValue(v.Index(i))
		}
		return list
	case reflect.Map:
		var fields value.Map
		for key, element := range v.Seq2() {
			fields = append(fields, value.Field{Key: key.String(), Value: toValue(element)})
		}
		slices.SortFunc(fields, func(a, b value.Field) int { return strings.Compare(a.Key, b.Key) })
		return fields
	case reflect.Struct, reflect.Pointer:
		var fields value.Map
		walk(v.Type().String(), v, func(name string, v value.Value) {
			fields = append(fields, value.Field{Key: name, Value: v})
		})
		return fields
	default:
		return value.Null{}
	}
}

// eachString visits the keys and strings in v.
func eachString(v value.Value, visit func(string)) {
	switch v := v.(type) {
	case value.String:
		visit(string(v))
	case value.Opaque:
		visit(v.Text)
	case value.List:
		for _, item := range v {
			eachString(item, visit)
		}
	case value.Map:
		for _, field := range v {
			visit(field.Key)
			eachString(field.Value, visit)
		}
	}
}
