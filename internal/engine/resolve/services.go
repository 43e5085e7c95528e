package resolve

import (
	"context"
	"slices"
	"sync"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// layerServices is the [overlay.Services] of one layer.
type layerServices struct {
	r *resolver
	// findDependencies does its work once, though the overlays are read several times.
	findDependencies func(overlay.Input) error
}

func (r *resolver) newServices(ctx context.Context, l *Layer) *layerServices {
	var once sync.Once
	var err error
	return &layerServices{r: r, findDependencies: func(in overlay.Input) error {
		once.Do(func() { err = r.findDependencies(ctx, l, in) })
		return err
	}}
}

// FindDependencies fetches and pins them.
func (s *layerServices) FindDependencies(in overlay.Input) error { return s.findDependencies(in) }

// Grants asks each host what the field would do in a server's entry.
func (s *layerServices) Grants(key value.Path, v value.Value) bool {
	for _, host := range s.r.w.Registry.Hosts() {
		entry := slices.Concat(host.Locations[schema.KindServer].Key, value.Path{"*"})
		effect := host.Settings.Effect(slices.Concat(entry, key), v)
		if len(effect.Key) > len(entry) && effect.Change != adapters.Narrows {
			return true
		}
	}
	return false
}

// markComputed marks the claims of the overlays that an overlay.cue has a say in.
func markComputed(wants []state.Want, set *overlay.Set) {
	isComputed := map[string]bool{}
	for _, o := range set.Overlays {
		if o.CUE != nil {
			isComputed[o.Name] = true
		}
	}
	for i := 0; i < len(wants) && len(isComputed) > 0; i++ {
		wants[i].Computed = isComputed[wants[i].Overlay]
	}
}
