package cueval

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	cueerrors "cuelang.org/go/cue/errors"
)

// CUE's errors have no exported types or codes, so this package tells them apart by their text. The tests hold
// an example of each, and fail if a new version of CUE rewords one.

const outOfBound = "(out of bound "

func isUnknownName(e cueerrors.Error) bool {
	message := messageOf(e)
	return strings.HasPrefix(message, "reference ") && strings.HasSuffix(message, "not found")
}

func isCycle(e cueerrors.Error) bool { return strings.Contains(messageOf(e), "structural cycle") }

func isEmptyChoice(e cueerrors.Error) bool {
	return strings.Contains(messageOf(e), "empty disjunction")
}

func isUndefined(e cueerrors.Error) bool { return strings.HasPrefix(messageOf(e), "undefined field") }

const (
	unknownName    = "this word names no field"
	unknownNameFix = "put text in double quotes, or correct the name"
)

// reportEvaluation puts one of CUE's errors in plain words, and without values, which may be secrets.
func (d *Document) reportEvaluation(e cueerrors.Error, root *Node) {
	positions, message, name := positionsOf(e), messageOf(e), pathOf(keysOf(e))
	at := root.Nearest(keysOf(e)...).At
	if len(positions) > 0 {
		at = positions[len(positions)-1]
	}
	switch {
	case isUnknownName(e):
		d.Report(at, unknownName, unknownNameFix)
	case strings.Contains(message, "imported and not used"):
		d.Report(at, message, "remove the import")
	case strings.Contains(message, "imported but not defined"), strings.Contains(message, "builtin package"):
		d.Report(at, "this package cannot be imported",
			`import only CUE's standard packages, such as "strings" and "list"`)
	case strings.HasPrefix(message, "import ") && strings.HasSuffix(message, "not found"):
		// The import has its own error.
	case strings.Contains(message, "cannot embed files"):
		d.Report(at, "files cannot be embedded: "+readsNoFile, "remove @extern and each @embed, and write the values out")
	case isEmptyChoice(e): // each choice has its own error
	case strings.Contains(message, "conflicting values"), strings.Contains(message, "incompatible list lengths"):
		message = name + " is given values that disagree"
		if len(positions) > 1 {
			message += d.otherPlace(positions[0], at)
		}
		d.Report(at, message, "keep one of them: a repeated field must agree with itself, and lists are not joined")
	case strings.HasPrefix(message, "unreferenced alias or let clause"):
		d.Report(at, "nothing refers to this name", "use it, or remove it")
	case isCycle(e):
		d.Report(at, name+" contains itself", "remove the reference that leads back to it")
	default:
		d.Report(at, name+": "+withoutValues(message), "correct the expression, or write the value out")
	}
}

// otherPlace words the place that disagrees with the one at which a problem is reported.
func (d *Document) otherPlace(other, at Pos) string {
	switch {
	case other.File != at.File:
		return fmt.Sprintf(", here and on line %d of %s", other.Line, filepath.Base(d.Position(other).File))
	case other.Line != at.Line:
		return fmt.Sprintf(", here and on line %d", other.Line)
	}
	return ""
}

func messageOf(e cueerrors.Error) string {
	message := cueerrors.StringWithConfig(e, &cueerrors.Config{OmitPath: true})
	return strings.TrimSpace(message)
}

func withoutValues(message string) string { return quotedText().ReplaceAllString(message, `"..."`) }

// positionsOf returns the positions in the user's file that an error names, in order.
func positionsOf(e cueerrors.Error) []Pos {
	var positions []Pos
	for _, pos := range cueerrors.Positions(e) {
		if at := posOf(pos); at.Line > 0 {
			positions = append(positions, at)
		}
	}
	slices.SortFunc(positions, comparePos)
	return positions
}

// pathOf names a value as [Node.Path] does, taking a number for an index.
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
