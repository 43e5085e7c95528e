// Package frontmatter reads the fields at the top of a Markdown file as people write them,
// which is often not YAML. It is the one reader for every kind of resource, and does no I/O.
package frontmatter

import (
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/value"
)

// Document is a Markdown file, split at the end of its frontmatter.
type Document struct {
	Fields  value.Map
	Body    string // all after the closing line, or the whole text if there is no frontmatter
	Present bool
	// Strict means that the frontmatter starts the file, is valid YAML as written, and means what Fields holds.
	Strict bool
}

// Parse reads text, which comes from text.Decode. An error is a problem without a file.
// A number that JSON would spell differently, such as 010, and a date are strings, so that the spelling survives.
func Parse(text string) (Document, error) {
	block, err := locate(text)
	if block == nil {
		return Document{Body: text}, err
	}
	source := text[block.start:block.end]
	fields, strict := plainFields(source)
	if !strict {
		if fields, strict, err = readFields(source, block.line); err != nil {
			return Document{}, err
		}
	}
	return Document{Fields: fields, Body: text[block.body:], Present: true, Strict: strict && block.exact}, nil
}

// block is where the frontmatter lies, in byte offsets.
type block struct {
	start, end int  // between the fences
	body       int  // after the closing fence
	line       int  // the number of the line at start
	exact      bool // the file starts with the fence, and neither fence has trailing space
}

// locate returns nil if text has no frontmatter. It accepts CRLF, since Set works on undecoded lines.
func locate(text string) (*block, error) {
	open := skipPreamble(text)
	fence, start := lineAt(text, open)
	if !isFence(fence) {
		return nil, nil
	}
	found := &block{start: start, line: strings.Count(text[:start], "\n") + 1}
	begun, hasField := false, false
	for at := start; at < len(text); {
		line, next := lineAt(text, at)
		if isFence(line) {
			found.end, found.body, found.exact = at, next, open == 0 && fence == "---" && line == "---"
			return found, nil
		}
		if !begun && !isBlankOrComment(line) {
			_, _, hasField = cutKey(strings.TrimLeft(line, " \t"))
			if begun = hasField || line[0] == '{' || strings.Contains(line, ": "); !begun {
				return nil, nil // text after a horizontal rule
			}
		}
		at = next
	}
	if !hasField {
		return nil, nil
	}
	return nil, problem(found.line-1, "the frontmatter that starts here never ends",
		"add a line with only --- after the last field")
}

// skipPreamble returns the offset of the first line that is neither blank nor an HTML comment.
func skipPreamble(text string) int {
	at := 0
	for at < len(text) {
		line, next := lineAt(text, at)
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "<!--") {
			length := strings.Index(text[at:], "-->")
			if length < 0 {
				break
			}
			line, next = lineAt(text, at+length+len("-->"))
		}
		if strings.TrimSpace(line) != "" {
			break
		}
		at = next
	}
	return at
}

// lineAt returns the line at an offset, without its ending, and the offset of the next.
func lineAt(text string, at int) (line string, next int) {
	length := strings.IndexByte(text[at:], '\n')
	if length < 0 {
		return text[at:], len(text)
	}
	return strings.TrimSuffix(text[at:at+length], "\r"), at + length + 1
}

// lineEnding returns the ending of the first line, or LF.
func lineEnding(text string) string {
	if first, _, _ := strings.Cut(text, "\n"); strings.HasSuffix(first, "\r") {
		return "\r\n"
	}
	return "\n"
}

func isFence(line string) bool { return strings.TrimRight(line, " \t") == "---" }

func isBlankOrComment(line string) bool {
	line = strings.TrimLeft(line, " \t")
	return line == "" || line[0] == '#'
}

func problem(line int, message, fix string) error {
	return diag.Problem{Position: diag.Position{Line: line}, Message: message, Mend: fix}
}
