package declaration

import (
	"fmt"
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/value"
)

// RemoveOverlay removes each field that declares the overlay, with the comments inside it and at
// the end of its line. It refuses an overlay that CUE computes, or that something else refers to.
func RemoveOverlay(file string, data []byte, name string) ([]byte, error) {
	s, err := parse(file, data)
	if err != nil {
		return nil, err
	}
	entries := s.entries(name)
	if len(entries) == 0 {
		return nil, s.explainAbsence(name)
	}
	if reference := s.referenceTo(name, entries); reference != nil {
		return nil, s.problem(reference.Pos(), fmt.Sprintf("this refers to overlay %q", name), "remove the reference first")
	}
	edited := s
	for rest := entries; len(rest) > 0; rest = edited.entries(name) {
		start, end := edited.span(rest[0].whole)
		if edited, err = edited.splice(start, end, ""); err != nil {
			return nil, err
		}
	}
	_, isStillDeclared := edited.locateOverlay(name)
	if result, err := edited.validatedBytes(s); err == nil && !isStillDeclared {
		return result, nil
	}
	message := fmt.Sprintf("CUE computes a part of overlay %q, or something from it", name)
	return nil, s.problem(entries[0].entry.Pos(), message, computedFix)
}

const computedFix = "remove it by hand, with the expressions that involve it"

func (s *source) explainAbsence(name string) error {
	config, err := s.load()
	if err != nil {
		return err
	}
	names := overlayNames(config)
	if slices.Contains(names, name) {
		return diag.Problem{
			Position: config.Locate("overlays", name),
			Message:  fmt.Sprintf("CUE computes overlay %q", name),
			Mend:     computedFix,
		}
	}
	return diag.Problem{
		Position: diag.Position{File: s.file},
		Message:  fmt.Sprintf("no overlay is named %q", name),
		Mend:     text.Suggest(name, names, "`dotpack list` shows the overlays"),
	}
}

func (s *source) entries(name string) []occurrence {
	return s.occurrences(value.Path{"overlays", name})
}

// referenceTo returns the first expression outside the entries that names the overlay, or nil.
func (s *source) referenceTo(name string, entries []occurrence) (found ast.Node) {
	walkReferences(s.tree, func(n ast.Node) {
		if found == nil && refersTo(n, name, entries) && !slices.ContainsFunc(entries, func(e occurrence) bool {
			return e.whole.Pos().Offset() <= n.Pos().Offset() && n.Pos().Offset() < e.whole.End().Offset()
		}) {
			found = n
		}
	})
	return found
}

func refersTo(n ast.Node, name string, entries []occurrence) bool {
	selects := func(from ast.Expr, key ast.Label) bool {
		word, ok := from.(*ast.Ident)
		label, _, _ := ast.LabelName(key)
		return ok && word.Name == "overlays" && label == name
	}
	switch n := n.(type) {
	case *ast.Ident:
		return slices.ContainsFunc(entries, func(e occurrence) bool {
			return n.Node == e.entry.Value || n.Node == e.entry
		})
	case *ast.SelectorExpr:
		return selects(n.X, n.Sel)
	case *ast.IndexExpr:
		key, ok := n.Index.(*ast.BasicLit)
		return ok && selects(n.X, key)
	}
	return false
}

// span returns the text to remove with a field: its lines if it has them to itself, else it and one comma.
func (s *source) span(field fieldDecl) (start, end int) {
	start, end = field.Pos().Offset(), field.End().Offset()
	rest, hasComma := strings.CutPrefix(strings.TrimLeft(s.text[end:], " \t"), ",")
	rest = strings.TrimLeft(rest, " \t")
	tail, following, hasNewline := strings.Cut(rest, "\n")
	indent, isFirst := s.indentAt(start)
	switch isAlone := isFirst && (tail == "" || strings.HasPrefix(tail, "//")); {
	case isAlone && hasNewline:
		return start - len(indent), len(s.text) - len(following)
	case isAlone:
		return max(0, start-len(indent)-1), len(s.text)
	case field.previous != nil && !strings.Contains(s.text[field.previous.End().Offset():start], "\n"):
		return field.previous.End().Offset(), end
	case hasComma:
		return start, len(s.text) - len(rest)
	}
	return start, end
}
