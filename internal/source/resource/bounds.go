package resource

import (
	"slices"

	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/value"
)

// checkWidth refuses a resource with a map of more fields than the limit. Rendering looks each one up among the others.
func checkWidth(v value.Value, line int) error {
	if isWide(v) {
		return problem(line, "remove the fields that no host reads", "a map here has more than the limit of %d fields", limit.Fields)
	}
	return nil
}

func isWide(v value.Value) bool {
	switch v := v.(type) {
	case value.List:
		return slices.ContainsFunc(v, isWide)
	case value.Map:
		return len(v) > limit.Fields || slices.ContainsFunc(v, func(field value.Field) bool { return isWide(field.Value) })
	}
	return false
}

// share counts fields that one more hook takes from around it, and reports whether there is still room for them.
func (h *hookReader) share(fields value.Map, line int) bool {
	if h.room < 0 {
		return false
	}
	if h.room -= len(value.JSON(fields)); h.room < 0 {
		h.errs = append(h.errs, problem(line, "shorten those fields, or have one script run the commands",
			"the fields that these hooks share expand to more than %d times the size of the file", limit.Growth))
	}
	return h.room >= 0
}
