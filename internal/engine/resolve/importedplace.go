package resolve

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// hostPlaces tells which hosts load an imported copy. The ledger says where such a copy lives,
// but that counts only for a host that loads it from there.
type hostPlaces struct {
	*resolver
	places map[hostKind][]hostPlace
	linked map[string][]string // by a folder of skills, where the links in it lead
}

type hostKind struct {
	host string
	kind schema.Kind
}

// hostPlace is a folder or shared file from which a host loads one kind.
type hostPlace struct {
	scan.Place
	host     *adapters.Host
	location string
	relative string // of a claim in that folder; empty in a shared file
}

func (r *resolver) hostPlaces() hostPlaces {
	return hostPlaces{r, map[hostKind][]hostPlace{}, map[string][]string{}}
}

func (h hostPlaces) placesOf(name string, k schema.Kind) []hostPlace {
	places, known := h.places[hostKind{name, k}]
	host, exists := h.w.Registry.Host(name)
	if known || !exists {
		return places
	}
	for _, place := range scan.Places(h.w.Registry, host, k, h.w.Root) {
		location, _ := h.View.Find(place.Path)
		places = append(places, hostPlace{Place: place, host: host, location: location})
	}
	h.places[hostKind{name, k}] = places
	return places
}

// readersOf returns a claim's place for each of its hosts that looks there. The one whose form it has is first.
func (h hostPlaces) readersOf(claim *state.Claim) []hostPlace {
	location, _ := h.View.Find(claim.Path)
	var readers []hostPlace
	for _, host := range claim.Hosts {
		for _, place := range h.placesOf(host, claim.Resource.Kind()) {
			if relative, isWithin := h.within(place, claim, location); isWithin {
				place.relative = strings.Trim(relative, "/")
				readers = append(readers, place)
				break
			}
		}
	}
	slices.SortStableFunc(readers, func(a, b hostPlace) int { return b.rank() - a.rank() })
	return readers
}

// rank is highest for the host whose own the place is, and among equals for the one whose form it has.
func (p hostPlace) rank() int {
	rank := 0
	if p.Written {
		rank += 2
	}
	if p.Reused {
		rank -= 2
	}
	if p.host.Canonical || p.host.Locations[p.Kind].Primary {
		rank++
	}
	return rank
}

// within returns the path of a claim, which really is at location, from a place that leads to it.
func (h hostPlaces) within(place hostPlace, claim *state.Claim, location string) (string, bool) {
	if relative, found := strings.CutPrefix(claim.Path+"/", place.Path+"/"); found {
		return relative, true
	}
	if place.location != "" && disk.Within(place.location, location) {
		return filepath.ToSlash(location[len(place.location):]), true
	}
	leadsThere := func(target string) bool { return disk.Within(target, location) }
	if kind.Of(place.Kind).Shape == kind.Tree && slices.ContainsFunc(h.linkTargets(place), leadsThere) {
		return path.Base(path.Dir(claim.Path)) + "/" + path.Base(claim.Path), true
	}
	return "", false
}

// linkTargets returns the folders that the links among a place's skills lead to.
func (h hostPlaces) linkTargets(place hostPlace) []string {
	targets, known := h.linked[place.location]
	if known {
		return targets
	}
	for _, link := range scan.SkillLinks(h.w.FS, place.Place) {
		if target, info, _ := disk.Resolve(h.w.FS, h.w.Root.Abs(link)); info != nil && info.IsDir() {
			targets = append(targets, target)
		}
	}
	h.linked[place.location] = targets
	return targets
}

// renderPlace returns where a resource is rendered for an imported claim,
// and whether the host would load it from there as that resource.
func (p hostPlace) renderPlace(claim *state.Claim, source *schema.Resource) (adapters.Place, bool) {
	place, shape := adapters.Place{Path: claim.Path, Key: claim.Key}, kind.Of(source.Kind).Shape
	if p.relative != "" {
		return place, len(claim.Key) == 0 && p.loadsFile(source)
	}
	if slices.Equal(claim.Key, p.Key) { // one list holds all servers, or the hooks of all events
		return place, shape == kind.Entries && p.host.Servers.NameKey != "" ||
			shape == kind.Elements && p.host.Hooks.EventKey != ""
	}
	if len(claim.Key) != len(p.Key)+1 || !slices.Equal(claim.Key[:len(p.Key)], p.Key) {
		return place, false
	}
	last := claim.Key[len(p.Key)]
	if shape != kind.Elements {
		return place, shape == kind.Entries && last == source.Name
	}
	// A hook keeps the spelling of its list, but goes where its source's event is.
	event, _ := p.host.Hooks.Events.Canonical(last)
	isOnEvent := func(hook schema.Hook) bool { return hook.Event == event }
	if p.host.Hooks.Named || slices.ContainsFunc(source.Hooks, isOnEvent) {
		return place, true
	}
	for _, hook := range source.Hooks {
		if native, ok := p.host.Hooks.Events.Native(hook.Event); ok {
			place.Key = append(slices.Clip(p.Key), native)
			return place, true
		}
	}
	return place, false
}

func (p hostPlace) loadsFile(source *schema.Resource) bool {
	name, isOpened := p.NameOf(p.host, p.relative)
	switch shape := kind.Of(source.Kind).Shape; {
	case strings.Contains("/"+p.relative, "/.") || scan.IsReadme(p.relative):
		return false
	case shape == kind.Tree:
		called := strings.ToLower(resource.SafeName(pick.Text(source.Fields.Get("name"))))
		folder := path.Base(path.Dir(p.relative))
		return path.Base(p.relative) == resource.SkillFile && (folder == source.Name || folder == called)
	case shape == kind.Elements: // a plugin is code, and no copy of a hook
		return isOpened && p.host.Hooks.Plugin == "" && !strings.Contains(p.relative, "/")
	case source.Kind == schema.KindCommand: // it is called by its file's name
		return isOpened && name == source.Name
	}
	return isOpened
}
