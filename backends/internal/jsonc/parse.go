package jsonc

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/dotpack/dotpack/backends/internal/flow"
	"github.com/dotpack/dotpack/backends/internal/splice"
	"github.com/dotpack/dotpack/backends/internal/tree"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/value"
)

func parse(original string) (tree.Document, error) {
	src, restore := splice.Terminate(original)
	var document tree.Document
	var parsed hujson.Value
	if flow.Skip(src, 0, comment) < len(src) {
		err := checkDepth(src)
		if err != nil {
			return document, err
		}
		if parsed, err = hujson.Parse([]byte(src)); err != nil {
			return document, syntaxError(err)
		}
		decoded := decode(src, &parsed)
		if document.Value, _ = decoded.(value.Map); document.Value == nil {
			return document, tree.NotMap(tree.At(src, parsed.StartOffset), decoded)
		}
	}
	have := document.Value
	document.Edit = func(want value.Map) (string, error) {
		var root *flow.Node
		if have != nil {
			root = new(locate(src, &parsed, have))
		}
		edited, err := edit(src, root, want)
		return restore(edited), err
	}
	document.EachEntry = func(depth int, visit func(value.Path, ...tree.Span)) {
		flow.EachEntry(locate(src, &parsed, have), nil, depth, visit)
	}
	return document, nil
}

// checkDepth runs ahead of the parser, which recurses without a bound.
func checkDepth(src string) error {
	depth := 0
	for i := 0; i < len(src); i++ {
		switch src[i] {
		case '"':
			for i++; i < len(src) && src[i] != '"'; i++ {
				if src[i] == '\\' {
					i++
				}
			}
		case '/':
			length := comment(src[i:])
			if length == 0 {
				return nil // the parser stops here
			}
			i += length - 1
		case '{', '[':
			if depth++; depth > limit.Depth {
				return tree.TooDeep(tree.At(src, i))
			}
		case '}', ']':
			depth--
		}
	}
	return nil
}

func syntaxError(err error) error {
	var at diag.Position
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d:", &at.Line, &at.Column) // zero is "unknown"
	cause := errors.Unwrap(err).Error()
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		cause = "a bracket, string or comment is never closed"
	case strings.HasPrefix(cause, "invalid literal"): // the parser goes on to quote it
		cause = "a malformed string or number, or a word without double quotes"
	}
	return tree.Invalid("JSON", at, cause)
}

func decode(src string, v *hujson.Value) value.Value {
	switch parsed := v.Value.(type) {
	case *hujson.Object:
		fields := make(value.Map, len(parsed.Members))
		for i := range parsed.Members {
			member := &parsed.Members[i]
			fields[i] = value.Field{Key: unquote(src, &member.Name), Value: decode(src, &member.Value)}
		}
		return tree.MergeRepeats(fields)
	case *hujson.Array:
		list := make(value.List, len(parsed.Elements))
		for i := range list {
			list[i] = decode(src, &parsed.Elements[i])
		}
		return list
	}
	switch first := src[v.StartOffset]; first {
	case '"':
		return value.String(unquote(src, v))
	case 't', 'f':
		return value.Bool(first == 't')
	case 'n':
		return value.Null{}
	}
	return value.Number(src[v.StartOffset:v.EndOffset])
}

func unquote(src string, v *hujson.Value) string {
	if inner := src[v.StartOffset+1 : v.EndOffset-1]; !strings.Contains(inner, `\`) {
		return inner
	}
	literal, _ := v.Value.(hujson.Literal)
	return literal.String()
}

// locate joins a parsed value with what it decoded to.
func locate(src string, v *hujson.Value, decoded value.Value) flow.Node {
	node := flow.Node{Start: v.StartOffset, End: v.EndOffset, Value: decoded}
	switch decoded := decoded.(type) {
	case value.Opaque:
		node.Frozen = decoded.What
	case value.Map:
		object, _ := v.Value.(*hujson.Object)
		node.Items = make([]flow.Item, len(object.Members))
		lookUp := tree.Index(decoded, len(object.Members))
		for i := range object.Members {
			member := &object.Members[i]
			key := unquote(src, &member.Name)
			node.Items[i] = flow.Item{From: member.Name.StartOffset, Key: value.Path{key}, Node: locate(src, &member.Value, lookUp(i, key))}
		}
	case value.List:
		array, _ := v.Value.(*hujson.Array)
		node.Items = make([]flow.Item, len(decoded))
		for i := range decoded {
			element := &array.Elements[i]
			node.Items[i] = flow.Item{From: element.StartOffset, Node: locate(src, element, decoded[i])}
		}
	}
	return node
}
