package resolve

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// A host that loads a source in place is rendered as if it had an imported copy there. So the adapters know what it
// sees, for sharing, overlaps and cost. Those wants are then taken out.

// Reading is a host that finds a source in place, and gets no copy of it.
type Reading struct {
	Resource       schema.ID
	Host, Location string
	Loads          bool
}

// hostItem is a file that a host finds in one of its places.
type hostItem struct {
	*scan.Item
	host *adapters.Host
}

// formOf returns the host whose form the files in a place have, which several hosts may write.
func (r *resolver) formOf(place scan.Place) *adapters.Host {
	writers := slices.DeleteFunc(slices.Clone(r.w.Registry.Hosts()), func(host *adapters.Host) bool {
		writes := host.Writes(place.Kind, r.w.Scope, r.w.Root)
		return !slices.ContainsFunc(writes, func(p adapters.Place) bool { return p.Path == place.Path })
	})
	return cmp.Or(scan.OwnerAmong(r.w.Registry, writers, place), place.Owner)
}

// hostItems is all that a host finds of a kind, that in its own place first.
type hostItems struct{ byLocation, byName map[string][]hostItem }

func (r *resolver) itemsOf(name string, k schema.Kind) hostItems {
	if r.hostFiles == nil {
		r.hostFiles, r.scanned = scan.Open(r.confined(), r.w.Registry, r.w.Root), map[hostKind]hostItems{}
	}
	all, isListed := r.scanned[hostKind{name, k}]
	if host, known := r.w.Registry.Host(name); known && !isListed {
		all = hostItems{map[string][]hostItem{}, map[string][]hostItem{}}
		for _, listing := range scan.Kind(r.hostFiles, host, k) {
			for i := 0; listing.Place.Kind == k && i < len(listing.Items); i++ {
				s := hostItem{listing.Items[i], host}
				all.byLocation[s.Location] = append(all.byLocation[s.Location], s)
				called := s.Called
				if kind.Of(k).Shape == kind.Tree {
					called = s.Name
				}
				all.byName[called] = append(all.byName[called], s)
			}
		}
		r.scanned[hostKind{name, k}] = all
	}
	return all
}

// sourcesInPlace returns the skills and pages that come from overlays in place.
func sourcesInPlace(set *overlay.Set, resources []*schema.Resource) []*schema.Resource {
	var sources []*schema.Resource
	for _, o := range set.Overlays {
		for i := 0; o.InPlace != nil && i < len(resources); i++ {
			if resources[i].Overlay == o.Name && kind.Of(resources[i].Kind).IsWholeFiles() {
				sources = append(sources, resources[i])
			}
		}
	}
	return sources
}

// readers has, by resource and host, where a source is found by a host that gets no copy of it.
type readers map[schema.ID]map[string]hostItem

// placeReaders gives each host that loads a source that place in the input, unless it has an imported copy.
func (r *resolver) placeReaders(in *adapters.Input, sources []*schema.Resource) readers {
	if sources == nil {
		return nil
	}
	all, imported := readers{}, map[schema.ID]map[string]adapters.Place{}
	maps.Copy(imported, in.Imported)
	for _, source := range sources {
		id := source.ID()
		places := map[string]adapters.Place{}
		all[id] = map[string]hostItem{}
		for _, host := range source.Hosts {
			found := r.itemsOf(host, source.Kind).byLocation[source.Source.File]
			at := slices.IndexFunc(found, func(s hostItem) bool { return s.serves(source) })
			if at < 0 {
				at = slices.IndexFunc(found, hostItem.blocksCopy)
			}
			own, hasCopy := imported[id][host]
			if at >= 0 && (!hasCopy || r.View.Real(own.Path) == r.View.Real(found[at].Path)) {
				all[id][host], places[host] = found[at], adapters.Place{Path: found[at].Path}
			} else if hasCopy {
				places[host] = own
			}
		}
		imported[id] = places
	}
	accepts := in.Accepts
	in.Imported, in.Accepts = imported, func(loss adapters.Loss) bool { return all.isFalse(loss) || accepts(loss) }
	return all
}

// serves reports whether the host needs no copy of a source that it finds.
func (s hostItem) serves(source *schema.Resource) bool {
	isAsMeant := len(s.Doubts) == 0 && source.HostFields[s.host.Name] == nil
	isSameSyntax := s.host.Format(s.Kind).BodyKey == s.Place.Owner.Format(s.Kind).BodyKey
	return s.Loads() && (!s.Place.Foreign || isAsMeant && isSameSyntax)
}

// blocksCopy reports whether a source lies where the host's copy would go. If it refuses that, it goes without.
func (s hostItem) blocksCopy() bool {
	return s.Place.Written && !s.Has(scan.OtherSuffix)
}

// isFalse reports whether a loss is only that of a copy which is not made. A lost guard is always named.
func (all readers) isFalse(loss adapters.Loss) bool {
	s, isReader := all[loss.Resource][loss.Host]
	return isReader && loss.Code != adapters.LossGuard &&
		(!s.Place.Foreign || loss.Omitted || kind.Of(s.Kind).Shape == kind.Tree)
}

// withoutOwnCopies takes out of a rendering what stands for the sources themselves.
func (r *resolver) withoutOwnCopies(out *adapters.Output, all readers, sources []*schema.Resource) {
	if all == nil {
		return
	}
	served := map[schema.ID][]string{}
	out.Wants = slices.DeleteFunc(out.Wants, func(want state.Want) bool {
		isReader := func(host string) bool { return all[want.Resource][host].Item != nil }
		if want.Form != state.FormFile || !slices.ContainsFunc(want.Hosts, isReader) {
			return false
		}
		served[want.Resource] = sets.Union(served[want.Resource], want.Hosts)
		return true
	})
	out.Losses = slices.DeleteFunc(out.Losses, all.isFalse)
	for _, source := range sources {
		r.noteReadings(source, served[source.ID()])
	}
}

// noteReadings records the hosts that get no copy of a source, and warns of those that refuse it.
func (r *resolver) noteReadings(source *schema.Resource, hosts []string) {
	refusers, fixes := map[string][]string{}, map[string]string{} // by cause
	for _, host := range hosts {
		found := r.itemsOf(host, source.Kind).byLocation[source.Source.File]
		loads := len(found) == 0 || slices.ContainsFunc(found, func(s hostItem) bool { return s.Loads() })
		r.Readings = append(r.Readings, Reading{source.ID(), host, source.Source.File, loads})
		if !loads {
			fault := found[0].Refused[0]
			refusers[fault.Cause], fixes[fault.Cause] = append(refusers[fault.Cause], host), fault.Fix
		}
	}
	for _, cause := range slices.Sorted(maps.Keys(refusers)) {
		r.warnOnce(diag.Problem{
			Position: diag.Position{File: source.Source.File}, Resource: string(source.ID()), Mend: fixes[cause],
			Message: cause + ", so it is not loaded by " + strings.Join(refusers[cause], ", "),
		})
	}
}

func (r *resolver) warnOnce(warning diag.Problem) {
	if !slices.Contains(r.Warnings, warning) {
		r.Warnings = append(r.Warnings, warning)
	}
}
