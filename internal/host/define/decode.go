package define

import (
	"cmp"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/value"
)

// This file copies a definition's values into a host's tables. The schema has checked their types.
// Each value replaces the old one whole, so that a host never shares a change with the one that it extends.

// tables are the structs that one part of a definition fills. The first that has a field gets it.
type tables []reflect.Value

func tablesOf(pointers ...any) tables {
	all := make(tables, len(pointers))
	for i, pointer := range pointers {
		all[i] = reflect.ValueOf(pointer).Elem()
	}
	return all
}

// field returns the Go field for a name, or the zero Value.
func (t tables) field(name string) reflect.Value {
	name = cmp.Or(renamed[name], name)
	hasName := func(field string) bool { return strings.EqualFold(field, name) }
	for _, table := range t {
		if found := table.FieldByNameFunc(hasName); found.IsValid() {
			return found
		}
	}
	return reflect.Value{}
}

// fill sets each of the fields in the tables.
func (b *builder) fill(at value.Path, t tables, fields value.Map) {
	for _, field := range fields {
		at := below(at, field.Key)
		switch words := flagWords[field.Key]; {
		case field.Key == quirksField && b.isBuiltIn:
			b.fill(at, t, pick.Map(field.Value))
		case field.Key == quirksField:
			b.fail(at, "only built-in hosts have quirks", "remove them, and start from a host that has them with extends")
		case words != nil:
			t.setFlags(words, pick.Texts(field.Value))
		default:
			b.set(at, t.field(field.Key), field.Value)
			b.checkPattern(at, field)
		}
	}
}

func (t tables) setFlags(words map[string][]string, chosen []string) {
	for _, flags := range words {
		for _, flag := range flags {
			t.field(flag).SetBool(false)
		}
	}
	for _, word := range chosen {
		for _, flag := range words[word] {
			t.field(flag).SetBool(true)
		}
	}
}

func (b *builder) checkPattern(at value.Path, field value.Field) {
	if !strings.HasSuffix(strings.ToLower(field.Key), "pattern") {
		return
	}
	if _, err := regexp.Compile(pick.Text(field.Value)); err != nil {
		b.fail(at, field.Key+" is not a regular expression: "+err.Error(), "correct it; the syntax is that of Go and RE2")
	}
}

// checkNames refuses an empty word. Only a field's values have a use for one, which means the host's default.
func (b *builder) checkNames(at value.Path, names adapters.Names) {
	field := at[len(at)-1]
	for _, pair := range names {
		if pair[0] == "" || pair[1] == "" && field != "values" {
			b.fail(at, field+" has an empty word", "give each word on both sides, or remove the pair")
		}
	}
}

// set replaces a Go value. Null and an empty list or map give the zero value.
func (b *builder) set(at value.Path, target reflect.Value, v value.Value) {
	target.SetZero()
	if isEmpty(v) {
		return
	}
	switch pointer := target.Addr().Interface().(type) {
	case *value.Value:
		*pointer = v
	case *value.Map:
		*pointer = pick.Map(v)
	case *value.List:
		*pointer = asList(v)
	case *[2]string:
		*pointer = [2]string{pick.Text(pick.Map(v).Get("open")), pick.Text(pick.Map(v).Get("close"))}
	case *adapters.Names:
		*pointer = asNames(v)
		b.checkNames(at, *pointer)
	case *[]adapters.Home:
		*pointer = asHomes(v)
	case *[]adapters.Field:
		*pointer = b.fieldList(at, pick.Map(v))
	default:
		b.setByKind(at, target, v)
	}
}

func (b *builder) setByKind(at value.Path, target reflect.Value, v value.Value) {
	switch kind := target.Kind(); {
	case enumWords[target.Type()] != nil:
		target.SetInt(int64(slices.Index(enumWords[target.Type()], pick.Text(v))))
	case kind == reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		b.set(at, target.Elem(), v)
	case kind == reflect.Struct:
		b.fill(at, tables{target}, pick.Map(v))
	case kind == reflect.Slice:
		items := asList(v)
		target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
		for i, item := range items {
			b.set(below(at, strconv.Itoa(i)), target.Index(i), item)
		}
	case target.CanInt() || target.CanFloat():
		number, _ := strconv.ParseFloat(string(value.JSON(v)), 64)
		if number < 0 || number > math.MaxInt32 {
			b.fail(at, at[len(at)-1]+" is out of range", "write a number from 0 up, or remove the field")
		}
		target.Set(reflect.ValueOf(number).Convert(target.Type()))
	default: // a string or a boolean
		target.Set(reflect.ValueOf(v).Convert(target.Type()))
	}
}

// fieldList reads {temperature: "number", maxTurns: {type: "count", native: "max_turns"}}.
func (b *builder) fieldList(at value.Path, entries value.Map) []adapters.Field {
	fields := make([]adapters.Field, len(entries))
	for i, entry := range entries {
		written, isMap := entry.Value.(value.Map)
		if !isMap {
			written = value.Map{{Key: "type", Value: entry.Value}}
		}
		fields[i].Name = entry.Key
		b.fill(below(at, entry.Key), tablesOf(&fields[i]), written)
	}
	return fields
}

// asNames reads {Bash: "shell"} and ["Read", {Edit: "patch"}].
func asNames(v value.Value) adapters.Names {
	var names adapters.Names
	for _, item := range asList(v) {
		if word, isText := item.(value.String); isText {
			names = append(names, adapters.Same(string(word))...)
		}
		for _, pair := range pick.Map(item) {
			names = append(names, [2]string{pair.Key, pick.Text(pair.Value)})
		}
	}
	return names
}

// asHomes reads {CODEX_HOME: "~/.codex"} and {COPILOT_HOME: {"~/.agents/skills": "skills"}}.
func asHomes(v value.Value) []adapters.Home {
	var homes []adapters.Home
	for _, entry := range pick.Map(v) {
		home := adapters.Home{Variable: entry.Key, Moves: map[string]string{}}
		if path, isText := entry.Value.(value.String); isText {
			home.Moves[string(path)] = ""
		}
		for _, move := range pick.Map(entry.Value) {
			home.Moves[move.Key] = pick.Text(move.Value)
		}
		homes = append(homes, home)
	}
	return homes
}

func isEmpty(v value.Value) bool {
	switch v := v.(type) {
	case value.List:
		return len(v) == 0
	case value.Map:
		return len(v) == 0
	}
	return v == value.Null{}
}

// asList takes a single value for a list of one.
func asList(v value.Value) value.List {
	if list, isList := v.(value.List); isList {
		return list
	}
	return value.List{v}
}

func below(at value.Path, keys ...string) value.Path { return slices.Concat(at, keys) }
