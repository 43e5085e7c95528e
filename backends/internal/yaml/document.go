// Package yaml edits YAML. It never prints a user's text again: it finds each value in the source, and splices.
package yaml

import (
	"errors"

	goyaml "gopkg.in/yaml.v3"

	"github.com/dotpack/dotpack/backends/internal/tree"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/decode"
	"github.com/dotpack/dotpack/value"
)

// Format returns the YAML format. An empty block map has no spelling, so it counts as no document.
func Format() tree.Format {
	return tree.Format{Parse: parse, Comment: comment, Expect: func(want, written value.Map) value.Map {
		if len(want) == 0 && written == nil {
			return nil
		}
		return want
	}}
}

func parse(src string) (tree.Document, error) {
	root, err := load(src)
	if err != nil {
		return tree.Document{}, err
	}
	d := &decoder{finished: map[*goyaml.Node]decoded{}, aliased: map[*goyaml.Node]bool{}}
	document := tree.Document{Edit: func(want value.Map) (string, error) { return edit(src, root, d, want) }}
	document.EachEntry = func(depth int, visit func(value.Path, ...tree.Span)) {
		l := locator{decoder: d, src: src}
		top := l.document(root)
		if l.err == nil {
			eachEntry(src, top, nil, depth, visit)
		}
	}
	if root == nil {
		return document, nil
	}
	top, err := d.decode(root, 0)
	if err != nil {
		return document, err
	}
	if document.Value, _ = top.value.(value.Map); document.Value == nil {
		return document, tree.NotMap(decode.YAMLPosition(root), top.value)
	}
	return document, nil
}

// load returns the top node of the only document, or nil if src has none or an empty one.
func load(src string) (*goyaml.Node, error) {
	if src == "" {
		return nil, nil
	}
	var root *goyaml.Node
	for document, err := range decode.YAMLDocuments(src) {
		switch failure, isSyntax := errors.AsType[*decode.SyntaxError](err); {
		case isSyntax:
			return nil, tree.Unparsed("YAML", failure)
		case err != nil:
			return nil, err
		case root != nil:
			return nil, diag.Problem{
				Position: decode.YAMLPosition(document),
				Message:  "holds several YAML documents",
				Mend:     "keep one document in the file",
			}
		}
		root = document.Content[0]
	}
	if root == nil || isEmpty(root) && !hasProperties(root) {
		return nil, nil
	}
	return root, nil
}

func isEmpty(node *goyaml.Node) bool {
	return node.Kind == goyaml.ScalarNode && node.Value == "" && node.Style&^goyaml.TaggedStyle == 0
}

func hasProperties(node *goyaml.Node) bool {
	return node.Anchor != "" || node.Style&goyaml.TaggedStyle != 0
}

func isMergeKey(node *goyaml.Node) bool {
	return node.Kind == goyaml.ScalarNode && node.Tag == "!!merge"
}
