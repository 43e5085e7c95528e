package resolve

import (
	"cmp"
	"slices"

	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/schema"
)

// chooseBridgeModes gives each resource of a set the bridge mode that holds for it.
func chooseBridgeModes(config *schema.Config, set *overlay.Set) {
	guards := lockedGuards(set)
	inheritBridge(config, set)
	keepBridged(config, set, guards)
}

// inheritBridge gives each resource without a bridge mode that of its overlay, or else the declaration's.
// An overlay that is only pulled in has the strictest mode of those that require it.
func inheritBridge(config *schema.Config, set *overlay.Set) {
	strictness := []schema.Bridge{schema.BridgeOff, "", schema.BridgeAuto, schema.BridgeRequired}
	modes, byName := map[string]schema.Bridge{}, map[string]overlay.Overlay{}
	for _, o := range set.Overlays {
		byName[o.Name] = o
	}
	var give func(name string, mode schema.Bridge)
	give = func(name string, mode schema.Bridge) {
		if has, isSet := modes[name]; isSet && slices.Index(strictness, has) >= slices.Index(strictness, mode) {
			return
		}
		modes[name] = mode
		for _, required := range byName[name].Requires {
			if byName[required].Via != "" {
				give(required, mode)
			}
		}
	}
	for _, o := range config.Overlays {
		give(o.Name, cmp.Or(o.Bridge, config.Bridge))
	}
	for _, resource := range set.Resources {
		resource.Bridge = cmp.Or(resource.Bridge, modes[resource.Overlay], config.Bridge)
	}
}

// lockedGuards returns the locked resources that rely on the bridge, and whose author chose no mode.
func lockedGuards(set *overlay.Set) (guards []*schema.Resource) {
	for _, resource := range set.Resources {
		if set.Locks[resource.ID()] != nil && resource.Overlay != "" && resource.Bridge == "" && usesBridge(resource) {
			guards = append(guards, resource)
		}
	}
	return guards
}

// keepBridged gives those the bridge if they have not inherited it, since without it a hook may fail to block.
func keepBridged(config *schema.Config, set *overlay.Set, guards []*schema.Resource) {
	for _, guard := range guards {
		if guard.Bridge == schema.BridgeOff {
			k := set.Locks[guard.ID()]
			// A dependency has the mode of the overlay that locks it, unless it is declared itself.
			at := slices.IndexFunc(config.Overlays, func(o schema.Overlay) bool { return o.Name == guard.Overlay })
			if at < 0 {
				at = slices.IndexFunc(config.Overlays, func(o schema.Overlay) bool { return o.Name == k.Overlay })
			}
			declared, field := config.Overlays[at], []string{"bridge"}
			if declared.Bridge != "" {
				field = []string{"overlays", declared.Name, "bridge"}
			}
			set.Breaches = append(set.Breaches, k.Breach(guard.ID(), config.Locate(field...),
				k.Undo("give the overlay "+declared.Name+` bridge: "auto"`), `bridge: "off" takes the bridge from it`))
		}
		if guard.Bridge != schema.BridgeRequired {
			guard.Bridge = schema.BridgeAuto
		}
	}
}

func usesBridge(r *schema.Resource) bool {
	return r.Permissions != nil && len(r.Permissions.Deny) > 0 || r.Tools != nil || r.DisallowedTools != nil ||
		slices.ContainsFunc(r.Hooks, func(hook schema.Hook) bool { return hook.Bridge == "" })
}
