package decode

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/limit"
)

// valueBytes is what a value weighs besides its text.
const valueBytes = 16

type measure struct{ values, bytes, depth int }

// aliasMeter measures what the aliases of one source's documents expand to, without expanding them.
type aliasMeter struct {
	anchors   map[*yaml.Node]measure // those that are complete
	repeated  measure                // all that aliases have added so far
	mostBytes int
}

func newAliasMeter(size int) *aliasMeter {
	return &aliasMeter{anchors: map[*yaml.Node]measure{}, mostBytes: limit.Expanded(size)}
}

// measure returns the size of node with its aliases expanded, or a problem at the place that passes a limit.
func (m *aliasMeter) measure(node *yaml.Node, depth int) (measure, error) {
	total := measure{values: 1, bytes: valueBytes + len(node.Value)}
	if node.Alias != nil {
		var isComplete bool
		total, isComplete = m.anchors[node.Alias]
		m.repeated.values, m.repeated.bytes = m.repeated.values+total.values, m.repeated.bytes+total.bytes
		switch {
		case !isComplete:
			return measure{}, tooLarge(node, "remove the alias", "this alias stands inside the value that it names")
		case m.repeated.values > limit.Values, m.repeated.bytes > m.mostBytes:
			return measure{}, tooLarge(node, "remove the aliases that repeat other aliases or a long text",
				"aliases expand to more than %d times the size of the YAML, or to more than %d values", limit.Growth, limit.Values)
		}
	}
	if depth+total.depth > limit.Depth {
		return measure{}, tooLarge(node, "nest them less deeply", "values are nested more than %d deep", limit.Depth)
	}
	for _, child := range node.Content {
		part, err := m.measure(child, depth+1)
		if err != nil {
			return measure{}, err
		}
		total = measure{total.values + part.values, total.bytes + part.bytes, max(total.depth, part.depth+1)}
	}
	if node.Anchor != "" {
		m.anchors[node] = total
	}
	return total, nil
}

func tooLarge(node *yaml.Node, fix, format string, args ...any) error {
	return diag.Problem{Position: YAMLPosition(node), Message: fmt.Sprintf(format, args...), Mend: fix}
}

var longTagPrefix = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(fmt.Sprintf(`%%TAG[ \t]+![\w-]*!?[ \t]+\S{%d}`, limit.TagPrefixBytes+1))
})

// checkDirectives refuses YAML that is not safe to parse.
// The parser copies the prefix of a %TAG into each value that uses it.
func checkDirectives(src string) error {
	at := longTagPrefix().FindStringIndex(src)
	if at == nil {
		return nil
	}
	return diag.Problem{
		Position: diag.Position{Line: strings.Count(src[:at[0]], "\n") + 1},
		Message:  fmt.Sprintf("the prefix of a %%TAG directive is longer than the limit of %d bytes", limit.TagPrefixBytes),
		Mend:     "remove the directive",
	}
}
