package schema

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	cueerrors "cuelang.org/go/cue/errors"

	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/value"
)

const breachFix = "change the declaration, or the policy"

// subjectOf returns the id of the resource or overlay that path lies in, and the path inside it.
func subjectOf(path []string) (id string, rest []string) {
	switch {
	case len(path) < 2 || strings.IndexAny(path[1], "_#") == 0:
		return "", path
	case path[0] == "resources":
		return path[1], path[2:]
	case path[0] == "overlays":
		return string(NewID(KindOverlay, path[1])), path[2:]
	}
	return "", path
}

// describePath returns "rule/x", "the kind of rule/x" or "alwaysOnBytes.host".
func describePath(path []string) string {
	switch id, rest := subjectOf(path); {
	case len(path) == 0:
		return "the state"
	case id == "":
		return pathOf(path)
	case len(rest) == 0:
		return id
	default:
		return pathOf(rest) + " of " + id
	}
}

func (j *judge) reportMissing(v cue.Value, path []string, present map[string]value.Value) {
	message := "the policy requires " + describePath(path) + ", which is missing"
	fix := breachFix
	if id, rest := subjectOf(path); id != "" && len(rest) == 0 {
		fix = "add it to the declaration"
		if near := text.Closest(path[1], slices.Sorted(maps.Keys(present))); near != "" {
			fix += fmt.Sprintf("; the nearest name is %q", near)
		}
	}
	j.add(j.locate(v, path, nil), path, message, fix)
}

func (j *judge) reportRefused(v cue.Value, actual value.Value, path []string, errs []cueerrors.Error) {
	if i := slices.IndexFunc(errs, isUndefined); i >= 0 {
		name := strings.TrimPrefix(messageOf(errs[i]), "undefined field: ")
		j.add(j.locate(v, path, errs[i:]), path, "the policy reads "+name+", which is missing",
			"add it to the declaration; where it may be absent, the policy must first test it with != _|_")
		return
	}
	subject, reason := describePath(path), reasonOf(errs, actual)
	message := "the policy does not allow " + subject
	if actual == nil {
		message = "the policy's check " + subject + " fails"
	} else if shown := showable(actual); shown != "" {
		message += " to be " + shown
	}
	if reason != "" {
		message += ": " + reason
	}
	j.add(j.locate(v, path, errs), path, message, breachFix)
}

// showable returns a short scalar or list as JSON, unless it may hold a secret.
func showable(v value.Value) string {
	const longest = 120
	shown := string(value.JSON(v))
	if _, isMap := v.(value.Map); isMap || len(shown) > longest || credentialSign().MatchString(shown) {
		return ""
	}
	return shown
}

// reasonOf says what the policy wanted, where CUE's errors tell.
func reasonOf(errs []cueerrors.Error, actual value.Value) string {
	var wanted, others []string
	for _, e := range errs {
		message := messageOf(e)
		_, args := e.Msg()
		_, bound, isBound := strings.Cut(message, "(out of bound ")
		switch {
		case strings.Contains(message, "empty disjunction"), strings.Contains(message, "_|_ literal"), message == "field not allowed":
		case isBound && actual != nil:
			wanted = append(wanted, plainBound(strings.TrimSuffix(bound, ")")))
		case isBound:
			number, _, _ := strings.Cut(strings.TrimPrefix(message, "invalid value "), " (out of bound")
			others = append(others, withoutValues(number)+" must be "+plainBound(strings.TrimSuffix(bound, ")")))
		case strings.HasPrefix(message, "conflicting values") && len(args) >= 2 && actual != nil:
			wanted = append(wanted, otherThan(actual, fmt.Sprint(args[0]), fmt.Sprint(args[1]))...)
		case strings.HasPrefix(message, "incompatible list lengths"):
			others = append(others, "it has the wrong number of items")
		case strings.HasPrefix(message, "invalid value") && strings.Contains(message, "(does not satisfy "):
			_, rule, _ := strings.Cut(message, "(does not satisfy ")
			others = append(others, "it must satisfy "+rule[:max(0, strings.LastIndex(rule, "))")+1)])
		case strings.HasPrefix(message, "conflicting values") && !credentialSign().MatchString(message):
			others = append(others, strings.TrimPrefix(message, "conflicting values ")+" differ")
		case credentialSign().MatchString(message):
			others = append(others, withoutValues(message))
		default:
			others = append(others, message)
		}
	}
	if len(wanted) > 0 {
		others = append(others, "it must be "+strings.Join(slices.Compact(wanted), " or "))
	}
	return strings.Join(slices.Compact(others), "; ")
}

// otherThan returns the one of two conflicting values that is the policy's, if it can be told.
func otherThan(actual value.Value, a, b string) []string {
	spelt := string(value.JSON(actual))
	if text, ok := actual.(value.String); ok {
		spelt = strconv.Quote(string(text))
	}
	switch spelt {
	case a:
		return []string{b}
	case b:
		return []string{a}
	}
	return nil
}

func plainBound(bound string) string {
	for _, op := range [][2]string{
		{"<=", "at most "}, {">=", "at least "}, {"<", "less than "}, {">", "more than "},
		{"=~", "a match for "}, {"!~", "no match for "}, {"!=", "other than "},
	} {
		if operand, ok := strings.CutPrefix(bound, op[0]); ok {
			return op[1] + operand
		}
	}
	return bound
}

// locate returns the policy's line for a breach at path. An error's last place is the innermost
// constraint, where its first ones are the references that lead there.
func (j *judge) locate(v cue.Value, path []string, errs []cueerrors.Error) place {
	for _, e := range errs {
		if places := placesOf(e); len(places) > 0 {
			return places[len(places)-1]
		}
	}
	written, _ := writtenAt(j.written.Decls, path)
	return cmp.Or(placeOf(v.Pos()), written, place{1, 1})
}

// writtenAt returns the deepest field on path that the policy spells out or has a pattern for.
func writtenAt(decls []ast.Decl, path []string) (at place, depth int) {
	for _, decl := range decls {
		field, ok := decl.(*ast.Field)
		if !ok || len(path) == 0 || placeOf(field.Pos()).Line == 0 {
			continue
		}
		if name := labelName(field.Label); name != path[0] && name != "" {
			continue
		}
		found, below := placeOf(field.Pos()), 0
		if inner, ok := field.Value.(*ast.StructLit); ok {
			var deeper place
			deeper, below = writtenAt(inner.Elts, path[1:])
			found = cmp.Or(deeper, found)
		}
		if below+1 > depth {
			at, depth = found, below+1
		}
	}
	return at, depth
}
