package schema

import "github.com/dotpack/dotpack/internal/base/cueval"

func (c *checker) readSettings(n *cueval.Node) []Resource {
	var resources []Resource
	for _, host := range n.SortedFields() {
		resources = append(resources, Resource{
			Name:     declaredName + "/" + host.Key,
			Hosts:    []string{host.Key},
			Source:   c.Position(host.At),
			Settings: host.Map(),
		})
	}
	return resources
}
