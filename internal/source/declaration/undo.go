package declaration

import (
	"cmp"
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

const hostsField = "hosts"

// Clash is the error for a field that an edit changed, and that has been changed again since.
type Clash struct {
	Path value.Path
	Was  string // its CUE before the edit, if that was one text, number or boolean
	// IsNew is set if the edit added the field.
	IsNew bool
}

func (c *Clash) Error() string { return c.Path.String() + " has been edited since" }

// Undo takes the edit that turned before into after out of now, field by field, and keeps all later edits.
// It undoes the whole edit or fails, with a [Clash] if a later edit overlaps. A before of nil means that the edit
// created the file, which then keeps the fields of a [Starter]. It returns the bytes, and changes nothing in e.
func (e *Editor) Undo(file string, before, after, now []byte) ([]byte, error) {
	old, errOld := parse(e.whole, file, before)
	made, errMade := parse(e.whole, file, after)
	current, errCurrent := parse(e.whole, file, now)
	if err := cmp.Or(errCurrent, errOld, errMade); err != nil {
		return nil, err
	}
	b, a, n := old.written(), made.written(), current.written()
	if before == nil {
		starter := NewEditor(schema.Declaration{Files: []schema.Text{{Data: Starter(nil)}}})
		isOwn := func(field value.Field) bool { return !starter.Declares(value.Path{field.Key}) }
		b = slices.DeleteFunc(slices.Clone(a), isOwn)
	}
	u := &undoer{source: current, old: old, neededHosts: hostsNamedSince(a, n)}
	if err := u.fields(nil, b, a, n); err != nil {
		return nil, err
	}
	return u.validatedBytes(current)
}

// undoer holds the declaration after the undoing so far. Its methods take values as [source.written] gives them.
type undoer struct {
	*source
	old         *source
	neededHosts value.List
}

// hostsNamedSince returns the hosts that later edits have given to entries, and that must stay declared.
func hostsNamedSince(after, now value.Map) (hosts value.List) {
	for _, section := range now {
		for _, entry := range pick.Map(section.Value) {
			path := value.Path{section.Key, entry.Key, hostsField}
			named, _ := now.At(path).(value.List)
			if !value.Equal(after.At(path), now.At(path)) {
				hosts = append(hosts, named...)
			}
		}
	}
	return hosts
}

func (u *undoer) fields(path value.Path, before, after, now value.Map) error {
	b, a, n := pick.ByKey(before), pick.ByKey(after), pick.ByKey(now)
	var keys []string
	for _, field := range slices.Concat(before, after) {
		keys = append(keys, field.Key)
	}
	for _, key := range sets.Unique(keys) {
		if err := u.field(append(slices.Clip(path), key), b[key], a[key], n[key]); err != nil {
			return err
		}
	}
	return nil
}

func (u *undoer) field(path value.Path, before, after, now value.Value) error {
	if value.Equal(before, after) || value.Equal(before, now) {
		return nil
	}
	isUntouched := value.Equal(after, now)
	// Half of an entry would be a broken one, so only a section comes and goes in parts.
	if b, a, n, ok := pick.AllOf[value.Map](before, after, now); ok && (len(path) == 1 || b != nil && a != nil) {
		if now == nil && len(path) > 1 { // removed since, with what the edit did in it
			return nil
		}
		return u.fields(path, b, a, n)
	}
	if b, a, n, ok := pick.AllOf[value.List](before, after, now); ok && isSet(path) {
		if now != nil {
			return u.items(path, b, a, n)
		} else if after != nil && !slices.ContainsFunc(b, func(item value.Value) bool { return !holds(a, item) }) {
			return nil // removed since, and no item is to come back
		}
	}
	switch {
	case isUntouched && before == nil:
		return u.remove(path)
	case isUntouched && after == nil:
		return u.restore(path)
	case isUntouched:
		return u.setBack(path)
	}
	return &Clash{Path: path, Was: pick.Text(before), IsNew: before == nil}
}

// isSet reports whether the items of a list stand each for itself, unlike a command's arguments.
func isSet(path value.Path) bool {
	return len(path) == 1 || path[0] == "overlays" || path[0] == "permissions"
}

func (u *undoer) edit(start, end int, replacement string) (err error) {
	u.source, err = u.splice(start, end, replacement)
	return err
}

func (u *undoer) remove(path value.Path) (err error) {
	u.source, err = u.withoutField(path, path.String())
	return err
}

func (u *undoer) setBack(path value.Path) error {
	was := u.old.spelling(u.old.occurrences(path)[0].entry.Value)
	for _, field := range slices.Backward(u.occurrences(path)) {
		if err := u.edit(field.entry.Value.Pos().Offset(), field.entry.Value.End().Offset(), was); err != nil {
			return err
		}
	}
	return nil
}

// restore brings back each part of a field with its comments, and in its old place if that can be found.
func (u *undoer) restore(path value.Path) (err error) {
	for i, field := range u.old.occurrences(path) {
		if u.restoreLines(field.whole, func(s *source) bool { return len(s.occurrences(path)) > i }) {
			continue
		}
		was := u.old.spelling(field.entry.Value)
		if u.source, err = u.addField(path, was, was); err != nil {
			return err
		}
	}
	return nil
}

// restoreLines copies a node that had its lines to itself to where the text above them is now.
// It fails unless isBack holds for the result.
func (u *undoer) restoreLines(n ast.Node, isBack func(*source) bool) bool {
	start, end := u.old.span(n, nil)
	lines, above := u.old.text[start:end], u.old.text[:start]
	if !strings.HasSuffix(lines, "\n") || above != "" && !strings.HasSuffix(above, "\n") {
		return false
	}
	at := endOfBestMatch(u.text, above)
	edited, err := u.splice(at, at, lines)
	if err != nil || at == 0 && above != "" || !isBack(edited) {
		return false
	}
	u.source = edited
	return true
}

// endOfBestMatch returns the offset in text after the most lines that equal the last ones of model but for
// their spacing, or 0 if there are none.
func endOfBestMatch(text, model string) (best int) {
	squeezed := func(text string) (lines []string) {
		for line := range strings.Lines(text) {
			lines = append(lines, strings.Join(strings.Fields(line), " "))
		}
		return lines
	}
	have, want := squeezed(text), squeezed(model)
	offset, most := 0, 0
	for i, line := range slices.Collect(strings.Lines(text)) {
		count := 0
		for count <= i && count < len(want) && have[i-count] == want[len(want)-1-count] {
			count++
		}
		offset += len(line)
		if count > most && strings.HasSuffix(line, "\n") {
			best, most = offset, count
		}
	}
	return best
}

// items takes out the items that the edit added to a list, and puts back those that it took out.
func (u *undoer) items(path value.Path, before, after, now value.List) error {
	goes := func(item value.Value) bool {
		isNeeded := len(path) == 1 && path[0] == hostsField && holds(u.neededHosts, item)
		return holds(after, item) && !holds(before, item) && !isNeeded
	}
	if before == nil && !slices.ContainsFunc(now, func(item value.Value) bool { return !goes(item) }) {
		return u.remove(path)
	}
	for i := range u.listsAt(path) { // repeated lists must stay equal
		for index, item := range before {
			if !holds(after, item) && !holds(now, item) {
				if err := u.restoreItem(path, i, before, index); err != nil {
					return err
				}
			}
		}
		for index, item := range slices.Backward(u.itemsOf(u.listsAt(path)[i])) {
			if !goes(item) {
				continue
			}
			var err error
			if u.source, err = u.withoutItem(u.listsAt(path)[i], index); err != nil {
				return err
			}
		}
	}
	return nil
}

// restoreItem puts an item of before back into the nth list at path, after the one that it used to follow.
func (u *undoer) restoreItem(path value.Path, nth int, before value.List, index int) error {
	item, lit := u.old.listsAt(path)[0].Elts[index], u.listsAt(path)[nth]
	if u.restoreLines(item, func(s *source) bool {
		lists := s.listsAt(path)
		return nth < len(lists) && holds(s.itemsOf(lists[nth]), before[index])
	}) {
		return nil
	}
	for i, other := range slices.Backward(u.itemsOf(lit)) {
		end := lit.Elts[i].End().Offset()
		if holds(before[:index], other) {
			return u.edit(end, end, ", "+u.old.spelling(item))
		}
	}
	if len(lit.Elts) == 0 {
		return u.edit(lit.Lbrack.Offset()+1, lit.Lbrack.Offset()+1, u.old.spelling(item))
	}
	first := lit.Elts[0].Pos().Offset()
	return u.edit(first, first, u.old.spelling(item)+", ")
}

func (s *source) itemsOf(lit *ast.ListLit) value.List {
	items, _ := s.writtenAs([]ast.Expr{lit}).(value.List)
	return items
}

func holds(list value.List, item value.Value) bool {
	return slices.ContainsFunc(list, func(other value.Value) bool { return value.Equal(other, item) })
}
