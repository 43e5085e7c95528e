package resolve

import (
	"fmt"
	"maps"
	"slices"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// extraHosts returns the hosts that only this person uses.
func extraHosts(shared, personal *Layer) []string {
	return sets.Without(personal.Hosts, shared.Hosts)
}

// renderForExtraHosts renders the project's resources for the hosts that only this person uses. It renders them
// beside the project's hosts, so that one which reads another's files gets no second copy.
func (r *resolver) renderForExtraHosts(shared, personal *Layer) ([]state.Want, error) {
	extra := extraHosts(shared, personal)
	if len(extra) == 0 {
		return nil, nil
	}
	set, err := r.resolveFor(shared, personal.Hosts)
	if err != nil {
		return nil, err
	}
	in := r.renderInput(shared, set, personal.Hosts)
	in.Imported, in.Lossy, in.Accepts = r.importedPlaces(), personal.Config.Lossy, r.accepts(personal)
	in.Resources = slices.DeleteFunc(in.Resources, func(resource *schema.Resource) bool {
		return slices.Contains(personal.Config.Disable, string(resource.ID()))
	})
	in.Resources = withoutOverridden(in.Resources, personal, extra)
	r.OnExtraHosts = slices.Clone(in.Resources)
	losses, steps := len(r.Losses), len(r.Steps)
	wants, err := r.renderSet(in, set)
	if err != nil {
		return nil, err
	}
	isOther := func(host string) bool { return !slices.Contains(extra, host) }
	ownLosses := slices.DeleteFunc(r.Losses[losses:], func(l adapters.Loss) bool { return isOther(l.Host) })
	ownSteps := slices.DeleteFunc(r.Steps[steps:], func(s adapters.Step) bool { return isOther(s.Host) })
	r.Losses, r.Steps = append(r.Losses[:losses], ownLosses...), append(r.Steps[:steps], ownSteps...)

	r.warnOfUnskippedHooks(wants, personal, extra)
	twice := map[string][]string{}
	for i := range wants {
		want := &wants[i]
		others := slices.DeleteFunc(slices.Clone(want.Hosts), func(host string) bool { return !isOther(host) })
		want.Hosts = slices.DeleteFunc(slices.Clone(want.Hosts), isOther)
		for _, name := range others {
			host, _ := r.w.Registry.Host(name)
			if len(want.Hosts) > 0 && !host.Locations[want.Resource.Kind()].ByName && !r.View.Shared(want.Path) {
				twice[name] = append(twice[name], string(want.Resource))
			}
		}
	}
	for _, host := range slices.Sorted(maps.Keys(twice)) {
		r.Warnings = append(r.Warnings, diag.Problem{
			Position: personal.Config.Locate("hosts"),
			Message: fmt.Sprintf("%s also reads the files of your own hosts, so it sees %s twice",
				host, text.Some(slices.Compact(twice[host]), 3)),
			Mend: "declare those hosts in " + workspace.DeclarationName + ", where they share one copy",
		})
	}
	return slices.DeleteFunc(wants, func(want state.Want) bool { return len(want.Hosts) == 0 }), nil
}

// withoutOverridden keeps each of the project's resources from the extra hosts that get a personal one with its id.
func withoutOverridden(resources []*schema.Resource, personal *Layer, extra []string) []*schema.Resource {
	overridden := map[schema.ID][]string{}
	for _, own := range slices.Concat(personal.Resources, personal.Guidance) {
		overridden[own.ID()] = append(overridden[own.ID()], sets.Among(own.Hosts, extra)...)
	}
	for i, resource := range resources {
		if hosts := overridden[resource.ID()]; len(hosts) > 0 && !addsUp(resource) {
			narrowed := *resource
			narrowed.Hosts, resources[i] = sets.Without(resource.Hosts, hosts), &narrowed
		}
	}
	return slices.DeleteFunc(resources, func(resource *schema.Resource) bool { return len(resource.Hosts) == 0 })
}

// withExtraHosts returns a resource of the project, with the extra hosts added that read the project's copy of it.
func (r *resolver) withExtraHosts(resource *schema.Resource, extra []string) *schema.Resource {
	widened := *resource
	widened.Hosts = slices.Clone(resource.Hosts)
	for _, name := range extra {
		host, _ := r.w.Registry.Host(name)
		places := slices.Concat(
			host.Reads(resource.Kind, schema.ScopeProject, r.w.Root),
			host.Reads(schema.KindMemory, schema.ScopeProject, r.w.Root),
		)
		if slices.ContainsFunc(r.Wants, func(want state.Want) bool {
			isAround := func(p adapters.Place) bool { return disk.PathWithin(p.Path, want.Path) }
			return want.Resource == resource.ID() && slices.ContainsFunc(places, isAround)
		}) {
			widened.Hosts = append(widened.Hosts, name)
		}
	}
	slices.Sort(widened.Hosts)
	return &widened
}
