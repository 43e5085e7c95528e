package yaml

import (
	"strings"
	"unicode/utf8"

	goyaml "gopkg.in/yaml.v3"

	"github.com/dotpack/dotpack/backends/internal/flow"
	"github.com/dotpack/dotpack/backends/internal/splice"
	"github.com/dotpack/dotpack/backends/internal/tree"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/value"
)

// node is a value and its place in the source. Start is past its anchor and tag.
type node struct {
	flow.Node
	from    int     // where its anchor or tag starts, or else Start
	entries []entry // of a block collection
	indent  int     // the column of those entries
	aliased bool    // an alias refers to it, or to a part of it
	open    bool    // it ends in a block scalar that takes in its last line break
}

// entry is a field or element of a collection.
type entry struct {
	start int // of its key or dash
	mark  int // just past its colon or dash
	key   value.Path
	merge bool
	node
}

// locator walks the source in step with the parsed nodes, which have no end positions.
type locator struct {
	*decoder
	src string
	at  int
	err error // the first place where the source and the nodes did not agree
}

// spaces holds what YAML 1.1 takes for white space or a line break.
const spaces = " \t\r\n\u0085\u2028\u2029"

func (l *locator) next() int {
	for at := l.at; ; {
		at = len(l.src) - len(strings.TrimLeft(l.src[at:], spaces))
		length := flow.HashComment(l.src[at:])
		if length == 0 {
			l.requireCommonBreaks(at)
			return at
		}
		at += length
	}
}

// requireCommonBreaks refuses what only the parser takes for the end of a line, up to an offset.
func (l *locator) requireCommonBreaks(end int) {
	if l.err == nil && strings.ContainsAny(text.LF(l.src[l.at:end]), "\r\u0085\u2028\u2029") {
		l.err = diag.Problem{
			Position: tree.At(l.src, l.at),
			Message:  "has a line break that is neither LF nor CRLF",
			Mend:     "save the file with LF or CRLF line endings",
		}
	}
}

// take moves past the next token, if it starts with prefix.
func (l *locator) take(prefix string) bool {
	at := l.next()
	found := strings.HasPrefix(l.src[at:], prefix)
	if found {
		l.at = at + len(prefix)
	}
	return found
}

// takeIndicator moves past the next token, if it is indicator and white space follows.
func (l *locator) takeIndicator(indicator string) bool {
	rest, found := strings.CutPrefix(l.src[l.next():], indicator)
	return found && strings.IndexAny(rest[:min(len(rest), utf8.UTFMax)], spaces) == 0 && l.take(indicator)
}

func (l *locator) require(found bool) {
	if !found && l.err == nil {
		l.err = tree.Refusal(tree.At(l.src, l.at), "cannot be edited safely: it uses a rare form of YAML here")
	}
}

// document locates the top node. With none, it returns the place where one can go.
func (l *locator) document(root *goyaml.Node) node {
	for l.take("%") {
		l.at = splice.LineEnd(l.src, l.at)
	}
	l.takeIndicator("---")
	if root != nil {
		top := l.locate(root)
		l.next()
		return top
	}
	at := l.next()
	l.require(at == len(l.src) || l.takeIndicator("..."))
	return node{from: at}
}

func (l *locator) locate(parsed *goyaml.Node) node {
	n := node{Node: flow.Node{Value: l.known(parsed)}, from: l.next(), aliased: l.aliased[parsed]}
	isBlock := parsed.Style&goyaml.FlowStyle == 0 && len(parsed.Content) > 0
	l.properties(parsed, isBlock || isEmpty(parsed))
	n.Start = l.next()
	switch {
	case l.err != nil:
	case isEmpty(parsed):
		n.Start, n.from = l.at, min(n.from, l.at)
	case parsed.Kind == goyaml.AliasNode:
		l.require(l.take("*" + parsed.Value))
		n.ReadOnly = "an alias"
	case parsed.Kind == goyaml.ScalarNode:
		n.open = l.scalar(parsed)
	case isBlock:
		l.block(parsed, &n)
	default:
		l.flow(parsed, &n)
	}
	n.End = max(l.at, n.Start)
	if parsed.Anchor != "" {
		n.ReadOnly = "shared through an anchor"
	} else if opaque, ok := n.Value.(value.Opaque); ok && parsed.Kind == goyaml.MappingNode {
		n.ReadOnly = opaque.What
	}
	return n
}

// properties moves past a node's anchor and tag. Before a block or an empty value, more may belong to a key.
func (l *locator) properties(parsed *goyaml.Node, exact bool) {
	anchor, tag := parsed.Anchor != "", parsed.Style&goyaml.TaggedStyle != 0 || !exact
	for {
		switch {
		case anchor && l.take("&"+parsed.Anchor):
			anchor = false
		case tag && l.take("!"):
			l.at += max(0, strings.IndexAny(l.src[l.at:], spaces))
			tag = false
		default:
			return
		}
	}
}

func (l *locator) block(parsed *goyaml.Node, n *node) {
	n.indent = n.Start - splice.LineStart(l.src, n.Start)
	n.entries = l.entries(parsed, n, func() {})
	n.open = n.entries[len(n.entries)-1].open
}

func (l *locator) flow(parsed *goyaml.Node, n *node) {
	opening, closing := "[", "]"
	if parsed.Kind == goyaml.MappingNode {
		opening, closing = "{", "}"
	}
	bracketed := l.take(opening)
	entries := l.entries(parsed, n, func() { _ = bracketed && l.take(",") })
	for _, e := range entries {
		n.Items = append(n.Items, flow.Item{From: e.start, Key: e.key, Node: e.Node})
		if e.merge {
			n.ReadOnly = "a flow map with a merge key"
		}
	}
	if bracketed {
		l.require(l.take(closing))
	} else {
		n.ReadOnly = "a pair without braces"
	}
}

// entries locates the parts of a collection, and calls after at the end of each.
func (l *locator) entries(parsed *goyaml.Node, n *node, after func()) []entry {
	isMap, inFlow := parsed.Kind == goyaml.MappingNode, parsed.Style&goyaml.FlowStyle != 0
	fields, _ := n.Value.(value.Map)
	lookUp := tree.Index(fields, len(parsed.Content)/2)
	var entries []entry
	for i := 0; i < len(parsed.Content); i++ {
		e := entry{start: l.next()}
		if isMap {
			l.key(parsed.Content[i], &e, inFlow)
			i++
		} else if !inFlow {
			l.require(l.takeIndicator("-"))
		}
		e.mark = l.at
		e.node = l.locate(parsed.Content[i])
		if isMap {
			// A repeated key has one opaque value for all of its entries.
			if opaque, ok := lookUp(i/2, e.key[0]).(value.Opaque); ok && !e.merge && !value.Equal(opaque, e.Value) {
				e.Value, e.ReadOnly = opaque, opaque.What
			}
		}
		n.aliased = n.aliased || e.aliased
		entries = append(entries, e)
		after()
	}
	return entries
}

func (l *locator) key(parsed *goyaml.Node, e *entry, inFlow bool) {
	explicit := l.takeIndicator("?") || inFlow && l.take("?")
	name, _ := l.locate(parsed).Value.(value.String)
	e.key, e.merge = value.Path{string(name)}, isMergeKey(parsed)
	if explicit && !inFlow {
		l.takeIndicator(":")
	} else {
		l.require(l.take(":") || inFlow)
	}
	if inFlow && strings.HasPrefix(l.src[max(l.at-1, 0):], ": ") {
		l.at++ // an empty value lies past the space, or a comma after it would join the key
	}
}
