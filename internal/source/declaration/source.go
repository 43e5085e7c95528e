// Package declaration writes a new dotpack.cue and edits one that exists. An edit is a splice,
// so comments, layout, line endings and a byte order mark stay. The package does no I/O of its own.
package declaration

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/literal"
	"cuelang.org/go/cue/parser"
	"cuelang.org/go/cue/token"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/schema"
)

// source is a parsed declaration. Offsets count in text, where the parser's are exact.
type source struct {
	file string
	data []byte
	text string // data with LF line endings and no byte order mark
	tree *ast.File
}

func parse(file string, data []byte) (*source, error) {
	if err := text.CheckUTF8(data); err != nil {
		return nil, diag.InFile(file, err)
	}
	s := &source{file: file, data: data}
	var err error
	if s.text, err = text.Decode(data); err != nil {
		return nil, diag.InFile(file, err)
	}
	if s.tree, err = parser.ParseFile(file, s.text); err != nil {
		_, explained := s.load()
		return nil, explained
	}
	return s, nil
}

// load takes the file as a personal declaration, whose schema allows all that the others do.
func (s *source) load() (*schema.Config, error) {
	return schema.Load(s.file, s.data, schema.ScopeLocal, nil)
}

// splice returns the source with the text between two offsets replaced.
func (s *source) splice(start, end int, replacement string) (*source, error) {
	first := bytes.IndexByte(s.data, '\n')
	if first > 0 && s.data[first-1] == '\r' || bytes.HasSuffix(s.data, []byte("\r")) {
		replacement = strings.ReplaceAll(replacement, "\n", "\r\n")
	}
	edited, err := parse(s.file, slices.Concat(s.data[:s.dataOffset(start)], []byte(replacement), s.data[s.dataOffset(end):]))
	if err != nil {
		at := text.PositionAt([]byte(s.text), start)
		at.File = s.file
		return nil, diag.Problem{Position: at, Message: "an edit here would not leave valid CUE", Mend: "edit the file by hand"}
	}
	return edited, nil
}

func (s *source) dataOffset(offset int) int {
	at := len(s.data) - len(bytes.TrimPrefix(s.data, []byte(text.BOM)))
	for range offset {
		if bytes.HasPrefix(s.data[at:], []byte("\r\n")) {
			at++
		}
		at++
	}
	return at
}

// appendLines adds lines at the end, which keeps its final newline or its lack of one.
func (s *source) appendLines(lines string) (*source, error) {
	if s.text == "" || strings.HasSuffix(s.text, "\n") {
		return s.splice(len(s.text), len(s.text), lines+"\n")
	}
	return s.splice(len(s.text), len(s.text), "\n"+lines)
}

// indentAt returns the white space before offset, and whether nothing else precedes it on its line.
func (s *source) indentAt(offset int) (indent string, isFirst bool) {
	before := s.text[strings.LastIndexByte(s.text[:offset], '\n')+1 : offset]
	rest := strings.TrimLeft(before, " \t")
	return before[:len(before)-len(rest)], rest == ""
}

// indentUnit returns the file's first indentation, or a tab.
func (s *source) indentUnit() string {
	for line := range strings.Lines(s.text) {
		if rest := strings.TrimLeft(line, " \t"); rest != line && strings.TrimSpace(rest) != "" {
			return line[:len(line)-len(rest)]
		}
	}
	return "\t"
}

// insertLines adds lines before a closing bracket that starts its line, indented like last, if not nil.
func (s *source) insertLines(closing token.Pos, last ast.Node, lines string) (*source, error) {
	outer, _ := s.indentAt(closing.Offset())
	indent := outer + s.indentUnit()
	if last != nil {
		if sibling, isFirst := s.indentAt(last.Pos().Offset()); isFirst {
			indent = sibling
		}
	}
	at := closing.Offset() - len(outer)
	return s.splice(at, at, indent+strings.ReplaceAll(lines, "\n", "\n"+indent)+"\n")
}

func (s *source) problem(at token.Pos, message, fix string) error {
	return diag.Problem{Position: diag.Position{File: s.file, Line: at.Line(), Column: at.Column()}, Message: message, Mend: fix}
}

// bytesAfter returns the edited bytes, unless the edit made a valid declaration invalid.
func (s *source) bytesAfter(original *source) ([]byte, error) {
	_, err := s.load()
	if err == nil {
		return s.data, nil
	}
	if _, before := original.load(); before != nil {
		return s.data, nil //nolint:nilerr // an invalid declaration may be edited on the way to fixing it
	}
	var problems []error
	for _, problem := range diag.All(err) { // their lines are those of text that is never written
		problems = append(problems, diag.Problem{Position: diag.Position{File: s.file}, Message: problem.Message, Mend: problem.Mend})
	}
	return nil, errors.Join(problems...)
}

// written is a field as it is spelled out, and the declaration before it, if any.
type written struct {
	*ast.Field
	previous ast.Decl
}

// fieldsNamed returns the fields called name in decls, and in the structs that they embed.
func fieldsNamed(decls []ast.Decl, name string) []written {
	var found []written
	var previous ast.Decl
	for _, decl := range decls {
		switch decl := decl.(type) {
		case *ast.Field:
			if label, isIdent, err := ast.LabelName(decl.Label); err == nil && label == name && (!isIdent || !isHidden(label)) {
				found = append(found, written{decl, previous})
			}
		case *ast.EmbedDecl:
			for _, block := range blocksOf(decl.Expr) {
				found = append(found, fieldsNamed(block.Elts, name)...)
			}
		}
		previous = decl
	}
	return found
}

func isHidden(label string) bool { return strings.IndexAny(label, "_#") == 0 }

// blocksOf returns the struct literals that expr is made of for certain.
func blocksOf(expr ast.Expr) []*ast.StructLit {
	switch expr := expr.(type) {
	case *ast.StructLit:
		return []*ast.StructLit{expr}
	case *ast.ParenExpr:
		return blocksOf(expr.X)
	case *ast.BinaryExpr:
		if expr.Op == token.AND {
			return append(blocksOf(expr.X), blocksOf(expr.Y)...)
		}
	}
	return nil
}

func quote(s string) string { return literal.String.Quote(s) }

func quoteAll(texts []string) []string {
	quoted := make([]string, len(texts))
	for i, s := range texts {
		quoted[i] = quote(s)
	}
	return quoted
}

func list(texts []string) string { return "[" + strings.Join(quoteAll(texts), ", ") + "]" }
