package schema

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/dotpack/dotpack/internal/base/cueval"
	"github.com/dotpack/dotpack/internal/base/expansion"
)

// yamlReader turns a YAML document into the tree that a schema checks.
type yamlReader struct{ *cueval.Document }

// parse returns nil after reporting why d cannot be read. A key with no value is left out.
func (d yamlReader) parse() *cueval.Node {
	root := cueval.NewRoot()
	if problem, ok := expansion.Directives(d.Text()); !ok {
		d.Report(cueval.Pos{Line: problem.Line, Column: 1}, problem.Message, problem.Mend)
		return nil
	}
	decoder := yaml.NewDecoder(strings.NewReader(d.Text()))
	var content *yaml.Node
	for {
		var parsed yaml.Node
		switch err := decoder.Decode(&parsed); {
		case errors.Is(err, io.EOF) && content == nil:
			return root
		case errors.Is(err, io.EOF):
			if problem, ok := expansion.NewYAML(len(d.Text())).Add(content); !ok {
				d.Report(cueval.Pos{Line: problem.Line, Column: problem.Column}, problem.Message, problem.Mend)
				return nil
			}
			return d.readYAML(content, root)
		case err != nil:
			d.reportYAML(err)
			return nil
		case parsed.Content[0].ShortTag() == "!!null":
		case content != nil:
			d.Report(yamlPos(&parsed), "a second YAML document starts here", "keep one agent in a file")
			return nil
		default:
			content = parsed.Content[0]
		}
	}
}

func (d yamlReader) reportYAML(err error) {
	message, line := strings.TrimPrefix(err.Error(), "yaml: "), 1 // the parser leaves out line 1
	if _, err := fmt.Sscanf(message, "line %d:", &line); err == nil {
		_, message, _ = strings.Cut(message, ": ")
	}
	d.Report(cueval.Pos{Line: line}, "invalid YAML: "+message,
		`indent with spaces, quote a value that holds ": " or starts with a symbol, and put long text under "key: |"`)
}

func yamlPos(y *yaml.Node) cueval.Pos { return cueval.Pos{Line: y.Line, Column: y.Column} }

func (d yamlReader) readYAML(y *yaml.Node, n *cueval.Node) *cueval.Node {
	n.ValueAt = yamlPos(y)
	if y.Alias != nil {
		y = y.Alias
	}
	switch tag := y.ShortTag(); {
	case y.Kind == yaml.MappingNode:
		n.Type = cueval.Struct
		d.readMapping(y, n, map[string]bool{})
	case y.Kind == yaml.SequenceNode:
		n.Type = cueval.List
		for i, item := range y.Content {
			n.Children = append(n.Children, d.readYAML(item, &cueval.Node{Key: strconv.Itoa(i), At: yamlPos(item)}))
		}
	case tag == "!!null":
		n.Type = cueval.Null
	case tag == "!!bool":
		n.Type = cueval.Bool
	case tag == "!!int", tag == "!!float":
		n.Type, n.Scalar = cueval.Number, "0" // no field of a spec is a number
	default:
		n.Type, n.Scalar = cueval.String, y.Value
	}
	return n
}

// readMapping adds the keys of y that are not taken, and then those that y merges in with "<<".
func (d yamlReader) readMapping(y *yaml.Node, n *cueval.Node, taken map[string]bool) {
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
			d.Report(yamlPos(key), fmt.Sprintf("the key %q appears twice", key.Value), "keep one of them")
		default:
			field := d.readYAML(content, &cueval.Node{Key: key.Value, At: yamlPos(key)})
			if !taken[key.Value] && !field.Is(cueval.Null) {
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
			d.Report(yamlPos(other), "only a set of fields can be merged with <<", "merge an alias of one")
		}
	}
}
