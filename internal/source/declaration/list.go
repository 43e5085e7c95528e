package declaration

import (
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/literal"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/schema"
)

// AddUnmanaged adds the entries that the unmanaged list lacks, and the list itself if there is none.
func AddUnmanaged(file string, data []byte, entries []string) ([]byte, error) {
	return addToList(file, data, "unmanaged", entries, func(config *schema.Config) []string { return config.Unmanaged })
}

// Pattern returns the glob that matches just one id.
func Pattern(id schema.ID) string {
	escape := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)
	return escape.Replace(string(id))
}

// AddHosts adds the names that the list of hosts lacks.
func AddHosts(file string, data []byte, hosts []string) ([]byte, error) {
	return addToList(file, data, "hosts", hosts, func(config *schema.Config) []string { return config.Hosts })
}

func addToList(
	file string, data []byte, name string, entries []string, listOf func(*schema.Config) []string,
) ([]byte, error) {
	s, err := parse(file, data)
	if err != nil {
		return nil, err
	}
	lists := s.listsNamed(name)
	present := map[string]bool{}
	if config, err := s.load(); err == nil && listOf(config) != nil {
		for _, entry := range listOf(config) {
			present[entry] = true
		}
		if len(lists) == 0 && slices.ContainsFunc(entries, func(entry string) bool { return !present[entry] }) {
			return nil, diag.Problem{
				Position: config.Locate(name),
				Message:  "CUE computes the " + name + " list",
				Mend:     "add " + list(entries) + " to it by hand",
			}
		}
	}
	missing := missingFrom(lists, present, entries)
	if len(missing) == 0 {
		return data, nil
	}
	edited := s
	if len(lists) == 0 {
		edited, err = s.appendLines(name + ": " + list(missing))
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

// listsNamed leaves out the open lists, such as [...string], which are only constraints.
func (s *source) listsNamed(name string) []*ast.ListLit {
	var lists []*ast.ListLit
	for _, field := range fieldsNamed(s.tree.Decls, name) {
		if lit, ok := field.Value.(*ast.ListLit); ok && !slices.ContainsFunc(lit.Elts, isEllipsis) {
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
			if quoted, ok := item.(*ast.BasicLit); ok {
				entry, _ := literal.Unquote(quoted.Value)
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

// extend adds items in the list's own layout: on one line, or a line each.
func (s *source) extend(lit *ast.ListLit, items []string) (*source, error) {
	var last ast.Node
	end, separator := lit.Lbrack.Offset()+1, ""
	if len(lit.Elts) > 0 {
		last = lit.Elts[len(lit.Elts)-1]
		end, separator = last.End().Offset(), ", "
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
