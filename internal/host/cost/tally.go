package cost

import (
	"slices"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// Tally has, by resource and host, the standing tokens of what is installed in files of its own.
// What goes into a memory file is left to the count of that file.
type Tally map[schema.ID]map[string]int

// Add counts the resources of a rendering, for the hosts that got them. It replaces what was counted before.
func (t Tally) Add(registry *adapters.Registry, in adapters.Input, wants []state.Want) {
	type placement struct{ inFile, inMemory, inSetting []string } // the hosts
	placed := make(map[schema.ID]*placement, len(in.Resources))
	for i := range wants {
		want := &wants[i]
		if !IsKnown(want.Resource.Kind()) {
			continue
		}
		if placed[want.Resource] == nil {
			placed[want.Resource] = &placement{}
		}
		p := placed[want.Resource]
		switch want.Form {
		case state.FormFile:
			p.inFile = withHosts(p.inFile, want.Hosts)
		case state.FormSection:
			p.inMemory = withHosts(p.inMemory, want.Hosts)
		case state.FormEntry, state.FormElement:
			p.inSetting = withHosts(p.inSetting, want.Hosts)
		}
	}
	for _, r := range in.Disable {
		if p := placed[r.ID()]; p != nil {
			for _, host := range p.inSetting {
				delete(t[r.ID()], host)
			}
		}
	}
	for _, r := range in.Resources {
		id := r.ID()
		p := placed[id]
		if p == nil || p.inFile == nil {
			continue
		}
		if t[id] == nil {
			t[id] = make(map[string]int, len(p.inFile))
		}
		e, standing := newEntry(r), kinds[r.Kind].standing
		for _, name := range p.inFile {
			host, known := registry.Host(name)
			if known && slices.Contains(r.Hosts, name) && !slices.Contains(p.inMemory, name) {
				t[id][name] = standing(host, e)
			}
		}
	}
}

func withHosts(set, hosts []string) []string {
	for _, host := range hosts {
		if !slices.Contains(set, host) {
			set = append(set, host)
		}
	}
	return set
}

// ByHost returns each host's sum.
func (t Tally) ByHost() map[string]int {
	sums := map[string]int{}
	for _, byHost := range t {
		for host, tokens := range byHost {
			sums[host] += tokens
		}
	}
	return sums
}
