package decode

import (
	"errors"
	"fmt"
	"io"
	"iter"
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
	root, failure := ParseJSONC(src + "\n")
	if failure != nil {
		return false
	}
	for each := range root.parsed.All() {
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

// JSONValue is a value as it is written, for an editor: it has offsets, and a key that appears twice is there twice.
type JSONValue struct {
	src    string
	parsed *hujson.Value
}

// ParseJSONC parses src, which must end in a line ending.
func ParseJSONC(src string) (JSONValue, *SyntaxError) {
	if at := tooDeepAt(src); at >= 0 {
		return JSONValue{}, &SyntaxError{At: text.PositionAt([]byte(src), at), Fault: TooDeep, Cause: "nested too deeply"}
	}
	parsed, err := hujson.Parse([]byte(src))
	if err == nil {
		return JSONValue{src, &parsed}, nil
	}
	// The parser gives the position, and tells a bad literal, only in its message.
	failure := &SyntaxError{Cause: errors.Unwrap(err).Error()}
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d:", &failure.At.Line, &failure.At.Column)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		failure.Fault = Unclosed
	case strings.HasPrefix(failure.Cause, "invalid literal"):
		failure.Fault = BadLiteral
	}
	return JSONValue{}, failure
}

// Span returns the offsets of the value in its text.
func (v JSONValue) Span() (start, end int) { return v.parsed.StartOffset, v.parsed.EndOffset }

// Members yields the keys and values of an object.
func (v JSONValue) Members() iter.Seq2[JSONValue, JSONValue] {
	return func(yield func(JSONValue, JSONValue) bool) {
		object, _ := v.parsed.Value.(*hujson.Object)
		for i := 0; object != nil && i < len(object.Members); i++ {
			member := &object.Members[i]
			if !yield(JSONValue{v.src, &member.Name}, JSONValue{v.src, &member.Value}) {
				return
			}
		}
	}
}

// Elements yields the elements of an array.
func (v JSONValue) Elements() iter.Seq2[int, JSONValue] {
	return func(yield func(int, JSONValue) bool) {
		array, _ := v.parsed.Value.(*hujson.Array)
		for i := 0; array != nil && i < len(array.Elements); i++ {
			if !yield(i, JSONValue{v.src, &array.Elements[i]}) {
				return
			}
		}
	}
}

// Len returns the count of an object's members or an array's elements.
func (v JSONValue) Len() int {
	switch parsed := v.parsed.Value.(type) {
	case *hujson.Object:
		return len(parsed.Members)
	case *hujson.Array:
		return len(parsed.Elements)
	}
	return 0
}

// Text returns the content of v, which must be a string, as a key is.
func (v JSONValue) Text() string {
	start, end := v.Span()
	if inner := v.src[start+1 : end-1]; !strings.Contains(inner, `\`) {
		return inner
	}
	literal, _ := v.parsed.Value.(hujson.Literal)
	return literal.String()
}

// Value decodes v. It passes the fields of each object through merge, which decides on keys that appear twice.
func (v JSONValue) Value(merge func(value.Map) value.Map) value.Value {
	start, end := v.Span()
	switch first := v.src[start]; first {
	case '{':
		fields := make(value.Map, 0, v.Len())
		for key, member := range v.Members() {
			fields = append(fields, value.Field{Key: key.Text(), Value: member.Value(merge)})
		}
		return merge(fields)
	case '[':
		list := make(value.List, v.Len())
		for i, element := range v.Elements() {
			list[i] = element.Value(merge)
		}
		return list
	case '"':
		return value.String(v.Text())
	case 't', 'f':
		return value.Bool(first == 't')
	case 'n':
		return value.Null{}
	}
	return value.Number(v.src[start:end])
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

// tooDeepAt returns the offset at which nesting passes the limit, or -1. The parser recurses without one.
func tooDeepAt(src string) int {
	for i, depth := 0, 0; i < len(src); i++ {
		switch src[i] {
		case '"':
			for i++; i < len(src) && src[i] != '"'; i++ {
				if src[i] == '\\' {
					i++
				}
			}
		case '/':
			length := JSONComment(src[i:])
			if length == 0 {
				return -1 // the parser stops here
			}
			i += length - 1
		case '{', '[':
			depth++
			if depth > limit.Depth {
				return i
			}
		case '}', ']':
			depth--
		}
	}
	return -1
}

// lineCounter finds the positions of values in one pass, given them in the order of the text.
type lineCounter struct{ offset, line, lineStart int }

func (c *lineCounter) position(v JSONValue) (line, column int) {
	start, _ := v.Span()
	passed := v.src[c.offset:start]
	if last := strings.LastIndexByte(passed, '\n'); last >= 0 {
		c.line, c.lineStart = c.line+strings.Count(passed, "\n"), c.offset+last+1
	}
	c.offset = start
	return c.line, start - c.lineStart + 1
}

func (c *lineCounter) node(v JSONValue) Node {
	var node Node
	node.Line, node.Column = c.position(v)
	switch v.parsed.Value.(type) {
	case *hujson.Object:
		set := newFieldSet()
		for key, member := range v.Members() {
			line, column := c.position(key)
			child := c.node(member)
			child.KeyLine, child.KeyColumn = line, column
			set.put(key.Text(), child)
		}
		node.Value, node.children = set.fields, set.children
	case *hujson.Array:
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
