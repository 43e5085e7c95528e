package resource

import (
	"maps"
	"slices"

	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// Parts is a resource as a source would spell it, for code that changes resources of any kind.
type Parts struct {
	// Entries has one map of fields, or for a file of hooks one for each hook.
	Entries []value.Map
	Text    string
}

// PartsOf returns the parts of a resource whose kind has a codec.
func PartsOf(r *schema.Resource) Parts { return codecs[r.Kind].parts(r) }

// Rebuild reads changed parts into r, as strictly as a source. r keeps its name and its origin, and is unchanged
// after an error. file is as for [Reader.Parse].
func (reader Reader) Rebuild(r *schema.Resource, file string, parts Parts) error {
	reader.HostNames = slices.AppendSeq(slices.Clip(reader.HostNames), maps.Keys(r.HostFields))
	reader.SkipsSockets = false
	return codecs[r.Kind].rebuild(reader, r, file, parts)
}

var errNothingLeft = problem(0, "add it to exclude instead", "nothing would be left of it")
