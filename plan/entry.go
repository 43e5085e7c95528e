package plan

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/digest"
	"github.com/dotpack/dotpack/value"
)

// An entry is owned leaf by leaf, so that fields which others add inside it stay theirs.

// leaves returns the paths to the values in v that hold no further fields. The path to v itself is empty.
func leaves(v value.Value) []value.Path {
	fields, _ := v.(value.Map)
	if len(fields) == 0 {
		return []value.Path{{}}
	}
	var paths []value.Path
	for _, field := range fields {
		for _, rest := range leaves(field.Value) {
			paths = append(paths, append(value.Path{field.Key}, rest...))
		}
	}
	slices.SortFunc(paths, slices.Compare)
	return paths
}

// recordedFields is leaves in the ledger's form, where an entry that is one leaf lists none.
func recordedFields(v value.Value) []value.Path {
	return slices.DeleteFunc(leaves(v), func(path value.Path) bool { return len(path) == 0 })
}

// project returns the part of v that the paths name. No paths name all of it.
func project(v value.Value, paths []value.Path) value.Value {
	fields, ok := v.(value.Map)
	if !ok || len(paths) == 0 || slices.ContainsFunc(paths, func(path value.Path) bool { return len(path) == 0 }) {
		return v
	}
	part := value.Map{}
	for _, field := range fields {
		var below []value.Path
		for _, path := range paths {
			if path[0] == field.Key {
				below = append(below, path[1:])
			}
		}
		if below != nil {
			part = append(part, value.Field{Key: field.Key, Value: project(field.Value, below)})
		}
	}
	return part
}

// ownFields returns the leaves that are recorded or wanted.
func (s *slot) ownFields() []value.Path {
	var paths []value.Path
	for _, claim := range s.recorded {
		if paths = append(paths, claim.Fields...); len(claim.Fields) == 0 {
			paths = append(paths, value.Path{})
		}
	}
	if s.isWanted() {
		paths = append(paths, leaves(s.wants[0].Value)...)
	}
	return paths
}

// foreignPart returns what is left of v without the given leaves, or nil.
func foreignPart(v value.Value, own []value.Path) value.Value {
	for _, path := range own {
		v = prune(v, path, func(value.Value) value.Value { return nil })
	}
	return v
}

func (s *slot) observeEntry(found value.Value) {
	s.found = finding{present: found != nil, value: found}
	if found == nil {
		return
	}
	for _, claim := range s.recorded {
		if digest.Value(project(found, claim.Fields)) == claim.Hash {
			s.found.asRecorded = claim
		}
	}
	if !s.isWanted() {
		return
	}
	want := s.wants[0].Value
	if s.found.asWanted = value.Equal(found, want); s.found.asWanted || len(s.recorded) == 0 {
		return
	}
	s.found.asWanted = value.Equal(s.updated(found), found)
	// A field that we are about to add may hold someone else's value already.
	if record := s.found.asRecorded; record != nil && len(record.Fields) > 0 && clashes(foreignPart(found, record.Fields), want) {
		s.found.asRecorded = nil
	}
}

func clashes(foreign, want value.Value) bool {
	foreignFields, bothMaps := foreign.(value.Map)
	wantFields, wantsMap := want.(value.Map)
	if !bothMaps || !wantsMap || len(wantFields) == 0 { // an empty map is a leaf, and owned whole
		return foreign != nil && want != nil && !value.Equal(foreign, want)
	}
	return slices.ContainsFunc(foreignFields, func(f value.Field) bool { return clashes(f.Value, wantFields.Get(f.Key)) })
}

func (s *slot) editEntry(current value.Value) value.Value {
	switch {
	case s.original != nil:
		original, _ := value.FromJSON(s.original.Data) // trackOriginal has read it once
		return original
	case s.action == Delete:
		s.noteForeignFields(current)
		return nil
	case !s.writesContent():
		return current
	case len(s.recorded) == 0:
		return s.wants[0].Value
	}
	return s.updated(current)
}

// updated returns the entry with our fields as wanted, and other people's as they are.
func (s *slot) updated(current value.Value) value.Value {
	want := s.wants[0].Value
	return overlay(current, foreignPart(current, s.ownFields()), want)
}

// overlay joins the wanted and the foreign fields. Those in current keep their place,
// and a new one follows the field before it in want.
func overlay(current, foreign, want value.Value) value.Value {
	currentFields, isMap := current.(value.Map)
	wantFields, wantsMap := want.(value.Map)
	if want == nil {
		return foreign
	} else if !isMap || !wantsMap {
		return want
	}
	foreignFields, _ := foreign.(value.Map)
	joined := value.Map{}
	for _, field := range currentFields {
		if v := overlay(field.Value, foreignFields.Get(field.Key), wantFields.Get(field.Key)); v != nil {
			joined = append(joined, value.Field{Key: field.Key, Value: v})
		}
	}
	next := 0
	for _, field := range wantFields {
		if i := slices.IndexFunc(joined, func(f value.Field) bool { return f.Key == field.Key }); i >= 0 {
			next = i + 1
			continue
		}
		joined = slices.Insert(joined, next, field)
		next++
	}
	return joined
}

func (s *slot) noteForeignFields(current value.Value) {
	foreign, _ := foreignPart(current, s.ownFields()).(value.Map)
	if len(foreign) == 0 {
		return
	}
	var names []string
	for _, path := range leaves(foreign) {
		names = append(names, path.String())
	}
	s.note = "also removes fields that others added: " + strings.Join(names, ", ")
}
