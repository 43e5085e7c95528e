// Package expansion measures what YAML aliases, globs and regular expressions expand to, without expanding them,
// and checks that against the bounds in package limit. Its problems name no file.
package expansion

import (
	"fmt"

	"gopkg.in/yaml.v3"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/limit"
)

// valueBytes is what a value weighs besides its text.
const valueBytes = 16

type measure struct{ values, bytes, depth int }

// YAML measures the documents that are parsed from one text.
type YAML struct {
	anchors   map[*yaml.Node]measure // those that are complete
	repeated  measure                // all that aliases have added so far
	mostBytes int
	problem   diag.Problem
}

// NewYAML returns the measure for a text of size bytes.
func NewYAML(size int) *YAML {
	return &YAML{anchors: map[*yaml.Node]measure{}, mostBytes: limit.Expanded(size)}
}

// Add reports whether the text is still within the limits with this document's aliases spelled out.
// The problem lies where it passes one.
func (m *YAML) Add(root *yaml.Node) (diag.Problem, bool) {
	_, ok := m.measure(root, 0)
	return m.problem, ok
}

func (m *YAML) measure(node *yaml.Node, depth int) (measure, bool) {
	total := measure{values: 1, bytes: valueBytes + len(node.Value)}
	if node.Alias != nil {
		var isComplete bool
		total, isComplete = m.anchors[node.Alias]
		m.repeated.values, m.repeated.bytes = m.repeated.values+total.values, m.repeated.bytes+total.bytes
		switch {
		case !isComplete:
			return m.refuse(node, "remove the alias", "this alias stands inside the value that it names")
		case m.repeated.values > limit.Values, m.repeated.bytes > m.mostBytes:
			return m.refuse(node, "remove the aliases that repeat other aliases or a long text",
				"aliases expand to more than %d times the size of the YAML, or to more than %d values", limit.Growth, limit.Values)
		}
	}
	if depth+total.depth > limit.Depth {
		return m.refuse(node, "nest them less deeply", "values are nested more than %d deep", limit.Depth)
	}
	for _, child := range node.Content {
		part, ok := m.measure(child, depth+1)
		if !ok {
			return measure{}, false
		}
		total = measure{total.values + part.values, total.bytes + part.bytes, max(total.depth, part.depth+1)}
	}
	if node.Anchor != "" {
		m.anchors[node] = total
	}
	return total, true
}

func (m *YAML) refuse(node *yaml.Node, fix, format string, args ...any) (measure, bool) {
	m.problem = diag.Problem{
		Position: diag.Position{Line: node.Line, Column: node.Column},
		Message:  fmt.Sprintf(format, args...),
		Mend:     fix,
	}
	return measure{}, false
}
