package workspace

import "github.com/dotpack/dotpack/internal/source/overlay"

// origin is an overlay, a base or a spec that a resolution read.
type origin struct {
	what     string
	given    string // as declared, with links unresolved; it may be empty
	location string
	personal bool
	overlay  overlay.Overlay // zero for a file
}

func (r *resolver) noteOverlays(l *Layer) {
	given := map[string]string{}
	for _, declared := range l.Config.Overlays {
		given[declared.Name] = r.w.Expand(declared.Source)
	}
	for _, o := range l.Overlays {
		if o.IsBroken() || o.Dir != "" && !o.Remote {
			r.origins = append(r.origins, origin{what: "overlay " + o.Name, given: given[o.Name], location: o.Dir, personal: l.Personal, overlay: o})
		}
	}
}
