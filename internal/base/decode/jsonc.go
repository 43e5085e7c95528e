package decode

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/value"
)

// JSONC reads a file of JSON that may have comments and trailing commas. Of two equal keys the last counts.
func JSONC(data []byte) (Node, error) {
	src, err := text.Decode(data)
	if err != nil {
		return Node{}, err
	}
	root, failure := ParseJSONC(src + "\n")
	if failure == nil {
		return (&lineCounter{line: 1}).node(root), nil
	}
	problem := diag.Problem{
		Position: failure.At,
		Message:  "is not valid JSON: " + failure.Cause,
		Mend:     "correct the JSON there",
	}
	switch failure.Fault {
	case TooDeep:
		problem.Column, problem.Mend = 0, "flatten it"
		problem.Message = fmt.Sprintf("the JSON is nested past the limit of %d levels", limit.Depth)
	case BadLiteral:
		problem.Message = "is not valid JSON: a string or word is malformed"
	default:
	}
	return Node{}, problem
}

// HasTrailingComma reports whether src is JSONC with a comma after the last item of an object or array.
func HasTrailingComma(src string) bool {
	if _, failure := ParseJSONC(src); failure != nil { // it bounds the depth
		return false
	}
	root, _ := hujson.Parse([]byte(src + "\n"))
	for each := range root.All() {
		switch parsed := each.Value.(type) {
		case *hujson.Object:
			if n := len(parsed.Members); n > 0 && parsed.Members[n-1].Value.AfterExtra != nil {
				return true
			}
		case *hujson.Array:
			if n := len(parsed.Elements); n > 0 && parsed.Elements[n-1].AfterExtra != nil {
				return true
			}
		}
	}
	return false
}

// ParseJSONC parses src, as if it ended in a line ending.
func ParseJSONC(src string) (JSONValue, *SyntaxError) {
	index, tooDeepAt := indexJSON(src)
	if tooDeepAt >= 0 {
		at := text.PositionAt([]byte(src), tooDeepAt)
		return JSONValue{}, &SyntaxError{At: at, Fault: TooDeep, Cause: "nested too deeply"}
	}
	data := append(make([]byte, 0, len(src)+1), src...)
	if !strings.HasSuffix(src, "\n") {
		data = append(data, '\n')
	}
	// The tree of hujson takes ten times the text's memory, so plain JSON is checked without it.
	if !json.Valid(data) {
		if _, err := hujson.Parse(data); err != nil {
			return JSONValue{}, syntaxError(err)
		}
	}
	return index.valueAt(0, 0), nil
}

func syntaxError(err error) *SyntaxError {
	// The parser gives the position, and tells a bad literal, only in its message.
	failure := &SyntaxError{Cause: errors.Unwrap(err).Error()}
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d:", &failure.At.Line, &failure.At.Column)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		failure.Fault = Unclosed
	case strings.HasPrefix(failure.Cause, "invalid literal"):
		failure.Fault = BadLiteral
	}
	return failure
}

// JSONComment returns the length of the comment that starts s, without a line ending, or 0.
func JSONComment(s string) int {
	if strings.HasPrefix(s, "//") {
		line, _, _ := strings.Cut(s, "\n")
		return len(strings.TrimSuffix(line, "\r"))
	}
	if rest, opened := strings.CutPrefix(s, "/*"); opened {
		if length := strings.Index(rest, "*/"); length >= 0 {
			return length + len("/**/")
		}
	}
	return 0
}

// lineCounter finds the positions of values in one pass, given them in the order of the text.
type lineCounter struct{ offset, line, lineStart int }

func (c *lineCounter) position(v JSONValue) (line, column int) {
	start, _ := v.Span()
	passed := v.index.src[c.offset:start]
	if last := strings.LastIndexByte(passed, '\n'); last >= 0 {
		c.line, c.lineStart = c.line+strings.Count(passed, "\n"), c.offset+last+1
	}
	c.offset = start
	return c.line, start - c.lineStart + 1
}

func (c *lineCounter) node(v JSONValue) Node {
	var node Node
	node.Line, node.Column = c.position(v)
	switch {
	case v.IsObject():
		set := newFieldSet()
		for key, member := range v.Members() {
			line, column := c.position(key)
			child := c.node(member)
			child.KeyLine, child.KeyColumn = line, column
			set.put(key.Text(), child)
		}
		node.Value, node.children = set.fields, set.children
	case v.IsArray():
		var items []Node
		for _, element := range v.Elements() {
			items = append(items, c.node(element))
		}
		node.setItems(items)
	default:
		node.Value = v.Value(nil)
		_, node.IsNumber = node.Value.(value.Number)
	}
	return node
}
