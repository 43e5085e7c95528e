// Package jsonc edits JSON, with or without comments and trailing commas.
package jsonc

import (
	"regexp"
	"strings"
	"sync"

	"github.com/dotpack/dotpack/backends/internal/flow"
	"github.com/dotpack/dotpack/backends/internal/splice"
	"github.com/dotpack/dotpack/backends/internal/tree"
	"github.com/dotpack/dotpack/internal/base/decode"
	"github.com/dotpack/dotpack/value"
)

// Format returns the JSON format.
func Format() tree.Format {
	whole := func(src string) (tree.Document, error) { return parse(src, nil) }
	return tree.Format{Parse: whole, ParseFocused: parse, Comment: commentPattern}
}

var commentPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|(//.*|/\*(?s:.*?)\*/)`)
})

// edit returns src, whose document is root or nil, with the document changed to want.
func edit(src string, root *flow.Node, shortLists bool, want value.Map) (string, error) {
	editor := flow.Editor{Src: src, Syntax: syntax(src, root)}
	editor.ShortLists = shortLists
	if root == nil {
		written := editor.Write(want, flow.Context{Lines: true})
		return src + written + editor.EOL, editor.Err
	}
	at := flow.Context{Indent: splice.Indent(src[splice.LineStart(src, root.Start):]), Lines: true}
	edited := editor.Document(*root, want, at)
	return edited, editor.Err
}

// syntax takes the style of new text from the first field of the document.
func syntax(src string, root *flow.Node) flow.Syntax {
	colon := ": "
	s := flow.Syntax{
		Scalar: flow.Literal, Comment: decode.JSONComment,
		EOL: splice.EOL(src), Unit: "  ", Gap: " ", Expand: true,
	}
	s.Key = func(key value.Path) string { return flow.Quote(key[0]) + colon }
	if root == nil || len(root.Items) == 0 {
		return s
	}
	first := root.Items[0]
	if line := splice.LineStart(src, first.From); line > root.Start {
		s.Unit = strings.TrimPrefix(splice.Indent(src[line:]), splice.Indent(src[splice.LineStart(src, root.Start):]))
	}
	switch key := src[first.From:first.Start]; {
	case strings.HasSuffix(key, `":`):
		colon, s.Gap = ":", ""
	case strings.HasSuffix(key, `" : `):
		colon = " : "
	}
	return s
}

// hasShortList reports whether a list of scalars stands on one line, as a formatter leaves it.
// A key that appears twice does not count.
func hasShortList(v decode.JSONValue) bool {
	isFlat := false
	for i, element := range v.Elements() {
		isFlat = (isFlat || i == 0) && !element.IsObject() && !element.IsArray()
		if hasShortList(element) {
			return true
		}
	}
	if isFlat {
		return !strings.Contains(v.Source(), "\n")
	}
	var counts map[string]int
	for name, member := range v.Members() {
		if !hasShortList(member) {
			continue
		}
		if counts == nil {
			counts = map[string]int{}
			for each := range v.Members() {
				counts[each.Text()]++
			}
		}
		if counts[name.Text()] == 1 {
			return true
		}
	}
	return false
}
