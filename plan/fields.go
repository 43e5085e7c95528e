package plan

import (
	"slices"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/value"
)

// foreignPart returns what is left of v without all that the paths name, or nil.
func foreignPart(v value.Value, own []value.Path) value.Value {
	return without(v, own, func(value.Value) bool { return true })
}

// without takes from v what the paths name, where goes agrees, and each map on the way that is then empty.
func without(v value.Value, paths []value.Path, goes func(value.Value) bool) value.Value {
	if len(paths) == 0 {
		return v
	}
	if slices.ContainsFunc(paths, func(path value.Path) bool { return len(path) == 0 }) && goes(v) {
		return nil
	}
	fields, isMap := v.(value.Map)
	if !isMap {
		return v
	}
	below, _ := claims.ByFirstKey(paths)
	var rest value.Map
	for _, field := range fields {
		if field.Value = without(field.Value, below[field.Key], goes); field.Value != nil {
			rest = append(rest, field)
		}
	}
	if rest == nil {
		return nil
	}
	return rest
}

// clashes reports whether writing want would overwrite something in foreign.
func clashes(foreign, want value.Value) bool {
	foreignFields, bothMaps := foreign.(value.Map)
	if !bothMaps || claims.IsLeaf(want) { // an empty map is a leaf, and owned whole
		return foreign != nil && want != nil && !value.Equal(foreign, want)
	}
	wantFields, _ := want.(value.Map)
	wanted := pick.ByKey(wantFields)
	return slices.ContainsFunc(foreignFields, func(f value.Field) bool { return clashes(f.Value, wanted[f.Key]) })
}

// joinFields joins the desired and the foreign fields. Those in current keep their place,
// and a new one follows the field before it in want.
func joinFields(current, foreign, want value.Value) value.Value {
	currentFields, isMap := current.(value.Map)
	wantFields, wantsMap := want.(value.Map)
	if want == nil {
		return foreign
	} else if !isMap || !wantsMap {
		return want
	}
	foreignFields, _ := foreign.(value.Map)
	present, theirs, wanted := pick.ByKey(currentFields), pick.ByKey(foreignFields), pick.ByKey(wantFields)
	joined, following := value.Map{}, map[string]value.Map{}
	var previous *value.Field
	for i, field := range wantFields {
		switch {
		case present[field.Key] != nil:
			previous = &wantFields[i]
		case previous == nil:
			joined = append(joined, field)
		default:
			following[previous.Key] = append(following[previous.Key], field)
		}
	}
	for _, field := range currentFields {
		if field.Value = joinFields(field.Value, theirs[field.Key], wanted[field.Key]); field.Value != nil {
			joined = append(append(joined, field), following[field.Key]...)
		}
	}
	return joined
}
