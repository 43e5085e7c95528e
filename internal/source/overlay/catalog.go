package overlay

import (
	"errors"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/plugin"
	"github.com/dotpack/dotpack/schema"
)

// Catalog is all that one source has to offer.
type Catalog struct {
	Offers  []Offer
	Plugins []plugin.Entry // of its marketplaces
	Unread  []diag.Problem // what looks like a resource, and was not read
	// Guidance is its manifest's rules and routing lines, which come with any choice. It may be nil.
	Guidance *Offer
	Terms
}

// Offer is a resource that an overlay can install.
type Offer struct {
	*schema.Resource        // under its final name
	Plugin           string // the plugin that it belongs to, if any
	Path             string // in the overlay
	Internal         bool   // its metadata says that it is for the source's own developers
	Optional         bool   // it is installed only if include names its id exactly
	IsLocked         bool
}

// Survey lists what the one overlay of in.Config holds, whatever its include and exclude say.
func Survey(in Input) (*Catalog, error) {
	declared := in.Config.Overlays[0]
	declared.Include, declared.Exclude, declared.Except = nil, nil, nil
	in = in.withOnly(declared)
	in.isSurvey = true
	loaders, err := gather(in)
	if err != nil {
		return nil, err
	}
	l := loaders[0]
	if l.Unavailable {
		return &Catalog{Unread: l.warnings, Terms: l.cueTerms()}, nil
	}
	l.read(loaders)
	if err := errors.Join(l.checkRepeats(), l.tree.failures(l.tree.root)); err != nil {
		return nil, err
	}
	catalog := &Catalog{Plugins: l.entries(), Unread: l.layout.unread, Terms: l.terms()}
	for _, it := range l.items {
		offer := Offer{
			Resource: it.Resource, Plugin: it.from.pluginName(), Path: it.from.path(), Optional: it.from.isOptional,
		}
		offer.IsLocked = catalog.Locks(it.ID()) || catalog.Locks(it.unprefixedID())
		offer.Internal, _ = kind.Flag(pick.Map(it.Fields.Get("metadata")).Get("internal"))
		catalog.Offers = append(catalog.Offers, offer)
	}
	if g := l.guidance; g.rules != nil || g.routing != nil {
		catalog.Guidance = &Offer{Path: manifestFile, Resource: &schema.Resource{
			Kind: schema.KindOverlay, Name: l.Name, Description: l.Description, Hosts: g.hosts,
			Body: strings.Join(g.rules, "\n"), Routing: g.routing,
		}}
	}
	return catalog, nil
}

// entries returns the plugins that can be chosen: those of the marketplaces, and those in folders that none lists.
func (l *loader) entries() []plugin.Entry {
	ids := map[*plugin.Plugin][]string{}
	for _, it := range l.items {
		for _, p := range it.from.plugins() {
			ids[p] = append(ids[p], string(it.ID()))
		}
	}
	var entries []plugin.Entry
	names := map[string]bool{}
	for _, p := range l.layout.Plugins {
		if !p.IsListed && (p.Dir == "." || names[p.Name] || ids[p] == nil) {
			names[p.Name] = true
			continue
		}
		e, isEnough := l.layout.EntryOf(p)
		if !isEnough {
			e.Include = ids[p]
		}
		if ids[p] == nil && (!isEnough || !p.IsFurther) { // a further one may have only copies
			e.Unsupported = "it has nothing of a kind that dotpack installs"
		}
		entries, names[p.Name] = append(entries, e), true
	}
	return append(entries, l.layout.Elsewhere...)
}
