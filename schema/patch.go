package schema

import (
	"slices"

	"github.com/dotpack/dotpack/internal/base/cueval"
	"github.com/dotpack/dotpack/value"
)

func (c *checker) patches(n *cueval.Node) []Patch {
	var patches []Patch
	for _, entry := range n.SortedFields() {
		if entry.Is(cueval.Struct) {
			fields := slices.DeleteFunc(entry.Map(), func(field value.Field) bool { return field.Key == "append" })
			patches = append(patches, Patch{ID: ID(entry.Key), Fields: fields, Append: entry.Get("append").Text()})
		}
	}
	return patches
}
