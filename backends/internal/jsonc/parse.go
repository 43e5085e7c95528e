package jsonc

import (
	"strings"

	"github.com/dotpack/dotpack/backends/internal/flow"
	"github.com/dotpack/dotpack/backends/internal/splice"
	"github.com/dotpack/dotpack/backends/internal/tree"
	"github.com/dotpack/dotpack/internal/base/decode"
	"github.com/dotpack/dotpack/value"
)

// parse reads a text. With a focus, it decodes only the maps and lists in that.
func parse(src string, focus tree.Focus) (tree.Document, error) {
	var document tree.Document
	var parsed decode.JSONValue
	if flow.Skip(src, 0, decode.JSONComment) < len(src) {
		var failure *decode.SyntaxError
		if parsed, failure = decode.ParseJSONC(src); failure != nil {
			return document, tree.Unparsed("JSON", failure)
		}
		decoded := decodeFocused(parsed, focus)
		if document.Value, _ = decoded.(value.Map); document.Value == nil {
			start, _ := parsed.Span()
			return document, tree.NotMap(tree.At(src, start), decoded)
		}
	}
	have := document.Value
	document.Edit = func(want value.Map) (string, error) {
		var root *flow.Node
		if have != nil {
			root = new(locate(parsed, have))
		}
		shortLists := root != nil && hasShortList(parsed)
		// An edit between the braces needs no final line ending, and adding one would copy the text.
		if root != nil && want != nil && root.End == len(src) {
			return edit(src, root, shortLists, want)
		}
		terminated, restore := splice.Terminate(src)
		edited, err := edit(terminated, root, shortLists, want)
		return restore(edited), err
	}
	document.EachEntry = func(depth int, visit func(value.Path, ...tree.Span)) {
		if have != nil {
			flow.EachEntry(locate(parsed, have), nil, depth, visit)
		}
	}
	return document, nil
}

// decodeFocused copies what it decodes in a focus, so that the result does not keep the whole text in memory.
func decodeFocused(parsed decode.JSONValue, focus tree.Focus) value.Value {
	if focus == nil {
		return parsed.Value(tree.MergeRepeats)
	} else if !parsed.IsObject() {
		return parsed.Detached().Value(tree.MergeRepeats)
	}
	fields := make(value.Map, 0, parsed.Len())
	for name, member := range parsed.Members() {
		field := value.Field{Key: strings.Clone(name.Text())}
		switch inner, isIn := focus[field.Key]; {
		case inner != nil:
			field.Value = decodeFocused(member, inner)
		case isIn || !member.IsObject() && !member.IsArray():
			field.Value = member.Detached().Value(tree.MergeRepeats)
		default:
			field.Value = tree.Unread(member.Source())
		}
		fields = append(fields, field)
	}
	return tree.MergeRepeats(fields)
}

// locate joins a parsed value with what it decoded to.
func locate(parsed decode.JSONValue, decoded value.Value) flow.Node {
	node := flow.Node{Value: decoded}
	node.Start, node.End = parsed.Span()
	switch decoded := decoded.(type) {
	case value.Opaque:
		node.ReadOnly = decoded.What
	case value.Map:
		node.Items = make([]flow.Item, 0, parsed.Len())
		lookUp := tree.Index(decoded, parsed.Len())
		for name, member := range parsed.Members() {
			key := name.Text()
			item := flow.Item{Key: value.Path{key}, Node: locate(member, lookUp(len(node.Items), key))}
			item.From, _ = name.Span()
			node.Items = append(node.Items, item)
		}
	case value.List:
		node.Items = make([]flow.Item, len(decoded))
		for i, element := range parsed.Elements() {
			item := locate(element, decoded[i])
			node.Items[i] = flow.Item{From: item.Start, Node: item}
		}
	}
	return node
}
