package decode

import (
	"encoding/json"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/value"
)

// FlawKind is a way in which YAML that parses does not fit the model of values.
type FlawKind int

// The flaws, each with what is read in spite of it.
const (
	RepeatedKey FlawKind = iota + 1 // the last one counts
	ComplexKey                      // a list, map or alias as a key; the field is left out
	BadMerge                        // "<<" with what is no map; nothing is merged
	CustomTag                       // such as the negated glob !*.md; the tag is ignored
)

// Flaw is one such place. The caller decides whether it is an error.
type Flaw struct {
	Kind FlawKind
	At   diag.Position
	Key  string // of a RepeatedKey
}

// YAML turns the documents of one source into nodes, and bounds what their aliases expand to together.
type YAML struct {
	aliases *aliasMeter
	flaws   []Flaw
}

// NewYAML returns the reader for a source of size bytes.
func NewYAML(size int) *YAML { return &YAML{aliases: newAliasMeter(size)} }

// Read converts a document from [YAMLDocuments]. Aliases and merges are expanded. A date, and a number that JSON
// would spell differently, are strings, so that the spelling survives. The error is a [diag.Problem].
func (y *YAML) Read(document *yaml.Node) (Node, []Flaw, error) {
	root := document.Content[0]
	if _, err := y.aliases.measure(root, 0); err != nil {
		return Node{}, nil, err
	}
	y.flaws = nil
	node := y.node(root)
	return node, y.flaws, nil
}

func (y *YAML) note(kind FlawKind, at *yaml.Node) {
	y.flaws = append(y.flaws, Flaw{Kind: kind, At: YAMLPosition(at)})
}

func resolved(parsed *yaml.Node) *yaml.Node {
	if parsed.Alias != nil {
		return parsed.Alias
	}
	return parsed
}

// child converts a value inside a list or map.
func (y *YAML) child(parsed *yaml.Node) Node {
	if target := resolved(parsed); target.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(target.Tag, "!!") {
		y.note(CustomTag, parsed)
	}
	return y.node(parsed)
}

func (y *YAML) node(parsed *yaml.Node) Node {
	node := Node{Line: parsed.Line, Column: parsed.Column}
	parsed = resolved(parsed)
	switch tag := parsed.ShortTag(); {
	case parsed.Kind == yaml.MappingNode:
		set := y.mapping(parsed)
		node.Value, node.children = set.fields, set.children
	case parsed.Kind == yaml.SequenceNode:
		items := make([]Node, len(parsed.Content))
		for i, item := range parsed.Content {
			items[i] = y.child(item)
		}
		node.setItems(items)
	case tag == "!!null":
		node.Value = value.Null{}
	case tag == "!!bool":
		node.Value = value.Bool(strings.EqualFold(parsed.Value, "true"))
	case tag == "!!int", tag == "!!float":
		node.Value, node.IsNumber = number(parsed.Value), true
	default:
		node.Value = value.String(parsed.Value)
	}
	return node
}

func number(literal string) value.Value {
	if literal != "" && strings.ContainsAny(literal[:1], "-0123456789") && json.Valid([]byte(literal)) {
		return value.Number(literal)
	}
	return value.String(literal)
}

// mapping returns a map's own fields, and then those that it merges in with "<<".
func (y *YAML) mapping(parsed *yaml.Node) fieldSet {
	set := newFieldSet()
	var merged []*yaml.Node
	for i := 0; i+1 < len(parsed.Content); i += 2 {
		key, content := parsed.Content[i], parsed.Content[i+1]
		switch {
		case key.Kind != yaml.ScalarNode:
			y.note(ComplexKey, key)
		case key.Tag == "!!merge" && resolved(content).Kind == yaml.SequenceNode:
			merged = append(merged, resolved(content).Content...)
		case key.Tag == "!!merge":
			merged = append(merged, content)
		default:
			if set.has(key.Value) {
				y.flaws = append(y.flaws, Flaw{Kind: RepeatedKey, At: YAMLPosition(key), Key: key.Value})
			}
			field := y.child(content)
			field.KeyLine, field.KeyColumn = key.Line, key.Column
			set.put(key.Value, field)
		}
	}
	for _, source := range merged {
		if resolved(source).Kind != yaml.MappingNode {
			y.note(BadMerge, resolved(source))
			continue
		}
		for key, field := range y.child(source).Fields() {
			if !set.has(key) {
				set.put(key, field)
			}
		}
	}
	return set
}
