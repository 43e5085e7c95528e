package resolve

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/host/readback"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// The ledger says where an imported resource lives. That counts only for a host that loads it from there.

// hostPlaces tells where hosts load from.
type hostPlaces struct {
	*resolver
	areas  map[hostKind][]hostArea
	linked map[string][]string // by a folder of skills, where the links in it lead
}

type hostKind struct {
	host string
	kind schema.Kind
}

// hostArea is a folder or shared file from which a host loads one kind.
type hostArea struct {
	adapters.Place
	host     *adapters.Host
	location string
	rank     int // the content has the form of the host with the highest
}

// hostSpot is a claim's place in an area.
type hostSpot struct {
	hostArea
	relative string // empty in a shared file
}

func (r *resolver) hostPlaces() hostPlaces {
	return hostPlaces{r, map[hostKind][]hostArea{}, map[string][]string{}}
}

func (h hostPlaces) areasOf(name string, kind schema.Kind) []hostArea {
	areas, known := h.areas[hostKind{name, kind}]
	host, exists := h.w.Registry.Host(name)
	if known || !exists {
		return areas
	}
	scope := h.scopeOf(h.Layers[0])
	for _, place := range host.Reads(kind, scope, h.w.Root) {
		a := hostArea{Place: place, host: host}
		a.location, _ = h.View.Find(place.Path)
		if slices.ContainsFunc(host.Writes(kind, scope, h.w.Root), func(own adapters.Place) bool { return own.Path == place.Path }) {
			a.rank += 2
		}
		if slices.ContainsFunc(host.Locations[kind].Borrows, func(other string) bool { return host.Path(other, h.w.Root) == place.Path }) {
			a.rank -= 2
		}
		if host.Canonical {
			a.rank++
		}
		areas = append(areas, a)
	}
	h.areas[hostKind{name, kind}] = areas
	return areas
}

// spots returns a claim's place for each of its hosts that looks there. The one whose form it has is first.
func (h hostPlaces) spots(claim *state.Claim) []hostSpot {
	location, _ := h.View.Find(claim.Path)
	var spots []hostSpot
	for _, host := range claim.Hosts {
		for _, a := range h.areasOf(host, claim.Resource.Kind()) {
			relative, isWithin := strings.CutPrefix(claim.Path+"/", a.Path+"/")
			if !isWithin && a.location != "" && disk.Within(a.location, location) {
				relative, isWithin = filepath.ToSlash(location[len(a.location):]), true
			} else if !isWithin && claim.Resource.Kind() == schema.KindSkill && h.linksTo(a.location, location) {
				relative, isWithin = path.Base(path.Dir(claim.Path))+"/"+path.Base(claim.Path), true
			}
			if isWithin {
				spots = append(spots, hostSpot{a, strings.Trim(relative, "/")})
				break
			}
		}
	}
	slices.SortStableFunc(spots, func(a, b hostSpot) int { return b.rank - a.rank })
	return spots
}

// linksTo reports whether a link in a folder of skills leads to a folder around location.
func (h hostPlaces) linksTo(folder, location string) bool {
	if _, known := h.linked[folder]; !known {
		h.linked[folder] = h.linkTargets(folder, 0)
	}
	return slices.ContainsFunc(h.linked[folder], func(target string) bool { return disk.Within(target, location) })
}

func (h hostPlaces) linkTargets(folder string, depth int) []string {
	entries, _ := h.w.FS.ReadDir(folder) // what cannot be read leads nowhere
	if depth > limit.Depth || depth > 0 && slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return isSkillFile(entry.Name()) }) {
		return nil
	}
	var targets []string
	for _, entry := range entries {
		if entry.IsDir() {
			targets = append(targets, h.linkTargets(filepath.Join(folder, entry.Name()), depth+1)...)
		} else if target, info, _ := disk.ResolveFrom(h.w.FS, folder, entry.Name()); info != nil && info.IsDir() {
			targets = append(targets, target)
		}
	}
	return targets
}

// place returns where a resource is rendered for an imported claim, unless the host would not load it from there as that resource.
func (s hostSpot) place(claim *state.Claim, source *schema.Resource) (adapters.Place, bool) {
	place, kind := adapters.Place{Path: claim.Path, Key: claim.Key}, source.Kind
	if s.relative != "" {
		return place, len(claim.Key) == 0 && s.loadsFile(source)
	}
	if len(claim.Key) != len(s.Key)+1 || !slices.Equal(claim.Key[:len(s.Key)], s.Key) {
		return place, false
	}
	last := claim.Key[len(s.Key)]
	if kind != schema.KindHook || s.host.Hooks.Named {
		return place, kind == schema.KindHook || kind == schema.KindServer && last == source.Name
	}
	// A hook keeps the spelling of its list, but goes where its source's event is.
	event, _ := s.host.Hooks.Events.Canonical(last)
	if slices.ContainsFunc(source.Hooks, func(hook schema.Hook) bool { return hook.Event == event }) {
		return place, true
	}
	for _, hook := range source.Hooks {
		if native, ok := s.host.Hooks.Events.Native(hook.Event); ok {
			place.Key = append(slices.Clip(s.Key), native)
			return place, true
		}
	}
	return place, false
}

func (s hostSpot) loadsFile(source *schema.Resource) bool {
	name, isLoaded := readback.NameOf(s.host, source.Kind, s.relative)
	switch {
	case strings.Contains("/"+s.relative, "/."):
		return false
	case source.Kind == schema.KindSkill:
		return strings.HasSuffix("/"+s.relative, "/"+source.Name+"/"+resource.SkillFile)
	case source.Kind == schema.KindHook:
		return isLoaded && !strings.Contains(s.relative, "/")
	case source.Kind == schema.KindCommand:
		return isLoaded && name == source.Name
	}
	return isLoaded
}
