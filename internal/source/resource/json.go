package resource

import (
	"cmp"
	"fmt"

	"github.com/dotpack/dotpack/internal/base/decode"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/value"
)

func (c *checker) mistyped(n decode.Node, what, wanted string) {
	c.fail(n.Line, "write it as "+wanted, "%s is %s, where %s belongs", what, value.Describe(n.Value), wanted)
}

func (c *checker) text(n decode.Node, what string) string {
	content, ok := scalarText(n.Value)
	if !ok {
		c.mistyped(n, what, "a string")
	}
	return content
}

// textAny returns the first text that a map has under one of a field's [kind.Spellings].
func (c *checker) textAny(n decode.Node, key string) string {
	first := ""
	for _, spelling := range kind.Spellings(key) {
		first = cmp.Or(first, c.text(n.Get(spelling), spelling))
	}
	return first
}

func (c *checker) texts(n decode.Node, what string) []string {
	var all []string
	for _, item := range n.Items() {
		all = append(all, c.text(item, "an item of "+what))
	}
	return all
}

func (c *checker) textMap(n decode.Node, what string) map[string]string {
	if !n.IsMap() && len(n.Items()) > 0 {
		c.mistyped(n, what, "a map of strings")
	}
	var all map[string]string
	for key, field := range n.Fields() {
		if all == nil {
			all = map[string]string{}
		}
		all[key] = c.text(field, fmt.Sprintf("%q in %s", key, what))
	}
	return all
}
