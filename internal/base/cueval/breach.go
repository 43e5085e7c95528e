package cueval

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

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/value"
)

func (s *State) breachFix() string { return "change " + s.Origin + ", or the policy" }

// subjectOf returns the id of the entry that path lies in, and the path inside it.
func (s *State) subjectOf(path []string) (id string, rest []string) {
	if len(path) < 2 || isHelperName(path[1]) {
		return "", path
	}
	if prefix, ok := s.IDPrefixes[path[0]]; ok || path[0] == s.Records {
		return prefix + path[1], path[2:]
	}
	return "", path
}

// describePath returns "user/ann", "email of user/ann" or, outside any entry, "limits.size".
func (s *State) describePath(path []string) string {
	switch id, rest := s.subjectOf(path); {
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

// namesAt returns the names of the list items at path, such as " (a.md, b.md)", or "". See [State.ItemNames].
func (c *comparison) namesAt(path []string) string {
	const most = 10
	var names []string
	for _, item := range c.itemsAt(path) {
		if name := pick.Text(pick.Map(item).Get(c.ItemNames[path[0]])); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if names == nil {
		return ""
	}
	return " (" + text.Some(names, most) + ")"
}

// itemsAt returns the item of a top-level list that path lies in, or all if it is the list. A struct is its own item.
func (c *comparison) itemsAt(path []string) value.List {
	if len(path) == 0 || c.ItemNames[path[0]] == "" {
		return nil
	}
	switch top := c.data.Get(path[0]).(type) {
	case value.Map:
		return value.List{top}
	case value.List:
		if len(path) == 1 {
			return top
		} else if i, err := strconv.Atoi(path[1]); err == nil && 0 <= i && i < len(top) {
			return top[i : i+1]
		}
	}
	return nil
}

// concerns returns the id of what a breach at path is about, or "".
func (c *comparison) concerns(path []string) string {
	if id, _ := c.subjectOf(path); id != "" {
		return id
	}
	for _, key := range path { // a helper may be keyed by id
		if c.records[key] != nil {
			return key
		}
	}
	var ids []string
	for _, item := range c.itemsAt(path) {
		ids = append(ids, pick.Text(pick.Map(item).Get(c.ItemID)))
	}
	if ids = slices.Compact(ids); len(ids) == 1 && ids[0] != "" {
		return ids[0]
	}
	if len(ids) > 0 && len(path) > 2 && c.IDPrefixes[path[1]] != "" { // a struct may repeat a top-level field's keys
		return c.IDPrefixes[path[1]] + path[2]
	}
	return ""
}

func (c *comparison) reportMissing(v cue.Value, path []string, present map[string]value.Value) {
	message := "the policy requires " + c.describePath(path) + ", which is missing"
	fix := c.breachFix()
	if id, rest := c.subjectOf(path); id != "" && len(rest) == 0 {
		fix = "add it to " + c.Origin
		if near := text.Closest(path[1], slices.Sorted(maps.Keys(present))); near != "" {
			fix += fmt.Sprintf("; the nearest name is %q", near)
		}
	}
	c.add(c.locate(v, path, nil), path, message, fix)
}

func (c *comparison) reportRefused(v cue.Value, actual value.Value, path []string, errs []cueerrors.Error) {
	if i := slices.IndexFunc(errs, isUndefined); i >= 0 {
		name := strings.TrimPrefix(messageOf(errs[i]), "undefined field: ")
		c.add(c.locate(v, path, errs[i:]), path, "the policy reads "+name+", which is missing",
			"add it to "+c.Origin+"; where it may be absent, the policy must first test it with != _|_")
		return
	}
	subject, reason := c.describePath(path), reasonOf(errs, actual)
	message := "the policy does not allow " + subject
	if actual == nil {
		message = "the policy's check " + subject + " fails"
	} else if shown := showable(actual); shown != "" {
		message += " to be " + shown
	}
	if reason != "" {
		message += ": " + reason
	}
	c.add(c.locate(v, path, errs), path, message, c.breachFix())
}

// showable returns a short scalar or list as JSON, unless it may hold a secret.
func showable(v value.Value) string {
	const longest = 120
	shown := string(value.JSON(v))
	if _, isMap := v.(value.Map); isMap || len(shown) > longest || mayBeCredential().MatchString(shown) {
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
		_, bound, isBound := strings.Cut(message, outOfBound)
		switch {
		case isEmptyChoice(e), strings.Contains(message, "_|_ literal"), message == "field not allowed":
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
		case strings.HasPrefix(message, "conflicting values") && !mayBeCredential().MatchString(message):
			others = append(others, strings.TrimPrefix(message, "conflicting values ")+" differ")
		case mayBeCredential().MatchString(message):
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

// locate returns the policy's line for a breach at path. An error's last position is the innermost
// constraint, and the others are the references that lead there.
func (c *comparison) locate(v cue.Value, path []string, errs []cueerrors.Error) Pos {
	for _, e := range errs {
		if positions := positionsOf(e); len(positions) > 0 {
			return positions[len(positions)-1]
		}
	}
	written, _ := writtenAt(c.policy.Decls, path)
	return cmp.Or(posOf(v.Pos()), written, fileStart)
}

// writtenAt returns the deepest field on path that the policy spells out or has a pattern for.
func writtenAt(decls []ast.Decl, path []string) (at Pos, depth int) {
	for _, decl := range decls {
		field, ok := decl.(*ast.Field)
		if !ok || len(path) == 0 || posOf(field.Pos()).Line == 0 {
			continue
		}
		if name := labelName(field.Label); name != path[0] && name != "" {
			continue
		}
		found, below := posOf(field.Pos()), 0
		if inner, ok := field.Value.(*ast.StructLit); ok {
			var deeper Pos
			deeper, below = writtenAt(inner.Elts, path[1:])
			found = cmp.Or(deeper, found)
		}
		if below+1 > depth {
			at, depth = found, below+1
		}
	}
	return at, depth
}
