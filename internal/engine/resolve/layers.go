package resolve

import (
	"maps"
	"slices"

	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// baseLayer returns the layer that goes to the hosts' usual places. In a project that is the shared one.
// A home has no private places, so there the personal layer is laid over it.
func (r *resolver) baseLayer() (*Layer, error) {
	shared := r.Layers[0]
	if !r.w.Root.User || len(r.Layers) == 1 {
		return shared, nil
	}
	personal, set := r.Layers[1], &shared.Set
	_, err := r.disabled(shared, personal.Config)
	if extra := extraHosts(shared, personal); err == nil && len(extra) > 0 {
		set, err = r.resolveFor(shared, personal.Hosts)
	}
	if err != nil {
		return nil, err
	}
	joined, config := *shared, *shared.Config
	config.Lossy = personal.Config.Lossy
	joined.Config, joined.Hosts, joined.Set = &config, personal.Hosts, layOver(set, personal)
	if set != &shared.Set {
		r.OnExtraHosts = remaining(set.Resources, personal)
	}
	r.joinOwnership()
	return &joined, nil
}

// layOver returns a shared set with a personal layer's resources and files, which replace those of the same id or path.
func layOver(shared *overlay.Set, personal *Layer) overlay.Set {
	taken := map[string]bool{}
	for _, file := range personal.Files {
		taken[file.Path] = true
	}
	files := slices.DeleteFunc(slices.Clone(shared.Files), func(file state.Want) bool { return taken[file.Path] })
	return overlay.Set{
		Overlays:  slices.Concat(shared.Overlays, personal.Overlays),
		Resources: append(remaining(shared.Resources, personal), personal.Resources...),
		Guidance:  append(remaining(shared.Guidance, personal), personal.Guidance...),
		Files:     append(files, personal.Files...),
	}
}

// remaining returns the shared resources that a personal layer neither disables nor replaces.
func remaining(shared []*schema.Resource, personal *Layer) []*schema.Resource {
	enabled := slices.DeleteFunc(slices.Clone(shared), func(resource *schema.Resource) bool {
		return slices.Contains(personal.Config.Disable, string(resource.ID()))
	})
	return withoutOverridden(enabled, personal, personal.Hosts)
}

// joinOwnership makes what is known of the personal layer count for any claim, since no record of a home tells
// the two layers apart.
func (r *resolver) joinOwnership() {
	for key := range maps.Clone(r.unavailableOverlays) {
		r.unavailableOverlays[layered{key.name, false}] = true
	}
	for key := range maps.Clone(r.keptSources) {
		r.keptSources[layered{key.name, false}] = true
	}
	for key, dir := range maps.Clone(r.vendored) {
		r.vendored[layered{key.name, false}] = dir
	}
	maps.Copy(r.unmanaged.exact, r.personalUnmanaged.exact)
	r.unmanaged.globs = slices.Concat(r.unmanaged.globs, r.personalUnmanaged.globs)
	r.noteUnavailable()
}

// markPersonal marks the wants and the recorded claims that come from the user's personal layer.
func (r *resolver) markPersonal(personal *Layer) {
	overlays, entries := map[string]bool{}, map[schema.ID]bool{}
	for _, o := range personal.Overlays {
		overlays[o.Name] = true
	}
	for _, entry := range personal.entries {
		entries[entry.ID()] = true
	}
	mark := func(claim *state.Claim) {
		claim.Personal = overlays[claim.Overlay] || overlays[claim.Via] || claim.Overlay == "" && entries[claim.Resource]
	}
	for i := range r.Wants {
		mark(&r.Wants[i].Claim)
	}
	for _, claim := range r.Ledger.Claims() {
		mark(claim)
	}
}

// renderPrivate adds what belongs to one person or one machine, once the base layer is rendered.
func (r *resolver) renderPrivate() error {
	for _, personal := range r.Layers[1:] {
		r.warnOfSharedFields(personal)
		if r.w.Root.User {
			r.markPersonal(personal)
		} else if err := r.renderPersonal(r.Layers[0], personal); err != nil {
			return err
		}
	}
	r.hidePrivate()
	for _, l := range r.Layers {
		r.Warnings = append(r.Warnings, l.Config.Warnings...)
		r.warnOfUnusedAccept(l.Config)
	}
	return r.ignores.Err()
}
