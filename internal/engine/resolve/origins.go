package resolve

import "github.com/dotpack/dotpack/internal/source/overlay"

// Origin is an overlay, a base or a spec that a resolution read.
type Origin struct {
	What     string // such as "overlay kit" or "the base"
	Given    string // its location as declared, with links unresolved; it may be empty
	Location string
	Personal bool
	Overlay  overlay.Overlay // zero for a file
}

func (r *resolver) noteOverlays(l *Layer) {
	r.keepUnseenDependencies(l)
	given := map[string]string{}
	for _, declared := range l.Config.Overlays {
		given[declared.Name] = r.w.Expand(declared.Source)
	}
	for _, o := range l.Overlays {
		if o.IsBroken() || o.Dir != "" && !o.Remote {
			r.Origins = append(r.Origins, Origin{
				What: "overlay " + o.Name, Given: given[o.Name], Location: o.Dir, Personal: l.Personal, Overlay: o,
			})
		}
	}
}
