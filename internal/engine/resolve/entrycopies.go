package resolve

import (
	"slices"
	"sync"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/claims/hookgroup"
	"github.com/dotpack/dotpack/internal/host/readback"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/internal/run/history"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// A destroy leaves the servers and hooks that an import in place made entries of, and no claim on them.

// entryCopy is a server or one handler of a hook that a host has, and that no claim names.
type entryCopy struct {
	readback.Copy
	claim state.Claim
}

// pastImports returns what the imports in this checkout took over, as far as the history goes back.
func (r *resolver) pastImports() map[history.ClaimKey]bool {
	taken := map[history.ClaimKey]bool{}
	for record := range r.w.OwnRuns() {
		for _, change := range record.Changes {
			if record.Command == "import" && change.Action == plan.Adopt {
				taken[change.ClaimKey()] = true
			}
		}
	}
	return taken
}

// importEntryCopies takes over again each server or hook that an import took, if it still means what its entry does.
// Any other stays its author's, since undeclaring an imported copy deletes it.
func (r *resolver) importEntryCopies(l *Layer, in adapters.Input) {
	if !slices.ContainsFunc(l.Config.Overlays, func(o schema.Overlay) bool { return o.InPlace }) {
		return
	}
	known := r.Ledger.Claims()
	for i := range r.request.Importing {
		known = append(known, &r.request.Importing[i])
	}
	claimedFor, owners := map[schema.ID][]string{}, claims.IndexOwners(known, nil)
	for _, claim := range known {
		claimedFor[claim.Resource] = append(claimedFor[claim.Resource], claim.Hosts...)
	}
	tester, unclaimed := NewImportedCopies(r.w, r.Resolved), map[hostKind]map[string][]entryCopy{}
	pastImports := sync.OnceValue(r.pastImports)
	for _, entry := range in.Resources {
		if entry.Overlay != "" || entry.Server == nil && len(entry.Hooks) != 1 {
			continue
		}
		for _, host := range sets.Without(entry.Hosts, claimedFor[entry.ID()]) {
			at := hostKind{host, entry.Kind}
			if unclaimed[at] == nil {
				unclaimed[at] = r.entryCopies(l, at)
			}
			for _, c := range unclaimed[at][entryKey(entry)] {
				c.claim.Resource = entry.ID()
				address := claims.AddressOf(&c.claim)
				wasImported := pastImports()[history.ClaimKey{Resource: entry.ID(), Path: c.Path, Key: c.Key.String()}]
				if wasImported && owners[address] == nil && r.meansEntry(tester, in, entry, c) {
					owners[address] = &c.claim
					r.request.Importing = append(slices.Clip(r.request.Importing), c.claim)
					break
				}
			}
		}
	}
}

// entryKey is equal for an entry and for what may be a copy of it.
func entryKey(r *schema.Resource) string {
	if len(r.Hooks) > 0 {
		return readback.HookKey(r.Hooks[0])
	}
	return r.Name
}

// entryCopies returns what a host has in those of its own files that are for everyone, by [entryKey].
func (r *resolver) entryCopies(l *Layer, at hostKind) map[string][]entryCopy {
	host, _ := r.w.Registry.Host(at.host)
	translator, all := readback.For(r.w.Registry, host), map[string][]entryCopy{}
	for _, listing := range scan.Kind(scan.Open(r.confined(), r.w.Registry, r.w.Root), host, at.kind) {
		if place := listing.Place; place.Foreign || place.Reused || place.Personal {
			continue
		}
		for _, item := range listing.Items {
			if !r.w.Root.User && l.input.Ignores != nil && l.input.Ignores.Rule(item.Location, false) != nil {
				continue
			}
			parts := []value.Value{item.Value}
			if item.Form == state.FormElement && hookgroup.Handlers(item.Value) != nil {
				parts = hookgroup.Split(item.Value)
			}
			for _, part := range parts {
				c := entryCopy{
					readback.Copy{Kind: at.kind, Name: item.Name, Form: item.Form, Path: item.Path, Key: item.Key},
					state.Claim{Hosts: []string{at.host}, Form: item.Form, Path: item.Path, Key: item.Key},
				}
				switch item.Form {
				case state.FormFile:
					c.Data = r.View.Bytes(item.Path)
				case state.FormElement:
					c.Value, c.claim.Hash = part, digest.Value(part)
				default:
					c.Value = part
				}
				if reading, err := translator.Read(c.Copy); err == nil {
					all[entryKey(reading.Resource)] = append(all[entryKey(reading.Resource)], c)
				}
			}
		}
	}
	return all
}

// meansEntry reports whether a copy means what an entry would be rendered as in its place.
func (r *resolver) meansEntry(tester *ImportedCopies, in adapters.Input, entry *schema.Resource, c entryCopy) bool {
	alone := *entry
	alone.Hosts = c.claim.Hosts
	in.Resources, in.Disable = []*schema.Resource{&alone}, nil
	in.Imported = map[schema.ID]map[string]adapters.Place{entry.ID(): {alone.Hosts[0]: {Path: c.Path, Key: c.Key}}}
	out, _ := r.w.Registry.Render(in) // the rendering of all reports a failure
	return slices.ContainsFunc(out.Wants, func(want state.Want) bool {
		return want.Resource == entry.ID() && tester.Matches(want, c.Data, c.Value)
	})
}
