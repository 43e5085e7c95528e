package overlay

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// strongestFirst orders overlays by falling priority, and keeps the rank order within one.
func strongestFirst(layers []*layer) []*layer {
	return slices.SortedStableFunc(slices.Values(layers), func(a, b *layer) int { return cmp.Compare(b.Rank.Priority, a.Rank.Priority) })
}

// settleResources keeps, for each id and host, the declaration's resource or else the strongest overlay's.
func (s *Set) settleResources(declared []*schema.Resource, layers []*layer) error {
	kept := map[schema.ID][]*schema.Resource{}
	for _, r := range declared {
		kept[r.ID()] = append(kept[r.ID()], r)
	}
	s.Resources = slices.Clone(declared)
	var errs []error
	for _, l := range strongestFirst(layers) {
		for _, r := range l.resources {
			id := r.ID()
			rivals := slices.DeleteFunc(slices.Clone(kept[id]), func(other *schema.Resource) bool { return !overlap(other.Hosts, r.Hosts) })
			if len(rivals) == 0 {
				kept[id], s.Resources = append(kept[id], r), append(s.Resources, r)
			} else if err := s.yield(l, r, rivals); err != nil {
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

// yield settles r against the resources that already serve some of its hosts, the strongest first.
func (s *Set) yield(l *layer, r *schema.Resource, rivals []*schema.Resource) error {
	if winner := rivals[0]; winner.Overlay == "" || winner.Rank.Priority > r.Rank.Priority {
		if !identical(winner, r) || len(rivals) > 1 || len(union(winner.Hosts, r.Hosts)) > len(winner.Hosts) {
			s.Shadows = append(s.Shadows, Shadow{Resource: r.ID(), Winner: winner.Overlay, Loser: r.Overlay})
		}
		return nil
	}
	unserved := slices.Clone(r.Hosts)
	for _, rival := range rivals {
		if !identical(rival, r) {
			return l.clash(r.ID(), rival.Overlay)
		}
		unserved = slices.DeleteFunc(unserved, func(host string) bool { return slices.Contains(rival.Hosts, host) })
	}
	rivals[0].Hosts = union(rivals[0].Hosts, unserved)
	return nil
}

func (l *layer) clash(id schema.ID, other string) error {
	found := problem(l.at(), fmt.Sprintf("give one a higher priority, or add %q to the exclude of one", id),
		"the overlays %q and %q each have a different %s, and the same priority, %d", other, l.Name, id, l.Rank.Priority)
	found.Resource = string(id)
	return found
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(host string) bool { return slices.Contains(b, host) })
}

// identical reports whether two resources would install the same.
func identical(a, b *schema.Resource) bool { return reflect.DeepEqual(essence(a), essence(b)) }

func essence(r *schema.Resource) schema.Resource {
	e := *r
	e.Overlay, e.Rank, e.Hosts, e.Source, e.Files = "", schema.Rank{}, nil, diag.Position{}, nil
	if !isJSON(r.Kind) || !mentions(fmt.Sprint(r.Hooks, r.Server, r.HostFields), allVariables) {
		e.Installed, e.PluginRoot = "", ""
	}
	for _, file := range r.Files {
		e.Files = append(e.Files, schema.File{Path: file.Path, Executable: file.Executable, Hash: file.Hash})
	}
	return e
}

// settleFiles keeps the strongest overlay's file for each path.
func (s *Set) settleFiles(layers []*layer) error {
	type owned struct {
		by   *layer
		file *schema.File
	}
	kept := map[string]owned{}
	var errs []error
	for _, l := range strongestFirst(layers) {
		for i := range l.plain {
			want := &l.plain[i]
			switch rival, taken := kept[want.Path]; {
			case !taken:
				kept[want.Path], s.Files = owned{l, &want.File}, append(s.Files, *want)
			case rival.file.Hash == want.File.Hash && rival.file.Executable == want.File.Executable:
			case rival.by.Rank.Priority > l.Rank.Priority:
				s.Shadows = append(s.Shadows, Shadow{Resource: want.Resource, Winner: rival.by.Name, Loser: l.Name})
			default:
				errs = append(errs, l.clash(want.Resource, rival.by.Name))
			}
		}
	}
	slices.SortFunc(s.Files, func(a, b state.Want) int { return strings.Compare(a.Path, b.Path) })
	slices.SortStableFunc(s.Shadows, func(a, b Shadow) int { return cmp.Compare(a.Resource, b.Resource) })
	return errors.Join(errs...)
}
