package declaration

import (
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/literal"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/expansion"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// AddUnmanaged adds the entries that the unmanaged list lacks, and the list itself if there is none.
func (e *Editor) AddUnmanaged(entries []string) error {
	return e.addToList(value.Path{"unmanaged"}, entries, func(config *schema.Config) []string {
		return config.Unmanaged
	})
}

// Pattern returns the glob that matches just one id.
func Pattern(id schema.ID) string { return expansion.Literal(string(id)) }

// AddHosts adds the names that the list of hosts lacks.
func (e *Editor) AddHosts(hosts []string) error {
	return e.addToList(value.Path{"hosts"}, hosts, func(config *schema.Config) []string { return config.Hosts })
}

// AddRules adds the rules that a list of permissions, such as "deny", lacks. A new list has a line for each.
func (e *Editor) AddRules(decision string, rules []string) error {
	return e.addToList(value.Path{"permissions", decision}, rules, func(config *schema.Config) []string {
		for _, r := range config.Inline {
			if p := r.Permissions; p != nil {
				return map[string][]string{"deny": p.Deny, "ask": p.Ask, "allow": p.Allow}[decision]
			}
		}
		return nil
	})
}

func (e *Editor) addToList(path value.Path, entries []string, itemsIn func(*schema.Config) []string) error {
	return e.edit(func(s *source) ([]byte, error) { return s.addToList(path, entries, itemsIn) }, path)
}

func (s *source) addToList(
	path value.Path, entries []string, itemsIn func(*schema.Config) []string,
) (_ []byte, err error) {
	lists := s.listsAt(path)
	present := map[string]bool{}
	if config, err := s.load(); err == nil && itemsIn(config) != nil {
		for _, entry := range itemsIn(config) {
			present[entry] = true
		}
		if len(lists) == 0 && slices.ContainsFunc(entries, func(entry string) bool { return !present[entry] }) {
			return nil, diag.Problem{
				Position: config.Locate(path...),
				Message:  "CUE computes the " + path.String() + " list",
				Mend:     "add " + s.format(value.Strings(entries...)) + " to it by hand",
			}
		}
	}
	missing := missingFrom(lists, present, entries)
	if len(missing) == 0 {
		return s.data, nil
	}
	edited := s
	if len(lists) == 0 {
		edited, err = s.addList(path, quoteAll(missing))
	}
	// Repeated lists must stay equal. Going backwards keeps the offsets of those still to do.
	for i := len(lists) - 1; i >= 0 && err == nil; i-- {
		edited, err = edited.extend(lists[i], quoteAll(missing))
	}
	if err != nil {
		return nil, err
	}
	return edited.validatedBytes(s)
}

func (s *source) addList(path value.Path, items []string) (*source, error) {
	written := listOf(items, s.indentUnit())
	switch path[0] {
	case "permissions":
		return s.addField(path, written, listLines(items, s.indentUnit()))
	case "overlays":
		return s.addToEntry(path, written)
	}
	return s.addField(path, written, written)
}

// listsAt leaves out the open lists, such as [...string], which are only constraints.
func (s *source) listsAt(path value.Path) []*ast.ListLit {
	var lists []*ast.ListLit
	for _, field := range s.occurrences(path) {
		if lit, ok := field.entry.Value.(*ast.ListLit); ok && isClosed(lit) {
			lists = append(lists, lit)
		}
	}
	return lists
}

func isEllipsis(item ast.Expr) bool {
	_, ok := item.(*ast.Ellipsis)
	return ok
}

// missingFrom returns, once each, the entries that are neither present nor written out in a list.
func missingFrom(lists []*ast.ListLit, present map[string]bool, entries []string) []string {
	for _, lit := range lists {
		for _, item := range lit.Elts {
			if entry, isText := textOf(item); isText {
				present[entry] = true
			}
		}
	}
	var missing []string
	for _, entry := range entries {
		if !present[entry] {
			present[entry], missing = true, append(missing, entry)
		}
	}
	return missing
}

// extend adds items in the list's own layout: on one line until that is long, or a line each.
func (s *source) extend(lit *ast.ListLit, items []string) (*source, error) {
	var last ast.Node
	end, separator := lit.Lbrack.Offset()+1, ""
	if len(lit.Elts) > 0 {
		last = lit.Elts[len(lit.Elts)-1]
		end, separator = last.End().Offset(), ", "
	}
	if start := lit.Lbrack.Offset(); !strings.Contains(s.text[start:lit.Rbrack.Offset()], "\n") {
		var all []string
		for _, item := range lit.Elts {
			all = append(all, s.text[item.Pos().Offset():item.End().Offset()])
		}
		if all = append(all, items...); isLong(all) {
			return s.spliceLines(start, lit.Rbrack.Offset()+1, listLines(all, s.indentUnit()))
		}
	}
	if _, isFirst := s.indentAt(lit.Rbrack.Offset()); !isFirst {
		return s.splice(end, end, separator+strings.Join(items, ", "))
	}
	if last == nil || strings.HasPrefix(strings.TrimLeft(s.text[end:], " \t"), ",") {
		return s.insertLines(lit.Rbrack, last, strings.Join(items, ",\n")+",")
	}
	edited, err := s.insertLines(lit.Rbrack, last, strings.Join(items, ",\n"))
	if err != nil {
		return nil, err
	}
	return edited.splice(end, end, ",")
}

// withoutItem removes the item of a list at an index, with the comment at the end of a line that it has to itself.
func (s *source) withoutItem(lit *ast.ListLit, index int) (*source, error) {
	var previous ast.Node
	if index > 0 {
		previous = lit.Elts[index-1]
	}
	start, end := s.span(lit.Elts[index], previous)
	return s.splice(start, end, "")
}

// listAt returns the list that opens at an offset. Each splice parses the file again.
func (s *source) listAt(offset int) (found *ast.ListLit) {
	ast.Walk(s.tree, func(n ast.Node) bool {
		if lit, ok := n.(*ast.ListLit); ok && lit.Lbrack.Offset() == offset {
			found = lit
		}
		return found == nil
	}, nil)
	return found
}

// shorten takes items out of a list until it is as long as the wanted one, first those that this lacks.
func (s *source) shorten(lit *ast.ListLit, wanted value.List) (_ *source, err error) {
	isUnwanted := func(item ast.Expr) bool {
		text, isText := textOf(item)
		return isText && !slices.ContainsFunc(wanted, func(v value.Value) bool { return value.Equal(v, value.String(text)) })
	}
	for start := lit.Lbrack.Offset(); len(lit.Elts) > len(wanted); lit = s.listAt(start) {
		index := slices.IndexFunc(lit.Elts, isUnwanted)
		if index < 0 {
			index = len(lit.Elts) - 1
		}
		if s, err = s.withoutItem(lit, index); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func textOf(item ast.Expr) (text string, isText bool) {
	quoted, ok := item.(*ast.BasicLit)
	if !ok {
		return "", false
	}
	text, err := literal.Unquote(quoted.Value)
	return text, err == nil
}
