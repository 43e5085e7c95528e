package resolve

import (
	"cmp"

	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/schema"
)

// pathsInPlace returns the file of each resource that comes from an overlay in place. One that a link in the home puts
// outside has only its location.
func (r *resolver) pathsInPlace(set *overlay.Set) map[schema.ID]string {
	paths := map[schema.ID]string{}
	for _, o := range set.Overlays {
		for i := 0; o.InPlace != nil && i < len(set.Resources); i++ {
			if source := set.Resources[i]; source.Overlay == o.Name {
				name, _ := r.w.Root.Rel(source.Source.File)
				paths[source.ID()] = cmp.Or(name, source.Source.File)
			}
		}
	}
	return paths
}
