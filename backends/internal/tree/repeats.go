package tree

import (
	"crypto/sha256"
	"fmt"

	"github.com/dotpack/dotpack/value"
)

// MergeRepeats turns the fields that share a key into one opaque field, as readers disagree on which counts.
func MergeRepeats(fields value.Map) value.Map {
	if !mayRepeat(fields) {
		return fields
	}
	first := make(map[string]int, len(fields))
	repeats := map[int]value.List{}
	merged := fields[:0]
	for _, field := range fields {
		if i, seen := first[field.Key]; seen {
			repeats[i] = append(repeats[i], field.Value)
			continue
		}
		first[field.Key] = len(merged)
		merged = append(merged, field)
	}
	for i, later := range repeats {
		merged[i].Value = Opaque("a key that appears twice", append(value.List{merged[i].Value}, later...))
	}
	return merged
}

// mayRepeat spares the many small maps of a large document an index each.
func mayRepeat(fields value.Map) bool {
	const small = 24
	for i := range min(len(fields), small) {
		if fields[:i].Get(fields[i].Key) != nil {
			return true
		}
	}
	return len(fields) > small
}

// Opaque hides content behind a description. Its text is a digest, so that it is short and shows no secret.
func Opaque(what string, content value.Value) value.Opaque {
	return value.Opaque{What: what, Text: fmt.Sprintf("%x", sha256.Sum256(value.Canonical(content)))}
}

// Index returns a look-up of the value of a map's i'th written entry, of count in all.
func Index(fields value.Map, count int) func(i int, key string) value.Value {
	var byKey map[string]value.Value
	return func(i int, key string) value.Value {
		if count == len(fields) && fields[i].Key == key {
			return fields[i].Value
		}
		if byKey == nil {
			byKey = make(map[string]value.Value, len(fields))
			for _, field := range fields {
				byKey[field.Key] = field.Value
			}
		}
		return byKey[key]
	}
}
