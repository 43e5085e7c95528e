package overlay

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// strongestFirst orders overlays by falling priority, and keeps the rank order within one.
// There one in place comes last: what it has in common with another may be that one's copy, with the ledger lost.
func strongestFirst(placers []*placer) []*placer {
	var usual, inPlace []*placer
	for _, p := range placers {
		if p.InPlace == nil {
			usual = append(usual, p)
		} else {
			inPlace = append(inPlace, p)
		}
	}
	byPriority := func(a, b *placer) int { return cmp.Compare(b.Rank.Priority, a.Rank.Priority) }
	return slices.SortedStableFunc(slices.Values(slices.Concat(usual, inPlace)), byPriority)
}

// addResources keeps, for each id and host, the declaration's resource or else the strongest overlay's.
func (s *Set) addResources(declared []*schema.Resource, placers []*placer) error {
	kept := map[schema.ID][]*schema.Resource{}
	for _, r := range declared {
		kept[r.ID()] = append(kept[r.ID()], r)
	}
	s.Resources = slices.Clone(declared)
	var errs []error
	for _, p := range strongestFirst(placers) {
		for _, r := range p.resources {
			id := r.ID()
			isForOtherHosts := func(other *schema.Resource) bool { return len(sets.Among(other.Hosts, r.Hosts)) == 0 }
			earlier := slices.DeleteFunc(slices.Clone(kept[id]), isForOtherHosts)
			if len(earlier) == 0 {
				kept[id], s.Resources = append(kept[id], r), append(s.Resources, r)
			} else if err := s.resolveClash(p, r, earlier); err != nil {
				errs = append(errs, err)
			}
		}
	}
	slices.SortStableFunc(s.Resources, compareIDs)
	return errors.Join(errs...)
}

func compareIDs(a, b *schema.Resource) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), strings.Compare(a.Name, b.Name))
}

// resolveClash decides between r and the earlier resources of its id that some of its hosts get, the strongest first.
func (s *Set) resolveClash(p *placer, r *schema.Resource, earlier []*schema.Resource) error {
	if winner := earlier[0]; winner.Overlay == "" || winner.Rank.Priority > r.Rank.Priority || p.InPlace != nil {
		if !identical(winner, r) || len(earlier) > 1 || len(sets.Union(winner.Hosts, r.Hosts)) > len(winner.Hosts) {
			s.Shadows = append(s.Shadows, Shadow{Resource: r.ID(), Winner: winner.Overlay, Loser: r.Overlay})
		}
		return nil
	}
	remaining := r.Hosts
	for _, other := range earlier {
		if !identical(other, r) {
			return p.clash(r.ID(), other.Overlay)
		}
		remaining = sets.Without(remaining, other.Hosts)
	}
	earlier[0].Hosts = sets.Union(earlier[0].Hosts, remaining)
	return nil
}

func (p *placer) clash(id schema.ID, other string) error {
	found := problem(p.at(), fmt.Sprintf("give one a higher priority, or add %q to the exclude of one", id),
		"the overlays %q and %q each have a different %s, and the same priority, %d", other, p.Name, id, p.Rank.Priority)
	found.Resource = string(id)
	return found
}

// identical reports whether two resources would install the same.
func identical(a, b *schema.Resource) bool {
	return reflect.DeepEqual(installedPart(a), installedPart(b))
}

// installedPart returns r without what only says where it came from.
func installedPart(r *schema.Resource) schema.Resource {
	e := *r
	e.Overlay, e.Rank, e.Hosts, e.Source, e.Files = "", schema.Rank{}, nil, diag.Position{}, nil
	if !mentions(strings.Join(commandStrings(r), "\n"), allVariables) {
		e.Installed, e.PluginRoot = "", ""
	}
	for _, file := range r.Files {
		e.Files = append(e.Files, schema.File{Path: file.Path, Executable: file.Executable, Hash: disk.ContentHash(&file)})
	}
	return e
}

// addFiles keeps the strongest overlay's file for each path.
func (s *Set) addFiles(placers []*placer) error {
	type owned struct {
		by   *placer
		file *schema.File
	}
	kept := map[string]owned{}
	var errs []error
	for _, p := range strongestFirst(placers) {
		for i := range p.plain {
			want := &p.plain[i]
			switch other, taken := kept[want.Path]; {
			case !taken:
				kept[want.Path], s.Files = owned{p, &want.File}, append(s.Files, *want)
			case sameFile(other.file, &want.File):
			case other.by.Rank.Priority > p.Rank.Priority:
				s.Shadows = append(s.Shadows, Shadow{Resource: want.Resource, Winner: other.by.Name, Loser: p.Name})
			default:
				errs = append(errs, p.clash(want.Resource, other.by.Name))
			}
		}
	}
	slices.SortFunc(s.Files, func(a, b state.Want) int { return strings.Compare(a.Path, b.Path) })
	slices.SortStableFunc(s.Shadows, func(a, b Shadow) int { return cmp.Compare(a.Resource, b.Resource) })
	return errors.Join(errs...)
}

func sameFile(a, b *schema.File) bool {
	return disk.ContentHash(a) == disk.ContentHash(b) && a.Executable == b.Executable
}

// ChangedSince reports whether the resource that a shadow hides would install otherwise than it did in earlier
// content, which may have lacked it. Neither may have been placed.
func (c *Content) ChangedSince(earlier *Content, shadow Shadow) bool {
	return !slices.EqualFunc(earlier.hiddenBy(shadow), c.hiddenBy(shadow), identical)
}

func (c *Content) hiddenBy(shadow Shadow) []*schema.Resource {
	return slices.DeleteFunc(c.Resources(), func(r *schema.Resource) bool {
		return r.Overlay != shadow.Loser || r.ID() != shadow.Resource
	})
}
