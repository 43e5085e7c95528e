package overlay

import (
	"errors"
	"slices"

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
}

// Offer is a resource that an overlay can install.
type Offer struct {
	*schema.Resource        // under its final name
	Plugin           string // the plugin that it belongs to, if any
	Path             string // in the overlay
	Internal         bool   // its metadata says that it is for the source's own developers
	Optional         bool   // it is installed only if include names its id exactly
}

// Survey lists what the one overlay of in.Config holds, whatever its include and exclude say.
func Survey(in Input) (*Catalog, error) {
	config := *in.Config
	declared := config.Overlays[0]
	declared.Include, declared.Exclude, declared.Except, declared.Enabled = nil, nil, nil, true
	config.Overlays = []schema.Overlay{declared}
	in.Config, in.isSurvey = &config, true
	loaders, err := gather(in)
	if err != nil {
		return nil, err
	}
	l := loaders[slices.IndexFunc(loaders, func(l *loader) bool { return l.Via == "" })]
	if l.Unavailable {
		return &Catalog{Unread: l.warnings}, nil
	}
	l.read(loaders)
	if err := errors.Join(l.checkRepeats(), l.tree.failures(l.tree.root)); err != nil {
		return nil, err
	}
	catalog := &Catalog{Plugins: l.entries(), Unread: l.layout.unread}
	for _, it := range l.items {
		offer := Offer{Resource: it.Resource, Path: it.from.path()}
		offer.Internal, _ = kind.Flag(pick.Map(it.Fields.Get("metadata")).Get("internal"))
		if it.from.plugin != nil {
			offer.Plugin = it.from.plugin.Name
		}
		catalog.Offers = append(catalog.Offers, offer)
	}
	return catalog, nil
}

// layout is what the search of an overlay learned besides its candidates.
type layout struct {
	plugins []*plugin.Plugin
	remote  []plugin.Entry
	unread  []diag.Problem
}

func (l *loader) entries() []plugin.Entry {
	var entries []plugin.Entry
	for _, p := range l.layout.plugins {
		if !p.IsListed {
			continue
		}
		e := plugin.Entry{Name: p.Name, Description: p.Description, Dir: p.Dir}
		if p.Dir == "." {
			e.Dir = ""
			for _, it := range l.items {
				if it.from.plugin == p && len(l.layout.plugins) > 1 {
					e.Include = append(e.Include, string(it.ID()))
				}
			}
		}
		entries = append(entries, e)
	}
	return append(entries, l.layout.remote...)
}
