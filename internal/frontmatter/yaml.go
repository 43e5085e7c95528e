package frontmatter

import (
	"encoding/json"
	"errors"
	"io"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/expansion"
	"github.com/dotpack/dotpack/value"
)

var errNotFields = errors.New("not a map of fields")

// tooLarge is the one error after which a looser reading is not tried. Its line counts from what was parsed.
type tooLarge struct{ diag.Problem }

func isTooLarge(err error) bool {
	_, ok := errors.AsType[tooLarge](err)
	return ok
}

// parseMapping returns the one YAML map that source holds. An empty source is an empty map.
func (c *converter) parseMapping(source string) (*yaml.Node, error) {
	if problem, ok := expansion.Directives(source); !ok {
		return nil, tooLarge{problem}
	}
	var document yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(source))
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return &yaml.Node{Kind: yaml.MappingNode}, nil
	} else if err != nil {
		return nil, err
	}
	if len(document.Content) != 1 || document.Content[0].Kind != yaml.MappingNode || !errors.Is(decoder.Decode(new(yaml.Node)), io.EOF) {
		return nil, errNotFields
	}
	if found, ok := c.expansion.Add(document.Content[0]); !ok {
		return nil, tooLarge{found}
	}
	return document.Content[0], nil
}

// converter turns YAML nodes into values, within the limits on size and depth.
type converter struct {
	expansion *expansion.YAML
	depth     int  // of the loose lists and maps being read
	repeated  bool // a key appeared twice, which YAML forbids; the last one counts
}

func (c *converter) convert(node *yaml.Node) (value.Value, error) {
	if node.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(node.Tag, "!!") { // a negated glob, such as !*.md
		return nil, errNotFields
	}
	switch node.Kind {
	case yaml.AliasNode:
		return c.convert(node.Alias)
	case yaml.MappingNode:
		return c.mapping(node)
	case yaml.SequenceNode:
		list := make(value.List, len(node.Content))
		for i, item := range node.Content {
			var err error
			if list[i], err = c.convert(item); err != nil {
				return nil, err
			}
		}
		return list, nil
	}
	return scalar(node), nil
}

func (c *converter) mapping(node *yaml.Node) (value.Map, error) {
	var fields fieldSet
	var merged value.List
	for i := 0; i+1 < len(node.Content); i += 2 {
		key := node.Content[i]
		if key.Kind != yaml.ScalarNode {
			return nil, errNotFields
		}
		v, err := c.convert(node.Content[i+1])
		if err != nil {
			return nil, err
		}
		if list, several := v.(value.List); key.Tag == "!!merge" && several {
			merged = append(merged, list...)
		} else if key.Tag == "!!merge" {
			merged = append(merged, v)
		} else if fields.put(key.Value, v) {
			c.repeated = true
		}
	}
	for _, source := range merged {
		inherited, ok := source.(value.Map)
		if !ok {
			return nil, errNotFields
		}
		for _, field := range inherited {
			if _, own := fields.index[field.Key]; !own {
				fields.put(field.Key, field.Value)
			}
		}
	}
	return fields.all(), nil
}

func scalar(node *yaml.Node) value.Value {
	switch node.Tag {
	case "!!null":
		return value.Null{}
	case "!!bool":
		return value.Bool(strings.EqualFold(node.Value, "true"))
	case "!!int", "!!float":
		if text := node.Value; text != "" && (text[0] == '-' || text[0] >= '0' && text[0] <= '9') && json.Valid([]byte(text)) {
			return value.Number(text)
		}
	}
	return value.String(node.Value)
}

// fieldSet builds a map in linear time.
type fieldSet struct {
	fields value.Map
	index  map[string]int
}

// put sets a key, and reports whether it was set before.
func (s *fieldSet) put(key string, v value.Value) bool {
	if at, ok := s.index[key]; ok {
		s.fields[at].Value = v
		return true
	}
	if s.index == nil {
		s.index = map[string]int{}
	}
	s.index[key] = len(s.fields)
	s.fields = append(s.fields, value.Field{Key: key, Value: v})
	return false
}

func (s *fieldSet) all() value.Map {
	if s.fields == nil {
		return value.Map{}
	}
	return s.fields
}
