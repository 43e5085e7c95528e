package schema

import (
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/cueval"
)

func (c *checker) readSettings(n *cueval.Node) []Resource {
	var resources []Resource
	for _, host := range n.SortedFields() {
		if len(host.Children) == 0 {
			continue
		}
		resources = append(resources, Resource{
			Name:     declaredName + "/" + host.Key,
			Hosts:    []string{host.Key},
			Source:   c.Position(host.At),
			Settings: host.Map(),
			Locate:   func(key ...string) diag.Position { return c.Position(host.Nearest(key...).At) },
		})
	}
	return resources
}
