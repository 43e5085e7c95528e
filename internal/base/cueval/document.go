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

// Document is a file's text, its values, and the problems found in it. Further files may unify with it.
type Document struct {
	Root *Node // nil until the text has been evaluated
	Tags []Tag // that the files declare, once they have been evaluated

	file     string
	text     string
	others   []file
	given    TagValues
	problems []diag.Problem
	warnings []diag.Problem
	// isUnfinished says that one of the problems is a field without a value.
	isUnfinished bool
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

// file is a name and a decoded text.
type file struct{ Name, Text string }

// Add adds a file that unifies with the others, as those of one CUE package do.
func (d *Document) Add(name string, data []byte) error {
	decoded, err := text.Decode(data)
	if err != nil {
		return diag.InFile(name, err)
	}
	d.others = append(d.others, file{name, decoded})
	return nil
}

// files returns the main file, then the others. [Pos.File] is an index in it.
func (d *Document) files() []file { return append([]file{{d.file, d.text}}, d.others...) }

func (d *Document) size() (bytes int) {
	for _, f := range d.files() {
		bytes += len(f.Text)
	}
	return bytes
}

// Text returns the main file as UTF-8 with LF line endings.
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
	name := d.file
	if at.File > 0 {
		name = d.others[at.File-1].Name
	}
	return diag.Position{File: name, Line: at.Line, Column: at.Column}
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
func (d *Document) Warn(n *Node, message, fix string) { d.warn(n.At, message, fix) }

func (d *Document) warn(at Pos, message, fix string) {
	d.warnings = append(d.warnings, d.problem(at, message, fix))
}

// problem names the file as CUE knows it, until present gives it its own name.
func (d *Document) problem(at Pos, message, fix string) diag.Problem {
	position := diag.Position{File: cueName(at.File), Line: at.Line, Column: at.Column}
	return diag.Problem{Position: position, Message: message, Mend: fix}
}

func posOfProblem(p diag.Problem) Pos {
	index, _ := fileIndex(p.File)
	return Pos{Line: p.Line, Column: p.Column, File: index}
}

func comparePos(a, b Pos) int { return cmp.Or(a.File-b.File, a.Line-b.Line, a.Column-b.Column) }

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
		return cmp.Or(comparePos(posOfProblem(a), posOfProblem(b)), strings.Compare(a.Message, b.Message))
	}))
	var lines []line
	files, current := d.files(), -1
	for i, problem := range problems {
		if index := posOfProblem(problem).File; index != current {
			current, lines = index, readLines(files[index].Text, d.sensitive())
		}
		problems[i].File = files[current].Name
		if problem.Line >= 1 && problem.Line <= len(lines) {
			problems[i].Excerpt = lines[problem.Line-1].excerpt(problem.Column, problem.Message)
		}
	}
	return problems
}

// Problem returns one problem as [Document.Err] would show it, and does not add it.
func (d *Document) Problem(at Pos, message, fix string) diag.Problem {
	return d.present([]diag.Problem{d.problem(at, message, fix)})[0]
}

// TopLevelText returns the string in a top-level field, or "". If evaluation did not give one, it looks for a line
// that sets the field to a plain string, so that it also answers for a file that does not parse.
func (d *Document) TopLevelText(key string) (string, Pos) {
	if field := d.Root.Get(key); field.Is(String) {
		return field.Scalar, field.ValueAt
	}
	if d.Root != nil && len(d.problems) == 0 {
		return "", Pos{}
	}
	setsField := regexp.MustCompile(`^"?` + regexp.QuoteMeta(key) + `"?:\s*"([^"\\]*)"`)
	for index, f := range d.files() {
		for i, line := range strings.Split(f.Text, "\n") {
			if found := setsField.FindStringSubmatchIndex(line); found != nil {
				return line[found[2]:found[3]], Pos{Line: i + 1, Column: found[2], File: index}
			}
		}
	}
	return "", Pos{}
}
