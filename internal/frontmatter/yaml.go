package frontmatter

import (
	"errors"

	"gopkg.in/yaml.v3"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/decode"
	"github.com/dotpack/dotpack/value"
)

var errNotFields = errors.New("not a map of fields")

// tooLarge is the one error after which a looser reading is not tried. Its line counts from what was parsed.
type tooLarge struct{ diag.Problem }

func isTooLarge(err error) bool {
	_, ok := errors.AsType[tooLarge](err)
	return ok
}

// reader reads the fields of one frontmatter, within the limits on size and depth.
type reader struct {
	yaml  *decode.YAML
	depth int // of the loose lists and maps being read
}

// parseMapping returns the one YAML map that source holds. An empty source is an empty map.
// YAML forbids a repeated key; here the last one counts.
func (r *reader) parseMapping(source string) (fields value.Map, hasRepeats bool, err error) {
	var only *yaml.Node
	for document, err := range decode.YAMLDocuments(source) {
		if found, ok := errors.AsType[diag.Problem](err); ok {
			return nil, false, tooLarge{found}
		}
		if err != nil || only != nil || document.Content[0].Kind != yaml.MappingNode {
			return nil, false, errNotFields
		}
		only = document
	}
	if only == nil {
		return value.Map{}, false, nil
	}
	node, flaws, err := r.yaml.Read(only)
	if err != nil {
		return nil, false, tooLarge{diag.All(err)[0]}
	}
	for _, flaw := range flaws {
		if flaw.Kind != decode.RepeatedKey {
			return nil, false, errNotFields
		}
	}
	fields, _ = node.Value.(value.Map)
	return fields, len(flaws) > 0, nil
}
