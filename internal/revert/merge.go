package revert

import (
	"slices"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/internal/history"
	"github.com/dotpack/dotpack/value"
)

// keys says what a run did in one document. Both are indexed by the text of a key's path.
type keys struct {
	claimed map[string][]history.Change
	kept    map[string]bool
}

// merger takes the step from after back to before, in a document that has become now.
type merger struct {
	keys
	clashes []value.Path
}

// mergeFile fails if the file is one that was owned whole, or if it cannot be decoded or patched.
func mergeFile(format backends.Format, before, after, now []byte, k keys) (data []byte, clashes []value.Path, ok bool) {
	var docs [3]value.Map
	for i, version := range [][]byte{before, after, now} {
		var err error
		if docs[i], err = format.Decode(version); err != nil {
			return nil, nil, false
		}
	}
	hasKeys := len(k.claimed) > 1 || len(k.claimed) == 1 && k.claimed[""] == nil
	if !hasKeys && !isBlock(docs[0]) && !isBlock(docs[1]) {
		return nil, nil, false
	}
	m := &merger{keys: k}
	want := m.maps(nil, docs[0], docs[1], docs[2], false)
	if !hasKeys && len(m.clashes) > 0 {
		return nil, nil, false
	}
	if len(want) == 0 && docs[0] == nil {
		want = nil
	}
	if value.Equal(want, docs[2]) {
		return now, m.clashes, true
	}
	data, err := format.Patch(now, want)
	return data, m.clashes, err == nil
}

func isBlock(doc value.Map) bool {
	return len(doc) == 1 && (doc[0].Key == backends.BlockKey || doc[0].Key == backends.LinesKey)
}

// merge returns the value for path. inEntry is set below a claimed key, where a list is one value.
func (m *merger) merge(path value.Path, before, after, now value.Value, inEntry bool) value.Value {
	switch {
	case m.kept[path.String()], value.Equal(before, after), value.Equal(before, now):
		return now
	case value.Equal(after, now) && (len(m.kept) == 0 || inEntry || m.claimed[path.String()] != nil):
		return before
	}
	isClaim := m.claimed[path.String()] != nil
	// Half of an entry would be a broken one, so an entry comes and goes only whole.
	if b, a, n, ok := allOf[value.Map](before, after, now); ok && (!isClaim || before != nil && after != nil && now != nil) {
		return unlessEmptied(m.maps(path, b, a, n, inEntry || isClaim), before, now)
	}
	if b, a, n, ok := allOf[value.List](before, after, now); ok && !inEntry {
		return unlessEmptied(mergeLists(b, a, n), before, now)
	}
	if value.Equal(after, now) {
		return before
	}
	m.clashes = append(m.clashes, slices.Clone(path))
	return now
}

type container interface {
	value.Map | value.List
	value.Value
}

// allOf holds if each of the values is a T or absent.
func allOf[T container](before, after, now value.Value) (b, a, n T, ok bool) {
	b, okBefore := before.(T)
	a, okAfter := after.(T)
	n, okNow := now.(T)
	return b, a, n, (okBefore || before == nil) && (okAfter || after == nil) && (okNow || now == nil)
}

// unlessEmptied drops an empty container that the run made, or that someone has removed since.
func unlessEmptied[T container](merged T, before, now value.Value) value.Value {
	if len(merged) == 0 && (before == nil || now == nil) {
		return nil
	}
	return merged
}

func (m *merger) maps(path value.Path, before, after, now value.Map, inEntry bool) value.Map {
	b, a, n := byKey(before), byKey(after), byKey(now)
	// A key that comes back follows the one that it used to follow.
	returning, anchor := map[string][]string{}, ""
	for _, field := range before {
		if n[field.Key] != nil {
			anchor = "." + field.Key
		} else {
			returning[anchor] = append(returning[anchor], field.Key)
		}
	}
	order := returning[""]
	for _, field := range now {
		order = append(append(order, field.Key), returning["."+field.Key]...)
	}
	merged := value.Map{}
	for _, key := range order {
		if v := m.merge(append(path, key), b[key], a[key], n[key], inEntry); v != nil {
			merged = append(merged, value.Field{Key: key, Value: v})
		}
	}
	return merged
}

func byKey(m value.Map) map[string]value.Value {
	values := make(map[string]value.Value, len(m))
	for _, field := range m {
		values[field.Key] = field.Value
	}
	return values
}

// mergeLists takes out the elements that the run added, and puts back those that it took out.
func mergeLists(before, after, now value.List) value.List {
	b, a, n := tally(before), tally(after), tally(now)
	returning, anchor := map[string]value.List{}, ""
	present := tally(now)
	for _, element := range before {
		id := identity(element)
		if present[id] > 0 {
			present[id]--
			anchor = id
		} else if a[id] < b[id] {
			a[id]++
			returning[anchor] = append(returning[anchor], element)
		}
	}
	merged := append(value.List{}, returning[""]...)
	for _, element := range now {
		id := identity(element)
		if a[id] > b[id] && n[id] > b[id] {
			a[id]--
			n[id]--
			continue
		}
		merged = append(append(merged, element), returning[id]...)
		delete(returning, id)
	}
	return merged
}

func identity(v value.Value) string { return string(value.Canonical(v)) }

func tally(list value.List) map[string]int {
	counts := map[string]int{}
	for _, element := range list {
		counts[identity(element)]++
	}
	return counts
}
