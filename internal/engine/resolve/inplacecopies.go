package resolve

import (
	"maps"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// After a destroy, or with the ledger lost, the hosts' folders hold copies of sources in place that no claim names.

// importNamesakes makes an imported copy of each file that has the id of a source, and means the same.
func (r *resolver) importNamesakes(l *Layer, in adapters.Input) {
	sources := sourcesInPlace(&l.Set, in.Resources)
	if sources == nil {
		return
	}
	imported, copies := r.importedPlaces(), NewImportedCopies(r.w, r.Resolved)
	for _, source := range sources {
		hosts := sets.Without(source.Hosts, slices.Collect(maps.Keys(imported[source.ID()])))
		for _, claim := range r.namesakes(l, source, hosts) {
			isIn := func(folder string) bool { return disk.Within(folder, r.w.Root.Abs(claim.Path)) }
			if r.isEqualCopy(copies, in, source, claim) {
				r.request.Importing = append(slices.Clip(r.request.Importing), claim)
			} else if slices.ContainsFunc(l.overlay(source.Overlay).InPlace.Paths[source.Kind], isIn) {
				r.warnOnce(diag.Problem{
					Position: diag.Position{File: claim.Path}, Resource: string(source.ID()),
					Message: "differs from " + r.w.Display(source.Source.File) + ", the source of " + string(source.ID()),
					Mend: "make them equal, or delete one; to keep both, put " + strings.Join(claim.Hosts, ", ") +
						" under except",
				})
			}
		}
	}
}

// namesakes returns the unclaimed files with a source's name in the hosts' own places, the first for each host.
func (r *resolver) namesakes(l *Layer, source *schema.Resource, hosts []string) []state.Claim {
	var found []state.Claim
	for _, host := range hosts {
		all := r.itemsOf(host, source.Kind).byName[source.Name]
		at := slices.IndexFunc(all, func(s hostItem) bool {
			return !s.Place.Foreign && s.Location != source.Source.File && !l.input.Places.IsOwned(s.Location) &&
				(r.w.Root.User || l.input.Ignores == nil || l.input.Ignores.Rule(s.Location, false) == nil)
		})
		if at < 0 {
			continue
		}
		name := r.View.Real(all[at].Path)
		if known := slices.IndexFunc(found, func(claim state.Claim) bool { return claim.Path == name }); known >= 0 {
			found[known].Hosts = append(found[known].Hosts, host)
		} else {
			found = append(found, state.Claim{Resource: source.ID(), Form: state.FormFile, Path: name, Hosts: []string{host}})
		}
	}
	return found
}

// isEqualCopy reports whether what lies at a claim means what the source would be rendered as there.
func (r *resolver) isEqualCopy(
	copies *ImportedCopies, in adapters.Input, source *schema.Resource, claim state.Claim,
) bool {
	places := map[string]adapters.Place{}
	for _, host := range claim.Hosts {
		places[host] = adapters.Place{Path: claim.Path}
	}
	in.Imported = map[schema.ID]map[string]adapters.Place{claim.Resource: places}
	wants := r.renderAlone(in, source, claim.Hosts)
	return wants != nil && !slices.ContainsFunc(wants, func(want state.Want) bool {
		return !r.isOnDisk(&want) && !copies.Matches(want, r.View.Bytes(want.Path), nil)
	})
}

// renderAlone returns the files of one resource for some hosts. The rendering of all reports a failure.
func (r *resolver) renderAlone(in adapters.Input, resource *schema.Resource, hosts []string) []state.Want {
	alone := *resource
	alone.Hosts = hosts
	in.Resources, in.Disable, in.Lossy = []*schema.Resource{&alone}, nil, schema.LossyAllow
	out, _ := r.w.Registry.Render(in)
	return slices.DeleteFunc(out.Wants, func(want state.Want) bool {
		return want.Resource != alone.ID() || want.Form != state.FormFile
	})
}

func (r *resolver) isOnDisk(want *state.Want) bool {
	location, _ := r.View.Find(want.Path)
	found, err := disk.ReadContent(r.w.FS, location)
	return err == nil && disk.ContentHash(&found) == disk.ContentHash(&want.File)
}

// dropCommandCopies takes out of a layer each skill in place that is only what a command becomes on some host.
func (r *resolver) dropCommandCopies(l *Layer) {
	skills := map[string]*schema.Resource{}
	for _, source := range sourcesInPlace(&l.Set, l.Resources) {
		if source.Files != nil {
			skills[source.Name] = source
		}
	}
	if len(skills) == 0 {
		return
	}
	isCopy, in := map[*schema.Resource]bool{}, r.renderInput(l, &l.Set, l.Hosts)
	for _, other := range l.Resources {
		skill := skills[strings.ReplaceAll(other.Name, "/", "-")]
		if skill == nil || other.Kind == skill.Kind || !kind.Of(other.Kind).IsWholeFiles() {
			continue
		}
		for _, want := range r.renderAlone(in, other, other.Hosts) {
			location, _ := r.View.Find(want.Path)
			isCopy[skill] = isCopy[skill] || location == skill.Source.File && r.isOnDisk(&want)
		}
	}
	l.Resources = slices.DeleteFunc(l.Resources, func(resource *schema.Resource) bool { return isCopy[resource] })
}
