package schema

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/dotpack/dotpack/internal/base/expansion"
)

// parseYAML returns nil after reporting why d cannot be read. A key with no value is left out.
func (d *document) parseYAML() *node {
	start := place{1, 1}
	root := &node{Form: formStruct, At: start, ValueAt: start}
	if problem, ok := expansion.Directives(d.text); !ok {
		d.report(place{problem.Line, 1}, problem.Message, problem.Mend)
		return nil
	}
	decoder := yaml.NewDecoder(strings.NewReader(d.text))
	var content *yaml.Node
	for {
		var parsed yaml.Node
		switch err := decoder.Decode(&parsed); {
		case errors.Is(err, io.EOF) && content == nil:
			return root
		case errors.Is(err, io.EOF):
			if problem, ok := expansion.NewYAML(len(d.text)).Add(content); !ok {
				d.report(place{problem.Line, problem.Column}, problem.Message, problem.Mend)
				return nil
			}
			return d.readYAML(content, root)
		case err != nil:
			d.reportYAML(err)
			return nil
		case parsed.Content[0].ShortTag() == "!!null":
		case content != nil:
			d.report(yamlPlace(&parsed), "a second YAML document starts here", "keep one agent in a file")
			return nil
		default:
			content = parsed.Content[0]
		}
	}
}

func (d *document) reportYAML(err error) {
	message, line := strings.TrimPrefix(err.Error(), "yaml: "), 1 // the parser leaves out line 1
	if _, err := fmt.Sscanf(message, "line %d:", &line); err == nil {
		_, message, _ = strings.Cut(message, ": ")
	}
	d.report(place{Line: line}, "invalid YAML: "+message,
		`indent with spaces, quote a value that holds ": " or starts with a symbol, and put long text under "key: |"`)
}

func yamlPlace(y *yaml.Node) place { return place{y.Line, y.Column} }

func (d *document) readYAML(y *yaml.Node, n *node) *node {
	n.ValueAt = yamlPlace(y)
	if y.Alias != nil {
		y = y.Alias
	}
	switch tag := y.ShortTag(); {
	case y.Kind == yaml.MappingNode:
		n.Form = formStruct
		d.readMapping(y, n, map[string]bool{})
	case y.Kind == yaml.SequenceNode:
		n.Form = formList
		for i, item := range y.Content {
			n.Children = append(n.Children, d.readYAML(item, &node{Key: strconv.Itoa(i), At: yamlPlace(item)}))
		}
	case tag == "!!null":
		n.Form = formNull
	case tag == "!!bool":
		n.Form = formBool
	case tag == "!!int", tag == "!!float":
		n.Form, n.Text = formNumber, "0" // no field of a spec is a number
	default:
		n.Form, n.Text = formString, y.Value
	}
	return n
}

// readMapping adds the keys of y that are not taken, and then those that y merges in with "<<".
func (d *document) readMapping(y *yaml.Node, n *node, taken map[string]bool) {
	var merged []*yaml.Node
	own := map[string]bool{}
	for i := 0; i+1 < len(y.Content); i += 2 {
		key, content := y.Content[i], y.Content[i+1]
		switch {
		case key.ShortTag() == "!!merge" && content.Kind == yaml.SequenceNode:
			merged = append(merged, content.Content...)
		case key.ShortTag() == "!!merge":
			merged = append(merged, content)
		case key.Kind != yaml.ScalarNode: // another tool's
		case own[key.Value]:
			d.report(yamlPlace(key), fmt.Sprintf("the key %q appears twice", key.Value), "keep one of them")
		default:
			if field := d.readYAML(content, &node{Key: key.Value, At: yamlPlace(key)}); !taken[key.Value] && !field.is(formNull) {
				n.Children = append(n.Children, field)
			}
			own[key.Value], taken[key.Value] = true, true
		}
	}
	for _, other := range merged {
		if other.Alias != nil {
			other = other.Alias
		}
		if other.Kind == yaml.MappingNode {
			d.readMapping(other, n, taken)
		} else {
			d.report(yamlPlace(other), "only a set of fields can be merged with <<", "merge an alias of one")
		}
	}
}
