package schema

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
)

// document is a file's text and the problems found in it.
type document struct {
	file     string
	text     string
	problems []diag.Problem
	// secretSign matches the lines whose values an excerpt masks.
	secretSign func() *regexp.Regexp
}

func newDocument(file string, data []byte) (*document, error) {
	decoded, err := text.Decode(data)
	if err != nil {
		return nil, diag.InFile(file, err)
	}
	return &document{file: file, text: decoded, secretSign: secretSign}, nil
}

func (d *document) position(at place) diag.Position {
	return diag.Position{File: d.file, Line: at.Line, Column: at.Column}
}

func (d *document) report(at place, message, fix string) {
	d.problems = append(d.problems, diag.Problem{Position: d.position(at), Message: message, Mend: fix})
}

func (d *document) reportField(n *node, message, fix string) { d.report(n.At, message, fix) }

func (d *document) reportValue(n *node, message, fix string) { d.report(n.ValueAt, message, fix) }

// sorted returns the problems by position, once each, with their excerpts.
func (d *document) sorted() []diag.Problem {
	if len(d.problems) == 0 {
		return nil
	}
	slices.SortFunc(d.problems, func(a, b diag.Problem) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column), strings.Compare(a.Message, b.Message))
	})
	d.problems = slices.Compact(d.problems)
	lines := strings.Split(d.text, "\n")
	sensitive := sensitiveLines(lines, d.secretSign())
	for i, problem := range d.problems {
		if problem.Line >= 1 && problem.Line <= len(lines) {
			d.problems[i].Excerpt = excerpt(lines[problem.Line-1], sensitive[problem.Line-1])
		}
	}
	return d.problems
}

func (d *document) err() error {
	var all []error
	for _, problem := range d.sorted() {
		all = append(all, problem)
	}
	return errors.Join(all...)
}

var (
	secretSign = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)token|secret|passw|key|auth|bearer|credential|\b(env|headers|args)|@|://.*\?|\w=[^=~]|[\w+-]{24}|^\s*(_|let )`)
	})
	// credentialSign matches text that may be, or hold, a credential.
	credentialSign = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`://[^/"]*@|://[^"]*\?|(?i:bearer |(token|secret|pass\w*|pwd|key|sig\w*) ?=)|:\S+@|[\w+]{24}`)
	})
	// lexeme matches a string or a word, and the colon that makes it a label.
	lexeme = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`("(?:[^"\\]|\\.)*"?|'[^']*'?|[^\s"'{}\[\],:]+)(:(?:\s|$))?`)
	})
)

// sensitiveLines marks the lines that may hold a secret, and all lines nested in them.
// It needs no syntax tree, as a file that does not parse has none.
func sensitiveLines(lines []string, sign *regexp.Regexp) []bool {
	marks := make([]bool, len(lines))
	open := 0 // brackets opened since a sensitive line
	for i, line := range lines {
		marks[i] = open > 0 || sign.MatchString(line)
		if marks[i] {
			bare := lexeme().ReplaceAllString(line, "")
			open = max(0, open+strings.Count(bare, "{")+strings.Count(bare, "[")-strings.Count(bare, "}")-strings.Count(bare, "]"))
		}
	}
	return marks
}

// excerpt returns the line to show. Of a sensitive one only the labels can be read, in their columns.
func excerpt(line string, sensitive bool) string {
	const longest = 240
	line = strings.TrimRight(line, " \t")
	if len(line) > longest || text.Printable(line) != line {
		return ""
	}
	if !sensitive {
		return line
	}
	return lexeme().ReplaceAllStringFunc(line, func(match string) string {
		switch {
		case lexeme().FindStringSubmatch(match)[2] != "":
			return match
		case len(match) > 1 && match[0] == '"' && match[len(match)-1] == '"':
			return `"` + strings.Repeat("*", len(match)-2) + `"`
		}
		return strings.Repeat("*", len(match))
	})
}
