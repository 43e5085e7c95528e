// Package diag describes what is wrong with an input: where, why, and how to fix it.
// Errors and warnings have the same shape.
package diag

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
)

// Position is a place in a file. Lines and columns count from 1; zero is unknown.
type Position struct {
	File   string `json:"path,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
}

// String returns file:line:column, without the parts that are unknown.
func (p Position) String() string {
	switch {
	case p.Line == 0:
		return p.File
	case p.Column == 0:
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Problem is one error or warning.
type Problem struct {
	Position
	Message  string `json:"message"`        // the cause
	Mend     string `json:"mend,omitempty"` // the next step
	Resource string `json:"resource,omitempty"`
	// Excerpt is the source line, where showing it cannot leak a secret. A part from within a long line
	// brings its own second line, with the caret.
	Excerpt string `json:"-"`
}

// Error returns the place and the cause, then the source line and the fix on lines of their own.
func (p Problem) Error() string {
	var out strings.Builder
	if p.File != "" {
		out.WriteString(p.String() + ": ")
	} else if p.Line > 0 {
		fmt.Fprintf(&out, "line %d: ", p.Line)
	}
	out.WriteString(p.Message)
	if p.Excerpt != "" {
		out.WriteString("\n    " + p.Excerpt)
		if p.Column > 0 && p.Column <= len(p.Excerpt)+1 && !strings.Contains(p.Excerpt, "\n") {
			out.WriteString("\n    " + strings.Map(blank, p.Excerpt[:p.Column-1]) + "^")
		}
	}
	if p.Mend != "" {
		out.WriteString("\n  fix: " + p.Mend)
	}
	return out.String()
}

// blank keeps tabs, so that the caret lines up under any tab width.
func blank(r rune) rune {
	if r == '\t' {
		return r
	}
	return ' '
}

// All flattens err, which may come from [errors.Join], into its problems.
// An error that is no Problem becomes one with only a message.
func All(err error) []Problem {
	if err == nil {
		return nil
	}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var all []Problem
		for _, part := range joined.Unwrap() {
			all = append(all, All(part)...)
		}
		return all
	}
	if problem, ok := errors.AsType[Problem](err); ok {
		return []Problem{problem}
	}
	return []Problem{{Message: err.Error()}}
}

// InFile names file in each problem of err that names none.
func InFile(file string, err error) error {
	var named []error
	for _, problem := range All(err) {
		problem.File = cmp.Or(problem.File, file)
		named = append(named, problem)
	}
	return errors.Join(named...)
}
