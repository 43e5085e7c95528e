package edit

import (
	"context"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/git/fetch"
	"github.com/dotpack/dotpack/internal/host/cost"
	"github.com/dotpack/dotpack/internal/source/overlay"
)

// Listing is what one source holds.
type Listing struct {
	Overlay          string // the name that it has, or would get
	Source, Ref, Dir string
	Commit           string
	Hosts            []string // those whose cost is given
	Resources        []Listed
	Plugins          []ListedPlugin
	Warnings         []diag.Problem
	overlay.Terms

	isChosen func(overlay.Offer) bool // by name; nil without --only
}

// Listed is one resource of a listing.
type Listed struct {
	overlay.Offer
	Reserve    Reserve
	IsDeclared bool
	Tokens     Tokens
}

// Reserve is why add takes a resource only if it is named. It is empty for any other.
type Reserve string

// The reasons.
const (
	Internal     Reserve = "internal"
	Optional     Reserve = "optional"
	OffByDefault Reserve = "off by default"
)

// Tokens is a standing cost, by host. It is empty where that cannot be known, as for a server.
type Tokens map[string]int

// ListedPlugin is a plugin of a marketplace, or a submodule.
type ListedPlugin struct {
	Name, Description string
	Source, Ref       string // empty if its resources are in the listing
	Dir               string
	Obstacle          string // why it cannot be added
	IsOffByDefault    bool
}

// Has reports whether a resource of the listing belongs to the plugin.
func (p ListedPlugin) Has(r Listed) bool { return r.Plugin == p.Name }

// List returns what the address holds, or else each plugin that is asked for, narrowed by Only. It writes nothing.
func List(ctx context.Context, w *workspace.Workspace, request AddRequest) ([]*Listing, error) {
	a, err := newAdder(w, request)
	if err != nil {
		return nil, err
	}
	s, err := a.openAddress(ctx)
	if err == nil {
		err = s.unreadable
	}
	if err != nil {
		return nil, err
	}
	if len(a.Only)+len(a.Plugins) == 0 {
		return []*Listing{a.withGuidance(a.listing(s), s)}, a.checkListed([]*source{s})
	}
	selections, err := a.selections(ctx, s)
	if err == nil {
		err = a.checkListed(sourcesOf(selections))
	}
	if err != nil {
		return nil, err
	}
	var all []*Listing
	for _, chosen := range selections {
		listing := a.listing(chosen.source)
		include := chosen.include()
		if !chosen.isWhole {
			listing.Plugins, listing.Warnings, listing.isChosen = nil, nil, chosen.isNamed
			listing.Resources = slices.DeleteFunc(listing.Resources, func(r Listed) bool {
				return !chosen.includes(include, r.Offer)
			})
		}
		all = append(all, a.withGuidance(listing, chosen.source))
	}
	return all, nil
}

// checkListed lets a declared overlay be listed even if its with is wrong, since the list shows what belongs there.
func (a *adder) checkListed(sources []*source) error {
	if len(a.With) == 0 {
		return nil
	}
	return a.checkAssignments(sources)
}

func (a *adder) listing(s *source) *Listing {
	listing := &Listing{
		Overlay: s.Name, Source: s.Source, Ref: s.Ref, Dir: s.Dir, Commit: s.opened.Commit,
		Hosts: a.w.Registry.Expand(a.config.Hosts), Warnings: s.Unread, Terms: s.Terms,
	}
	if len(a.Hosts) > 0 {
		listing.Hosts = a.w.Registry.Expand(a.Hosts)
	}
	for _, offer := range s.Offers {
		listing.Resources = append(listing.Resources, Listed{
			Offer: offer, Reserve: s.mustBeNamed(offer), IsDeclared: s.installs(offer), Tokens: a.tokens(listing, offer),
		})
	}
	for _, entry := range s.Plugins {
		listing.Plugins = append(listing.Plugins, ListedPlugin{
			Name: entry.Name, Description: entry.Description, Source: fetch.Redact(entry.Source), Ref: entry.Ref,
			Dir: entry.Dir, Obstacle: s.obstacle(entry), IsOffByDefault: entry.IsOffByDefault,
		})
	}
	return listing
}

// withGuidance adds what a manifest puts into memory. It cannot be chosen, but it has a cost.
func (a *adder) withGuidance(listing *Listing, s *source) *Listing {
	if g := s.Guidance; g != nil {
		listed := Listed{Offer: *g, IsDeclared: s.isDeclared, Tokens: a.tokens(listing, *g)}
		listing.Resources = append(listing.Resources, listed)
	}
	return listing
}

func (a *adder) tokens(listing *Listing, offer overlay.Offer) Tokens {
	tokens := Tokens{}
	for _, name := range listing.Hosts {
		if host, ok := a.w.Registry.Host(name); ok && cost.IsKnown(offer.Kind) {
			tokens[name] = cost.Of(host, a.w.Scope, offer.Resource)
		}
	}
	return tokens
}

// Total returns the cost of what add would take of the listing.
func (l *Listing) Total() Tokens {
	return l.Sum(func(r Listed) bool { return r.Reserve == "" || l.isChosen != nil && l.isChosen(r.Offer) })
}

// Sum returns the cost of some of the resources.
func (l *Listing) Sum(counts func(Listed) bool) Tokens {
	sum := Tokens{}
	for _, host := range l.Hosts {
		sum[host] = 0
		for _, r := range l.Resources {
			if counts(r) {
				sum[host] += r.Tokens[host]
			}
		}
	}
	return sum
}
