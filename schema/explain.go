package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	cueerrors "cuelang.org/go/cue/errors"
)

// reportEvaluation puts one of CUE's errors in plain words, and without values, which may be secrets.
func (d *document) reportEvaluation(e cueerrors.Error, root *node) {
	places, message, name := placesOf(e), messageOf(e), pathOf(keysOf(e))
	at := root.nearest(keysOf(e)...).At
	if len(places) > 0 {
		at = places[len(places)-1]
	}
	switch {
	case isUnknownName(e):
		d.report(at, unknownName, unknownNameFix)
	case strings.Contains(message, "imported and not used"):
		d.report(at, message, "remove the import")
	case strings.Contains(message, "imported but not defined"), strings.Contains(message, "builtin package"):
		d.report(at, "this package cannot be imported", `import only CUE's standard packages, such as "strings" and "list"`)
	case strings.HasPrefix(message, "import ") && strings.HasSuffix(message, "not found"): // the import has its own error
	case strings.Contains(message, "empty disjunction"): // each choice has its own error
	case strings.Contains(message, "conflicting values"), strings.Contains(message, "incompatible list lengths"):
		message = name + " is given values that disagree"
		if len(places) > 1 && places[0].Line != at.Line {
			message += fmt.Sprintf(", here and on line %d", places[0].Line)
		}
		d.report(at, message, "keep one of them: a repeated field must agree with itself, and lists are not joined")
	case strings.HasPrefix(message, "unreferenced alias or let clause"):
		d.report(at, "nothing refers to this name", "use it, or remove it")
	case isCycle(e):
		d.report(at, name+" contains itself", "remove the reference that leads back to it")
	default:
		d.report(at, name+": "+withoutValues(message), "correct the expression, or write the value out")
	}
}

func messageOf(e cueerrors.Error) string {
	message := cueerrors.StringWithConfig(e, &cueerrors.Config{OmitPath: true})
	return strings.TrimSpace(message)
}

func withoutValues(message string) string { return quotedText().ReplaceAllString(message, `"..."`) }

// placesOf returns the places in the user's file that an error names, in order.
func placesOf(e cueerrors.Error) []place {
	var places []place
	for _, pos := range cueerrors.Positions(e) {
		if at := placeOf(pos); at.Line > 0 {
			places = append(places, at)
		}
	}
	slices.SortFunc(places, func(a, b place) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
	return places
}

// pathOf names a value as [node.path] does, taking a number for an index.
func pathOf(keys []string) string {
	path := ""
	for _, key := range keys {
		if _, err := strconv.Atoi(key); err == nil {
			path += "[" + key + "]"
		} else {
			path = joinPath(path, key)
		}
	}
	return cmp.Or(path, "this value")
}

// keysOf returns an error's path without its quotes.
func keysOf(e cueerrors.Error) []string {
	keys := slices.Clone(e.Path())
	for i, key := range keys {
		if unquoted, err := strconv.Unquote(key); err == nil {
			keys[i] = unquoted
		}
	}
	return keys
}
