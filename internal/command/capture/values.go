package capture

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/value"
)

// carry makes in source the change that turned before into after. A nil value is absent.
func carry(before, after, source value.Value) value.Value {
	if value.Equal(before, after) {
		return source
	}
	if fields, ok := source.(value.Map); ok && isMapOrAbsent(before) && isMapOrAbsent(after) {
		if fields = carryMap(pick.Map(before), pick.Map(after), fields); len(fields) > 0 || after != nil {
			return fields
		}
		return nil
	}
	old, wasText := before.(value.String)
	now, isText := after.(value.String)
	if written, ok := source.(value.String); ok && wasText && isText {
		return value.String(carryText(string(old), string(now), string(written)))
	}
	base, edited, written := asLines(before), asLines(after), asLines(source)
	if base != "" && edited != "" && written != "" && !value.Equal(before, source) {
		return value.Strings(strings.Split(strings.TrimSuffix(carryText(base, edited, written), "\n"), "\n")...)
	}
	return after
}

func carryMap(before, after, source value.Map) value.Map {
	for _, key := range changedKeys(before, after) {
		source = set(source, key, carry(before.Get(key), after.Get(key), source.Get(key)))
	}
	return source
}

// fieldCarrier makes in source the change of one field.
type fieldCarrier func(key string, before, after, source value.Map) value.Map

// carryFields is carryMap for a resource. A field that reached the host from its own block changes there, and
// one that the translation took for the host's own changes where the source has it.
func carryFields(before, after, source value.Map, host string, carryField fieldCarrier) value.Map {
	own, ownBefore, ownAfter := pick.Map(source.Get(host)), pick.Map(before.Get(host)), pick.Map(after.Get(host))
	hadOwn := len(own) > 0
	for _, key := range changedKeys(before.Without(host), after.Without(host)) {
		if own.Get(key) != nil {
			own = carryField(key, before, after, own)
		} else {
			source = carryField(key, before, after, source)
		}
	}
	for _, key := range changedKeys(ownBefore, ownAfter) {
		if old := ownBefore.Get(key); old != nil && own.Get(key) == nil && value.Equal(source.Get(key), old) {
			source = carryPlain(key, ownBefore, ownAfter, source)
		} else {
			own = carryPlain(key, ownBefore, ownAfter, own)
		}
	}
	if len(own) > 0 {
		return source.With(host, own)
	} else if hadOwn {
		return source.Without(host)
	}
	return source
}

func carryPlain(key string, before, after, source value.Map) value.Map {
	at := spelledIn(source, key)
	return set(source, at, carry(before.Get(key), after.Get(key), source.Get(at)))
}

// spelledIn returns the key under which a source has a canonical field.
func spelledIn(source value.Map, key string) string {
	for _, spelling := range kind.Spellings(key) {
		if source.Get(spelling) != nil {
			return spelling
		}
	}
	return key
}

func changedKeys(before, after value.Map) []string {
	var keys []string
	for _, field := range slices.Concat(after, before) {
		if !value.Equal(before.Get(field.Key), after.Get(field.Key)) && !slices.Contains(keys, field.Key) {
			keys = append(keys, field.Key)
		}
	}
	return keys
}

func set(m value.Map, key string, v value.Value) value.Map {
	if v == nil {
		return m.Without(key)
	}
	return m.With(key, v)
}

func isMapOrAbsent(v value.Value) bool {
	_, ok := v.(value.Map)
	return ok || v == nil
}

// asLines spells a list of one-line strings as text, and anything else as "".
func asLines(v value.Value) string {
	items, _ := v.(value.List)
	var out strings.Builder
	for _, item := range items {
		line, ok := item.(value.String)
		if !ok || strings.Contains(string(line), "\n") {
			return ""
		}
		out.WriteString(string(line) + "\n")
	}
	return out.String()
}
