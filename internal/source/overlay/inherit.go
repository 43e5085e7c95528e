package overlay

import (
	"cmp"

	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/schema"
)

// inherit gives the overlays that l pulls in its hosts and settings. Each gets the hosts of all that pull it in and
// their strictest bridge mode, and its setup script runs only if none of them has setup off.
func (g *gatherer) inherit(l *loader, seen map[*loader]bool) {
	for _, name := range l.Requires {
		required := g.pulled[name]
		if required == nil {
			continue
		}
		entry, hosts := schema.Overlay{Setup: true}, l.Hosts
		if demand, ok := g.demandBy(l, name); ok {
			entry = demand.Entry
		}
		if entry.Hosts != nil {
			hosts = sets.Among(hosts, g.in.expand(entry.Hosts))
		}
		before := required.inherited()
		required.Hosts = sets.Union(required.Hosts, hosts)
		required.declared.Setup = required.declared.Setup && l.declared.Setup && entry.Setup
		required.bridge = strictest(required.bridge, l.bridge, cmp.Or(entry.Bridge, l.bridge))
		required.askedBridge = strictest(required.askedBridge, l.askedBridge, entry.Bridge)
		if !required.isOfDependency() || l.isOfDependency() && required.Dependency == nil {
			required.Files = cmp.Or(required.Files, l.Files)
		}
		if !seen[required] || required.inherited() != before {
			seen[required] = true
			g.inherit(required, seen)
		}
	}
}

// inheritance sums up what an overlay has inherited so far. Each part only ever moves one way.
type inheritance struct {
	hosts               int
	setup               bool
	files               schema.Files
	bridge, askedBridge schema.Bridge
}

func (l *loader) inherited() inheritance {
	return inheritance{len(l.Hosts), l.declared.Setup, l.Files, l.bridge, l.askedBridge}
}

func strictness(mode schema.Bridge) int {
	return map[schema.Bridge]int{schema.BridgeOff: -1, schema.BridgeAuto: 1, schema.BridgeRequired: 2}[mode]
}

func strictest(mode schema.Bridge, others ...schema.Bridge) schema.Bridge {
	for _, other := range others {
		if strictness(other) > strictness(mode) {
			mode = other
		}
	}
	return mode
}

// warnOfLooserBridges names the entries whose bridge mode has lost to a stricter one.
func (g *gatherer) warnOfLooserBridges(l *loader) {
	for _, d := range g.demands[l.Name] {
		if mode := d.Entry.Bridge; mode != "" && strictness(mode) < strictness(l.bridge) {
			d.by.warnOnChange(d.Locate("bridge"), "remove it; whoever wants that can declare the overlay "+l.Name+" with it",
				"bridge: %q has no effect on the dependency %q, which inherits a stricter mode", mode, l.Name)
		}
	}
}

// useAskedBridge gives the resources the mode that an entry in overlay.cue asks for, if no stricter one is inherited.
func (l *loader) useAskedBridge() {
	for i := 0; i < len(l.items) && l.askedBridge != "" && l.askedBridge == l.bridge; i++ {
		l.items[i].Bridge = cmp.Or(l.items[i].Bridge, l.bridge)
	}
}
