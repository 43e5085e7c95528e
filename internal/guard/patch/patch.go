// Package patch reads the text that an apply_patch tool takes.
package patch

import (
	"strings"
	"unicode"

	"github.com/dotpack/dotpack/internal/base/text"
)

// Action is what a patch does to a file.
type Action int

// The actions.
const (
	Add Action = iota + 1
	Update
	Delete
)

// Change is the part of a patch that is about one file.
type Change struct {
	Action   Action
	Path     string // as written
	MoveTo   string // the new path of an updated file, if it has one
	Old, New string // the lines that go and the lines that come, each with its newline, without context lines
}

// section is a change whose lines are still being read.
type section struct {
	Change
	gone, come strings.Builder
}

// Parse returns the changes in a patch, in order. It finds whatever any host would apply, so it refuses nothing:
// it needs no "*** Begin Patch", and passes over the lines that it does not know, such as a here-document's.
func Parse(patch string) []Change {
	var sections []*section
	// Hosts disagree on whether an indented header starts a section, so the lines after one count for both files.
	var current, unindented *section
	for line := range strings.Lines(patch) {
		line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		isContext := current != nil && current.Action == Update && strings.HasPrefix(line, " ")
		if change, ok := header(line); ok && !isContext {
			current = &section{Change: change}
			sections = append(sections, current)
			if line[0] == '*' {
				unindented = current
			}
			continue
		}
		current.take(line)
		if unindented != current {
			unindented.take(line)
		}
	}
	var changes []Change
	for _, s := range sections {
		s.Old, s.New = s.gone.String(), s.come.String()
		changes = append(changes, s.Change)
	}
	return changes
}

func header(line string) (Change, bool) {
	marker, path, _ := strings.Cut(trim(line), " File:")
	change := Change{Path: trim(path)}
	switch marker {
	case "*** Add":
		change.Action = Add
	case "*** Update":
		change.Action = Update
	case "*** Delete":
		change.Action = Delete
	}
	return change, change.Action != 0 && change.Path != ""
}

func (s *section) take(line string) {
	if s == nil || s.Action == Delete {
		return
	}
	switch path, isMove := strings.CutPrefix(line, "*** Move to:"); {
	case strings.HasPrefix(line, "+"):
		s.come.WriteString(line[1:] + "\n")
	case s.Action == Add:
	case strings.HasPrefix(line, "-"):
		s.gone.WriteString(line[1:] + "\n")
	case isMove && s.MoveTo == "":
		s.MoveTo = trim(path)
	}
}

// trim removes what Rust or JavaScript counts as white space.
func trim(s string) string {
	return strings.TrimFunc(s, func(r rune) bool { return unicode.IsSpace(r) || text.IsBOM(r) })
}
