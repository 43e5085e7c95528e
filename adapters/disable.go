package adapters

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// switchOff adds the private settings that turn off some of the project's resources.
func (r *renderer) switchOff(out *Output) {
	for _, resource := range slices.SortedFunc(slices.Values(r.Disable), compareResources) {
		for _, t := range r.targets {
			_, hasKind := t.Locations[resource.Kind]
			if !slices.Contains(resource.Hosts, t.Name) || !hasKind && resource.Kind != schema.KindRule {
				continue
			}
			if want, ok := r.switchFor(t, resource); ok {
				out.Wants = append(out.Wants, want)
			} else {
				out.Losses = append(out.Losses, Loss{Resource: resource.ID(), Host: t.Name, What: "no private way to disable kind " + string(resource.Kind), Code: LossPlace})
			}
		}
	}
}

func (r *renderer) switchFor(t *target, resource *schema.Resource) (state.Want, bool) {
	off := t.Locations[resource.Kind].Off
	if off == nil {
		return state.Want{}, false
	}
	files := slices.DeleteFunc(slices.Clone(off.Files), r.View.Shared)
	if len(files) == 0 {
		return state.Want{}, false
	}
	name := flatten(resource)
	switch resource.Kind {
	case schema.KindServer:
		name = t.serverName(resource.Name)
	case schema.KindAgent:
		name = t.agentName(resource, name)
	}
	want := state.Want{Value: off.Value, Claim: state.Claim{
		Resource: resource.ID(), Overlay: resource.Overlay, Hosts: []string{t.Name},
		Path: files[max(slices.IndexFunc(files, r.View.Exists), 0)], Form: state.FormEntry,
	}}
	for _, key := range off.Key {
		want.Key = append(want.Key, strings.ReplaceAll(key, "{name}", name))
	}
	if off.Element != "" {
		want.Form, want.Value = state.FormElement, value.String(strings.ReplaceAll(off.Element, "{name}", name))
	}
	return want, true
}
