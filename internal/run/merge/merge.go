// Package merge takes one run's part out of a shared file that someone has edited since, by value.
// A revert and a rollback both use it. It reads only what the run saved.
package merge

import (
	"bytes"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/run/history"
	"github.com/dotpack/dotpack/value"
)

// Keys says what a run did in one document. Both maps are indexed by the text of a key's path.
type Keys struct {
	Claimed map[string][]history.Change
	Kept    map[string]bool // the keys that stay as they are
}

// hasKeys reports whether the run changed entries or elements, and not the whole file or its block.
func (k Keys) hasKeys() bool {
	return len(k.Claimed) > 1 || len(k.Claimed) == 1 && k.Claimed[""] == nil
}

func (k Keys) paths() (paths []value.Path) {
	for _, changes := range k.Claimed {
		for _, change := range changes {
			paths = append(paths, change.Key)
		}
	}
	return paths
}

// Result is a file without a run's part.
type Result struct {
	// Merged is false for a file that was owned whole, or that cannot be decoded or patched.
	Merged bool
	// Unreadable is why a shared file no longer decodes.
	Unreadable error
	Data       []byte
	Gone       bool         // the run created the file, and nothing is left in it
	Clashes    []value.Path // values that the run wrote and someone has edited; they stay
}

// Undo returns what a file is without the run's part. It calls read for the file's present bytes only if it is shared.
func Undo(file history.File, saved *history.Content, keys Keys, read func() ([]byte, error)) (_ Result, err error) {
	var key value.Path
	if changes := keys.Claimed[backends.LinesKey]; changes != nil {
		key = changes[0].Key
	}
	format, ok := claims.Format(file.Path, key)
	if !ok || file.After != "" && file.New == nil {
		return Result{}, nil
	}
	var now []byte
	before, after, err := saved.Versions(file)
	if err == nil {
		now, err = read()
	}
	if err != nil {
		return Result{}, err
	}
	var result Result
	if len(now) >= claims.LargeFile && keys.hasKeys() && len(keys.Kept) == 0 {
		result = mergeFile(claims.Focus(format, keys.paths()), before, after, now, keys)
	}
	if !result.Merged || result.Clashes != nil { // the cause may lie in what the focus left out
		result = mergeFile(format, before, after, now, keys)
	}
	if result.Merged && file.Before == "" && !bytes.Equal(result.Data, now) {
		_, rest := text.CutBOM(string(result.Data))
		result.Gone = strings.TrimSpace(rest) == ""
	}
	return result, nil
}

// merger is a three-way merge: it applies the change from after to before to the document as it is now.
type merger struct {
	Keys
	clashes []value.Path
}

func mergeFile(format backends.Format, before, after, now []byte, k Keys) Result {
	b, errBefore := format.Decode(before)
	a, errAfter := format.Decode(after)
	if errBefore != nil || errAfter != nil || !k.hasKeys() && !isBlock(b) && !isBlock(a) {
		return Result{}
	}
	n, err := format.Decode(now)
	if err != nil {
		return Result{Unreadable: err}
	}
	m := &merger{Keys: k}
	want := m.maps(nil, b, a, n, false)
	if !k.hasKeys() && len(m.clashes) > 0 {
		return Result{}
	}
	if len(want) == 0 && b == nil {
		want = nil
	}
	data := now
	if !value.Equal(want, n) {
		data, err = format.Patch(now, want)
	}
	return Result{Merged: err == nil, Data: data, Clashes: m.clashes}
}

func isBlock(doc value.Map) bool {
	return len(doc) == 1 && (doc[0].Key == backends.BlockKey || doc[0].Key == backends.LinesKey)
}

// merge returns the value for path. inEntry is set below a claimed key, where a list is one value.
func (m *merger) merge(path value.Path, before, after, now value.Value, inEntry bool) value.Value {
	switch {
	case m.Kept[path.String()], value.Equal(before, after), value.Equal(before, now):
		return now
	case value.Equal(after, now) && (len(m.Kept) == 0 || inEntry || m.Claimed[path.String()] != nil):
		return before
	}
	isClaim := m.Claimed[path.String()] != nil
	// Half of an entry would be a broken one, so an entry comes and goes only whole.
	mayMerge := !isClaim || before != nil && after != nil && now != nil
	if b, a, n, ok := pick.AllOf[value.Map](before, after, now); ok && mayMerge {
		return unlessEmptied(m.maps(path, b, a, n, inEntry || isClaim), before, now)
	}
	if b, a, n, ok := pick.AllOf[value.List](before, after, now); ok && !inEntry {
		return unlessEmptied(mergeLists(b, a, n), before, now)
	}
	if value.Equal(after, now) {
		return before
	}
	m.clashes = append(m.clashes, slices.Clone(path))
	return now
}

// unlessEmptied drops an empty container that the run made, or that someone has removed since.
func unlessEmptied[T pick.Container](merged T, before, now value.Value) value.Value {
	if len(merged) == 0 && (before == nil || now == nil) {
		return nil
	}
	return merged
}

func (m *merger) maps(path value.Path, before, after, now value.Map, inEntry bool) value.Map {
	b, a, n := pick.ByKey(before), pick.ByKey(after), pick.ByKey(now)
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
