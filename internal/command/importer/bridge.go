package importer

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/dotpack/dotpack/schema"
)

// isCanonical reports whether sources are in a host's own form, so that it needs no bridge.
func (j *job) isCanonical(name string) bool {
	host, _ := j.w.Registry.Host(name)
	return host.Canonical
}

// startsBridge reports whether the import gives an overlay the mode "auto": no mode holds for it, and it gains its
// first hooks, so that none which is installed changes.
func (d *draft) startsBridge(overlay string) bool {
	o := d.declared(overlay)
	if overlay == "" || !d.w.Declared || d.before.config.Bridge != "" || o != nil && o.Bridge != "" {
		return false
	}
	hasHook := func(isNew bool) bool {
		return slices.ContainsFunc(d.versions, func(v *version) bool {
			return v.overlay == overlay && len(v.Hooks) > 0 && (v.first != nil) == isNew
		})
	}
	return hasHook(true) && !hasHook(false)
}

// modeIn returns the bridge mode that an overlay has after the import.
func (d *draft) modeIn(overlay string) schema.Bridge {
	if o := d.declared(overlay); o != nil && o.Bridge != "" {
		return o.Bridge
	}
	if !d.w.Declared || d.startsBridge(overlay) {
		return schema.BridgeAuto
	}
	return d.before.config.Bridge
}

// settleModes gives each new hook the mode under which its copies stay as they are, unless its overlay's does that.
func (d *draft) settleModes() {
	modes := map[string]schema.Bridge{}
	for _, v := range d.versions {
		if v.first == nil || len(v.Hooks) == 0 {
			continue
		}
		if _, known := modes[v.overlay]; !known {
			modes[v.overlay] = d.modeIn(v.overlay)
		}
		settled := *v.Resource
		settled.Hooks = slices.Clone(v.Hooks)
		for i := range settled.Hooks {
			hook, inherited := &settled.Hooks[i], modes[v.overlay]
			if hook.Condition() != "" {
				inherited = cmp.Or(inherited, schema.BridgeAuto)
			}
			if hook.Bridge == "" && hook.Command != "" && inherited != "" && d.reachesOtherHosts(v) {
				hook.Bridge = schema.BridgeOff
			}
			if hook.Bridge == inherited {
				hook.Bridge = ""
			}
		}
		v.Resource = &settled
	}
}

// reachesOtherHosts reports whether a host that is not the canonical one reads a copy of a hook. With the bridge,
// that copy would become a call of it, or would tell the host to pass over it.
func (d *draft) reachesOtherHosts(v *version) bool {
	hasCondition := slices.ContainsFunc(v.Hooks, func(hook schema.Hook) bool { return hook.Condition() != "" })
	return slices.ContainsFunc(d.hosts, func(host string) bool {
		_, gains := v.copies[host]
		_, reads := v.first.area.places[host]
		return !d.isCanonical(host) && (gains || reads && hasCondition)
	})
}

// inModeOf returns a version as it must be to render a copy, and false if its mode rules that out.
func (d *draft) inModeOf(v *version, f *found) (*schema.Resource, bool) {
	if len(v.Hooks) == 0 || d.isCanonical(f.owners[0]) {
		return v.Resource, true
	}
	has, wants := cmp.Or(v.Hooks[0].Bridge, v.Bridge), f.Resource.Hooks[0].Bridge
	isOpen := v.first != nil && has == "" && !d.reachesOtherHosts(v)
	if !isOpen || wants == "" {
		return v.Resource, cmp.Or(has, schema.BridgeOff) == cmp.Or(wants, schema.BridgeOff)
	}
	bridged := *v.Resource
	bridged.Hooks = slices.Clone(v.Hooks)
	for i := range bridged.Hooks {
		bridged.Hooks[i].Bridge = wants
	}
	return &bridged, true
}

// callsBridgeFor reports whether a copy calls the bridge for just the hooks of r. A call holds them as a source does.
func callsBridgeFor(f *found, r *schema.Resource) bool {
	isSame := func(called, hook schema.Hook) bool {
		hook.Bridge = called.Bridge
		return called.Bridge != "" && reflect.DeepEqual(called, hook)
	}
	return len(r.Hooks) > 0 && f.Resource.HostFields == nil && slices.EqualFunc(f.Resource.Hooks, r.Hooks, isSame)
}

// isUnbridged reports whether a source says that one of its hooks is not bridged.
func isUnbridged(r *schema.Resource) bool {
	return slices.ContainsFunc(r.Hooks, func(hook schema.Hook) bool { return hook.Bridge == schema.BridgeOff })
}
