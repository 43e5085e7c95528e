package declaration

import (
	"fmt"
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// RemoveOverlay is [Editor.RemoveEntry] for an overlay.
func (e *Editor) RemoveOverlay(name string) error {
	return e.editOverlay(name, "source", func(s *source, _ value.Path) ([]byte, error) {
		return s.removeEntry(overlayPath(name), fmt.Sprintf("overlay %q", name))
	})
}

// RemoveEntry removes each field that declares the entry at path, with the comments inside it and at the end of
// its line. It refuses an entry that CUE computes, or that something else refers to. The id is for messages.
func (e *Editor) RemoveEntry(path value.Path, id schema.ID) error {
	return e.edit(func(s *source) ([]byte, error) { return s.removeEntry(path, string(id)) }, path)
}

func (s *source) removeEntry(path value.Path, what string) ([]byte, error) {
	entries := s.occurrences(path)
	if len(entries) == 0 {
		at, _ := s.locate(path)
		return nil, diag.Problem{Position: at, Message: "CUE computes " + what, Mend: computedFix}
	}
	edited, err := s.withoutField(path, what)
	if err != nil {
		return nil, err
	}
	if err := edited.checkElsewhere(s); err != nil {
		return nil, err
	}
	_, isStillDeclared := edited.locate(path)
	if result, err := edited.validatedBytes(s); err == nil && !isStillDeclared {
		return result, nil
	}
	return nil, s.problem(entries[0].entry.Pos(), "CUE computes a part of "+what+", or something from it", computedFix)
}

// withoutField removes each part of a field, unless something else refers to it. what is its name in messages.
func (s *source) withoutField(path value.Path, what string) (_ *source, err error) {
	for _, file := range append([]*source{s}, s.others()...) {
		if reference := file.referenceTo(path, file.occurrences(path)); reference != nil {
			return nil, file.problem(reference.Pos(), "this refers to "+what, "remove the reference first")
		}
	}
	for rest := s.occurrences(path); len(rest) > 0; rest = s.occurrences(path) {
		start, end := s.span(rest[0].whole, rest[0].whole.previous)
		if s, err = s.splice(start, end, ""); err != nil {
			return nil, err
		}
	}
	return s, nil
}

const computedFix = "remove it by hand, with the expressions that involve it"

func (s *source) noSuchOverlay(name string) error {
	config, err := s.load()
	if err != nil {
		return err
	}
	if file, at := s.writtenForOtherTags(overlayPath(name)); file != nil && len(config.Tags) > 0 {
		return file.problem(at, fmt.Sprintf("overlay %q is declared only for other tags than those in use", name),
			"make the change by hand")
	}
	return diag.Problem{
		Position: diag.Position{File: s.file},
		Message:  fmt.Sprintf("no overlay is named %q", name),
		Mend:     text.Suggest(name, overlayNames(config), "`dotpack list` shows the overlays"),
	}
}

// referenceTo returns the first expression outside the entries that names the entry, or nil.
func (s *source) referenceTo(path value.Path, entries []occurrence) (found ast.Node) {
	walkReferences(s.tree, func(n ast.Node) {
		if found == nil && refersTo(n, path, entries) && !slices.ContainsFunc(entries, func(e occurrence) bool {
			return e.whole.Pos().Offset() <= n.Pos().Offset() && n.Pos().Offset() < e.whole.End().Offset()
		}) {
			found = n
		}
	})
	return found
}

func refersTo(n ast.Node, path value.Path, entries []occurrence) bool {
	selects := func(from ast.Expr, key ast.Label) bool {
		word, ok := from.(*ast.Ident)
		label, _, _ := ast.LabelName(key)
		return ok && slices.Equal(value.Path{word.Name, label}, path)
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

// span returns the text to remove with a field or an item: its lines if it has them to itself, else it and one comma.
func (s *source) span(n, previous ast.Node) (start, end int) {
	start, end = n.Pos().Offset(), n.End().Offset()
	rest, hasComma := strings.CutPrefix(strings.TrimLeft(s.text[end:], " \t"), ",")
	rest = strings.TrimLeft(rest, " \t")
	tail, following, hasNewline := strings.Cut(rest, "\n")
	indent, isFirst := s.indentAt(start)
	switch isAlone := isFirst && (tail == "" || strings.HasPrefix(tail, "//")); {
	case isAlone && hasNewline:
		return start - len(indent), len(s.text) - len(following)
	case isAlone:
		return max(0, start-len(indent)-1), len(s.text)
	case previous != nil && !strings.Contains(s.text[previous.End().Offset():start], "\n"):
		return previous.End().Offset(), end
	case hasComma:
		return start, len(s.text) - len(rest)
	}
	return start, end
}
