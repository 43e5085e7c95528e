package main

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// These variables hold the embedded code of a host whose hooks are a plugin.
const (
	pluginVariable  = "plugin"
	bridgedVariable = "bridgedPlugin"
)

// lineRoom is the length up to which the items of a literal stay on one line.
const lineRoom = 72

// printer writes a table as a Go literal, without the fields that are zero.
type printer struct {
	packages map[string]bool // the import paths that it has needed
}

func (p printer) imports() string {
	var lines strings.Builder
	for _, path := range slices.Sorted(maps.Keys(p.packages)) {
		fmt.Fprintf(&lines, "%q\n", path)
	}
	return lines.String()
}

// literal leaves the type out unless needsType is set, as Go allows in a list or a map.
func (p printer) literal(v reflect.Value, needsType bool) string {
	switch kind := v.Kind(); {
	case kind == reflect.Pointer:
		return "&" + p.literal(v.Elem(), true)
	case kind == reflect.Interface && isComposite(v.Elem()):
		return p.literal(v.Elem(), true)
	case kind == reflect.Interface:
		return p.typeName(v.Elem().Type()) + "(" + p.literal(v.Elem(), false) + ")"
	case kind == reflect.String:
		return strconv.Quote(v.String())
	case !isComposite(v):
		return fmt.Sprintf("%#v", v.Interface())
	case needsType:
		return p.typeName(v.Type()) + braces(p.items(v))
	}
	return braces(p.items(v))
}

func isComposite(v reflect.Value) bool {
	return slices.Contains([]reflect.Kind{reflect.Struct, reflect.Map, reflect.Slice, reflect.Array}, v.Kind())
}

func (p printer) items(v reflect.Value) []string {
	var items []string
	if v.Kind() == reflect.Struct {
		for field, content := range v.Fields() {
			switch {
			case content.IsZero():
			case field.Name == "Plugin":
				items = append(items, "Plugin: "+pluginVariable)
			case field.Name == "BridgedPlugin":
				items = append(items, "BridgedPlugin: "+bridgedVariable)
			default:
				items = append(items, field.Name+": "+p.literal(content, true))
			}
		}
		return items
	}
	for key, content := range v.Seq2() {
		item := p.literal(content, false)
		if v.Kind() == reflect.Map {
			item = p.literal(key, false) + ": " + item
		}
		items = append(items, item)
	}
	if v.Kind() == reflect.Map {
		slices.Sort(items)
	}
	return items
}

func braces(items []string) string {
	if line := strings.Join(items, ", "); len(line) <= lineRoom && !strings.Contains(line, "\n") {
		return "{" + line + "}"
	}
	return "{\n" + strings.Join(items, ",\n") + ",\n}"
}

// typeName also notes the packages that the name needs.
func (p printer) typeName(t reflect.Type) string {
	switch {
	case t.PkgPath() != "":
		p.packages[t.PkgPath()] = true
	case t.Kind() == reflect.Map:
		p.typeName(t.Key())
		p.typeName(t.Elem())
	case t.Name() == "":
		p.typeName(t.Elem())
	}
	return t.String()
}
