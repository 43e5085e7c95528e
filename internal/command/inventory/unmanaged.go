package inventory

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/claims/hookgroup"
	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/internal/host/cost"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// Unmanaged is something that a declared host loads and dotpack does not own.
type Unmanaged struct {
	ID    schema.ID   `json:"id"`
	Kind  schema.Kind `json:"kind"`
	Path  string      `json:"path"`
	Key   value.Path  `json:"key"`
	Hosts []string    `json:"hosts"`
	Launch
}

// unclaimed collects the items without a claim, each once for all its hosts.
type unclaimed struct {
	*Index
	owners  claims.Owners
	sources map[string]bool // the locations of managed sources, which a host may read where they lie
	found   map[claims.Address]int
	all     []Unmanaged
	tokens  map[string]int // their standing cost, by host
}

func (s *Index) newUnclaimed() (*unclaimed, *scan.Files) {
	resolved := s.Outcome.Resolved
	u := &unclaimed{
		Index:   s,
		owners:  claims.IndexOwners(slices.DeleteFunc(resolved.Ledger.Claims(), resolved.IsUnmanaged), s.view.Real),
		sources: map[string]bool{},
		found:   map[claims.Address]int{},
		tokens:  map[string]int{},
	}
	for id, forms := range s.resources {
		for _, r := range forms {
			if !s.isForgotten(id) {
				u.sources[r.Source.File] = true
			}
		}
	}
	files := scan.Open(s.w.FS, s.w.Registry, s.w.Root)
	files.Wide = true
	return u, files
}

func (s *Index) findHostItems() hostItems {
	u, files := s.newUnclaimed()
	found := hostItems{settings: []Setting{}, permissions: map[string]Rules{}}
	for _, name := range s.hosts() {
		host, _ := s.w.Registry.Host(name)
		u.tokens[name] = 0
		found.permissions[name] = Rules{permission.Deny: {}, permission.Ask: {}, permission.Allow: {}}
		for _, item := range scan.Host(files, host) {
			switch {
			case !mayLoad(host, item.Kind, item.Refused):
			case item.Rule != nil:
				u.addRule(found.permissions[name], item)
			case item.Kind == schema.KindSetting:
				found.settings = u.appendSetting(found.settings, host, item)
			default:
				u.addItem(host, item)
			}
		}
	}
	found.unmanaged, found.tokens = u.sorted(), u.tokens
	return found
}

func (u *unclaimed) sorted() []Unmanaged {
	slices.SortStableFunc(u.all, func(a, b Unmanaged) int {
		return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Path, b.Path))
	})
	return orEmpty(u.all)
}

// mayLoad reports whether something with these faults counts as loaded. A policy is a guard, so a thing is left out
// only if its refusal is certain. For what runs commands, a host's documents alone do not make it so.
func mayLoad(host *adapters.Host, k schema.Kind, faults []scan.Fault) bool {
	return !slices.ContainsFunc(faults, func(f scan.Fault) bool {
		isUnproven := kind.Of(k).Runs && host.Proven == "" && f.Code != scan.OtherSuffix
		return !f.Doubtful && !isUnproven
	})
}

// addItem adds an item, or the groups of a hook in a shared file, unless dotpack owns that.
func (u *unclaimed) addItem(host *adapters.Host, item *scan.Item) {
	file, shape := u.view.Real(item.Path), kind.Of(item.Kind).Shape
	found := Unmanaged{ID: schema.NewID(item.Kind, item.Name), Kind: item.Kind, Path: file, Key: item.Key}
	switch claim := u.owners[claims.At(file, item.Key, "")]; {
	case claim != nil && claim.Form != state.FormSection:
	case (claim != nil || shape == kind.Text) && !u.view.Exists(file): // it has no text beside the managed block
	case item.Form == state.FormFile && !u.sources[item.Location]:
		u.add(host, found, "")
		u.tokens[host.Name] += u.tokensOf(host, item)
	case item.Kind == schema.KindServer && item.Fields() != nil:
		if hash := item.ElementHash(); u.owners[claims.At(file, item.Key, hash)] == nil {
			found.Launch = launchIn(host.In(u.w.Scope), item.Fields())
			u.add(host, found, hash)
		}
	case item.Form != state.FormFile && u.owners[claims.At(file, item.Place.Key, "")] == nil:
		for _, group := range item.Groups {
			if mayLoad(host, item.Kind, group.Refused) {
				u.addGroup(host, found, group)
			}
		}
	}
}

// tokensOf returns the standing cost of a file. A memory file has been counted with the managed text in it.
func (u *unclaimed) tokensOf(host *adapters.Host, item *scan.Item) int {
	shape := kind.Of(item.Kind).Shape
	if shape == kind.Text || !cost.IsKnown(item.Kind) || item.Off || !item.Loads() {
		return 0
	}
	page := cost.Page{Fields: item.Fields()}
	if item.Kind == schema.KindRule || page.Fields.Get("description") == nil { // only then does the body count
		page, _ = cost.ParsePage(item.Path, u.view.Bytes(item.Path))
	}
	return page.On(host, schema.NewID(item.Kind, item.Called))
}

// addGroup adds the handlers of a group that are not dotpack's.
func (u *unclaimed) addGroup(host *adapters.Host, found Unmanaged, group scan.Group) {
	isOurs := func(hash string) bool { return u.owners[claims.At(found.Path, group.Key, hash)] != nil }
	if isOurs(digest.Value(group.Value)) {
		return
	}
	group.Value = hookgroup.Foreign(group.Value, isOurs)
	if _, isHook := group.Value.(value.Map); !isHook {
		return
	}
	var commands []string
	for _, handler := range group.Handlers() {
		if command := group.Command(handler); command != "" {
			commands = append(commands, command)
		}
	}
	found.ID, found.Key = schema.NewID(found.Kind, fmt.Sprintf("%s-%d", group.Event(), group.Index+1)), group.Key
	found.Command = audit.MaskText(strings.Join(commands, "; "))
	u.add(host, found, digest.Value(group.Value))
}

func (u *unclaimed) add(host *adapters.Host, found Unmanaged, hash string) {
	address := claims.At(found.Path, found.Key, hash)
	at, known := u.found[address]
	if !known {
		at, found.Key, found.Args = len(u.all), orEmpty(found.Key), orEmpty(found.Args)
		u.found[address], u.all = at, append(u.all, found)
	}
	u.all[at].Hosts = sets.Union(u.all[at].Hosts, []string{host.Name})
}
