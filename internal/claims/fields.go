package claims

import (
	"slices"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// An entry is owned leaf by leaf, so that fields which others add inside it stay theirs.

// IsLeaf reports whether v holds no further fields. A list is a leaf, and so is an empty map.
func IsLeaf(v value.Value) bool {
	fields, _ := v.(value.Map)
	return len(fields) == 0
}

// Leaves returns the sorted paths to the leaves of v. If v is itself a leaf, that is one empty path.
func Leaves(v value.Value) []value.Path {
	paths := appendLeaves(nil, value.Path{}, v)
	slices.SortFunc(paths, slices.Compare)
	return paths
}

func appendLeaves(paths []value.Path, at value.Path, v value.Value) []value.Path {
	if IsLeaf(v) {
		return append(paths, slices.Clone(at))
	}
	fields, _ := v.(value.Map)
	for _, field := range fields {
		paths = appendLeaves(paths, append(at, field.Key), field.Value)
	}
	return paths
}

// Fields is [Leaves] in the form of [state.Claim.Fields], where an entry that is one leaf lists none.
func Fields(v value.Value) []value.Path {
	if IsLeaf(v) {
		return nil
	}
	return Leaves(v)
}

// Overlap reports whether one of two paths starts with the other, as env and env.TOKEN do.
func Overlap(a, b value.Path) bool {
	shorter := min(len(a), len(b))
	return slices.Equal(a[:shorter], b[:shorter])
}

// ByFirstKey groups paths by their first key, and takes it off. It reports whether one of them is empty.
func ByFirstKey(paths []value.Path) (below map[string][]value.Path, hasEmpty bool) {
	below = make(map[string][]value.Path, len(paths))
	for _, path := range paths {
		if len(path) == 0 {
			hasEmpty = true
		} else {
			below[path[0]] = append(below[path[0]], path[1:])
		}
	}
	return below, hasEmpty
}

// Select returns the part of v that the paths name. No paths name all of it.
func Select(v value.Value, paths []value.Path) value.Value {
	fields, isMap := v.(value.Map)
	if !isMap || len(paths) == 0 {
		return v
	}
	below, hasEmpty := ByFirstKey(paths)
	if hasEmpty {
		return v
	}
	part := value.Map{}
	for _, field := range fields {
		if rest := below[field.Key]; rest != nil {
			part = append(part, value.Field{Key: field.Key, Value: Select(field.Value, rest)})
		}
	}
	return part
}

// OwnPart returns the hash and the fields to record for an entry as it stands, of which the given paths are ours.
func OwnPart(entry value.Value, owned []value.Path) (hash string, fields []value.Path) {
	for _, leaf := range Fields(entry) {
		if slices.ContainsFunc(owned, func(own value.Path) bool { return Overlap(own, leaf) }) {
			fields = append(fields, leaf)
		}
	}
	return digest.Value(Select(entry, fields)), fields
}

// MatchesEntry reports whether an entry holds each of a claim's fields, with the recorded values.
// The hash alone would not do: a forged ledger could give the hash of fields that do not exist.
func MatchesEntry(claim *state.Claim, entry value.Value) bool {
	part := Select(entry, claim.Fields)
	return digest.Value(part) == claim.Hash &&
		slices.EqualFunc(Fields(part), slices.SortedFunc(slices.Values(claim.Fields), slices.Compare), slices.Equal)
}
