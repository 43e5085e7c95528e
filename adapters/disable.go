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
			_, hasKind := t.Locations[t.StoredAs(resource.Kind)]
			if !slices.Contains(resource.Hosts, t.Name) || !hasKind {
				continue
			}
			if want, ok := r.switchFor(t, resource); ok {
				out.Wants = append(out.Wants, want)
			} else {
				out.Losses = append(out.Losses, Loss{
					Resource: resource.ID(),
					Host:     t.Name,
					Code:     LossPlace,
					What:     "no private way to disable kind " + string(resource.Kind),
				})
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
	c := r.codecs[resource.Kind]
	name := c.flatten(resource)
	if c.nativeName != nil {
		name = c.nativeName(t.Host, resource, name)
	}
	want := state.Want{Value: off.Value, Claim: state.Claim{
		Resource: resource.ID(), Overlay: resource.Overlay, Hosts: []string{t.Name},
		Path: firstOrDefault(files, r.View.Exists), Key: filledKey(off.Key, "{name}", name), Form: state.FormEntry,
	}}
	if off.Element != "" {
		want.Form, want.Value = state.FormElement, value.String(strings.ReplaceAll(off.Element, "{name}", name))
	}
	return want, true
}
