package audit

import (
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// SecretField returns the first field of frontmatter that holds a literal secret, or "".
// Only lists and maps count, since that is where an agent or a skill has its own servers and hooks.
func SecretField(fields value.Map) string {
	for _, field := range fields {
		switch field.Value.(type) {
		case value.Map, value.List:
			found := secretFields{resource: &schema.Resource{}}
			if found.below(value.Path{field.Key}, field.Value); len(found.problems) > 0 {
				return field.Key
			}
		}
	}
	return ""
}
