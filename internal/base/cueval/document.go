package cueval

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/value"
)

// Document is a file's text, its values, and the problems found in it.
type Document struct {
	Root *Node // nil until the text has been evaluated

	file     string
	text     string
	problems []diag.Problem
	warnings []diag.Problem
	// rejected is CUE's own objection. It is shown only if no other problem is, since those are better worded.
	rejected *diag.Problem
	// sensitive matches the lines whose values an excerpt masks.
	sensitive func() *regexp.Regexp
}

// NewDocument decodes a file's bytes. The name is used only in problems.
func NewDocument(file string, data []byte) (*Document, error) {
	decoded, err := text.Decode(data)
	if err != nil {
		return nil, diag.InFile(file, err)
	}
	return &Document{file: file, text: decoded, sensitive: mayBeSecret}, nil
}

// Text returns the file as UTF-8 with LF line endings.
func (d *Document) Text() string { return d.text }

// Value returns the file's fields, in the order that they are written.
func (d *Document) Value() value.Map { return d.Root.Map() }

// Locate returns where the field at path is written, or else its nearest written parent.
// A list index is its decimal string.
func (d *Document) Locate(path ...string) diag.Position {
	return d.Position(d.Root.Nearest(path...).At)
}

// Position returns at with the file's name.
func (d *Document) Position(at Pos) diag.Position {
	return diag.Position{File: d.file, Line: at.Line, Column: at.Column}
}

// Report adds a problem.
func (d *Document) Report(at Pos, message, fix string) {
	d.problems = append(d.problems, d.problem(at, message, fix))
}

// ReportField adds a problem at a field's label.
func (d *Document) ReportField(n *Node, message, fix string) { d.Report(n.At, message, fix) }

// ReportValue adds a problem at a field's value.
func (d *Document) ReportValue(n *Node, message, fix string) { d.Report(n.ValueAt, message, fix) }

// Warn adds a warning at a field's label.
func (d *Document) Warn(n *Node, message, fix string) {
	d.warnings = append(d.warnings, d.problem(n.At, message, fix))
}

func (d *Document) problem(at Pos, message, fix string) diag.Problem {
	return diag.Problem{Position: d.Position(at), Message: message, Mend: fix}
}

// Warnings returns the warnings in order of position.
func (d *Document) Warnings() []diag.Problem { return d.present(d.warnings) }

// Err joins the problems in order of position. It is nil if there are none.
func (d *Document) Err() error {
	problems := d.problems
	if len(problems) == 0 && d.rejected != nil {
		problems = []diag.Problem{*d.rejected}
	}
	var all []error
	for _, problem := range d.present(problems) {
		all = append(all, problem)
	}
	return errors.Join(all...)
}

// present sorts problems by position, drops repeats, and adds the file's name and excerpts.
func (d *Document) present(problems []diag.Problem) []diag.Problem {
	if len(problems) == 0 {
		return nil
	}
	problems = slices.Compact(slices.SortedFunc(slices.Values(problems), func(a, b diag.Problem) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column), strings.Compare(a.Message, b.Message))
	}))
	lines := strings.Split(d.text, "\n")
	sensitive := sensitiveLines(lines, d.sensitive())
	for i, problem := range problems {
		problems[i].File = d.file
		if problem.Line >= 1 && problem.Line <= len(lines) {
			problems[i].Excerpt = excerpt(lines[problem.Line-1], sensitive[problem.Line-1])
		}
	}
	return problems
}
