// Package declaration writes a new dotpack.cue and edits one that exists. An edit is a splice,
// so comments, layout, line endings and a byte order mark stay. A file that was as `cue fmt` writes it
// is so afterwards too. The package does no I/O of its own.
package declaration

import (
	"bytes"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/parser"
	"cuelang.org/go/cue/token"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/schema"
)

// source is a parsed declaration. Offsets, like the parser's, count in text and not in data.
type source struct {
	file string
	data []byte
	text string // data with LF line endings and no byte order mark
	tree *ast.File
	// whole is the declaration that the file is one of. The file's own bytes in it may be older than data.
	whole schema.Declaration
}

// parse explains a syntax error as loading does.
func parse(whole schema.Declaration, file string, data []byte) (*source, error) {
	if err := text.CheckUTF8(data); err != nil {
		return nil, diag.InFile(file, err)
	}
	s, err := parseOnly(whole, file, data)
	if err != nil {
		_, explained := schema.Load(file, data, schema.ScopeLocal, nil)
		return nil, explained
	}
	return s, nil
}

func parseOnly(whole schema.Declaration, file string, data []byte) (_ *source, err error) {
	s := &source{file: file, data: data, whole: whole}
	if s.text, err = text.Decode(data); err == nil {
		s.tree, err = parser.ParseFile(file, s.text)
	}
	return s, err
}

// with returns the same file of the same declaration, with other bytes.
func (s *source) with(data []byte) (*source, error) { return parse(s.whole, s.file, data) }

// load takes the declaration as a personal one, whose schema allows all that the others do.
func (s *source) load() (*schema.Config, error) {
	whole := s.whole
	whole.Files = withText(whole.Files, schema.Text{File: s.file, Data: s.data})
	whole.Scope, whole.Hosts = schema.ScopeLocal, nil
	return schema.LoadFiles(whole)
}

// splice returns the source with the text between two offsets replaced.
func (s *source) splice(start, end int, replacement string) (*source, error) {
	data := slices.Concat(s.data[:s.dataOffset(start)], []byte(s.withEndings(replacement)), s.data[s.dataOffset(end):])
	edited, err := s.with(data)
	if err != nil {
		at := text.PositionAt([]byte(s.text), start)
		at.File = s.file
		return nil, diag.Problem{
			Position: at,
			Message:  "an edit here would not leave valid CUE",
			Mend:     "edit the file by hand",
		}
	}
	return edited, nil
}

// withEndings gives lines the ending of the file's first.
func (s *source) withEndings(lines string) string {
	first := bytes.IndexByte(s.data, '\n')
	if first > 0 && s.data[first-1] == '\r' || bytes.HasSuffix(s.data, []byte("\r")) {
		return strings.ReplaceAll(lines, "\n", "\r\n")
	}
	return lines
}

// spliceLines is splice for text whose later lines take the indentation of the line where it starts.
func (s *source) spliceLines(start, end int, lines string) (*source, error) {
	indent, _ := s.indentAt(start)
	return s.splice(start, end, strings.ReplaceAll(lines, "\n", "\n"+indent))
}

// dataOffset converts an offset in s.text to one in s.data.
func (s *source) dataOffset(offset int) int {
	mark, _ := text.CutBOM(string(s.data))
	at := len(mark)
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
	if s.endsInComment() && s.isFormatted() { // or the comment would seem to be about the new lines
		lines = "\n" + lines
	}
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
	return diag.Problem{Position: s.position(at), Message: message, Mend: fix}
}

func (s *source) position(at token.Pos) diag.Position {
	return diag.Position{File: s.file, Line: at.Line(), Column: at.Column()}
}

// validatedBytes returns the edited bytes, formatted if the original was, unless the edit made a valid
// declaration invalid, or is at odds with another place in it.
func (s *source) validatedBytes(original *source) (_ []byte, err error) {
	if original.isFormatted() {
		if s, err = s.reformatted(); err != nil {
			return nil, err
		}
	}
	if err := s.checkElsewhere(original); err != nil {
		return nil, err
	}
	_, err = s.load()
	if err != nil && original.isValid() { // an invalid declaration may be edited on the way to fixing it
		return nil, s.withoutLines(err)
	}
	return s.data, nil
}

func (s *source) isValid() bool {
	_, err := s.load()
	return err == nil
}

// withoutLines strips the positions and excerpts of problems in text that is never written.
func (s *source) withoutLines(err error) error {
	var problems []error
	for _, problem := range diag.All(err) {
		if problem.File == s.file {
			problem = diag.Problem{Position: diag.Position{File: s.file}, Message: problem.Message, Mend: problem.Mend}
		} else {
			problem.Message = "after an edit of " + filepath.Base(s.file) + ", " + problem.Message
		}
		problems = append(problems, problem)
	}
	return errors.Join(problems...)
}
