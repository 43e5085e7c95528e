package edit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/expansion"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/git/fetch"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/internal/source/plugin"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// maxNesting bounds the submodules that are followed, one inside the other.
const maxNesting = 4

const trustFix = "if you trust it, give its address to `dotpack add`"

// source is an overlay that add may declare or extend, with what it holds.
type source struct {
	schema.Overlay // as it is declared, or as it would be before anything is chosen
	overlay.Catalog
	isDeclared bool
	usualName  string // the name that it gets without --name
	opened     *resolve.Opened
	// entry is the plugin that it stands for, or nil for the address itself.
	entry *plugin.Entry
	// unreadable is why there is no catalog.
	unreadable error

	declaredWith value.Map // With, before the command line and the answers
	assigned     []string  // the keys of --with that are for it, and the inputs that were asked for
	refused      error     // why some of those are not in With
}

// openAddress opens what the command line points at.
func (a *adder) openAddress(ctx context.Context) (*source, error) {
	o, err := a.locate(ctx)
	if err != nil {
		return nil, err
	}
	o.Name = a.defaultName(o)
	if a.Name != "" && len(a.Plugins) == 0 {
		o.Name = a.Name
	} else if declared, ok := a.overlayCalled(); ok && a.Dir == "" {
		o.Name = declared.Name
	}
	s, err := a.open(ctx, o, nil)
	if err != nil {
		return nil, errors.Join(err, a.explainUnreachable(o))
	}
	if _, isPlugin := s.plugin(s.Name); isPlugin && s.Name != o.Name {
		a.plugins = append(a.plugins, s.Name)
		return a.openAddress(ctx)
	}
	s.usualName = a.defaultName(o)
	return s, nil
}

// openPlugin opens a plugin or a submodule that a source lists.
func (a *adder) openPlugin(ctx context.Context, in *source, entry plugin.Entry) (*source, error) {
	if reason := in.obstacle(entry); reason != "" {
		fix := "install it with its host's own command"
		if entry.Unsupported == "" {
			fix = trustFix
		}
		return nil, diag.Problem{Message: fmt.Sprintf("the plugin %q cannot be added: %s", entry.Name, reason), Mend: fix}
	}
	o := schema.Overlay{Source: entry.Source, Ref: entry.Ref, Dir: entry.Dir, Paths: entry.Paths}
	if entry.Source == "" {
		o.Source, o.Ref, o.Dir = in.Source, in.Ref, joinDir(in.Dir, entry.Dir)
	}
	name := fetch.DefaultName(strings.ReplaceAll(entry.Name, "/", "-"))
	o.Name = cmp.Or(a.Name, a.freeName(o, name, fetch.DefaultName(in.Name+"-"+name)))
	o.Setup, o.Enabled = true, true
	a.named = append(a.named, o)
	s, err := a.open(ctx, o, &entry)
	if err != nil {
		return nil, errors.Join(err, diag.Problem{Message: fmt.Sprintf("the plugin %q could not be read", entry.Name)})
	}
	if s.unreadable != nil {
		return nil, s.unreadable
	}
	s.usualName = name
	return s, nil
}

// open fetches an overlay's source, or the submodule in which its dir lies, and surveys it.
func (a *adder) open(ctx context.Context, o schema.Overlay, entry *plugin.Entry) (*source, error) {
	for range maxNesting {
		s := &source{entry: entry}
		s.Overlay, s.isDeclared = a.declaredAs(o, entry != nil)
		var err error
		if s.opened, err = a.surveyor.Open(ctx, s.Overlay); err != nil {
			return nil, err
		}
		module, dir, isInside := s.submoduleAt(s.Dir)
		if !isInside {
			s.declaredWith = s.With
			s.survey()
			s.assign(a.assignments)
			return s, s.Broken
		}
		if !fetch.MayFollow(o.Source, module.Source) {
			return nil, diag.Problem{
				Message: fmt.Sprintf("%s is a submodule of %s, and %s", module.Path, o.Source, refusedSource(module.Source)),
				Mend:    trustFix,
			}
		}
		o.Source, o.Ref, o.Dir = module.Source, module.Commit, dir
	}
	return nil, diag.Problem{
		Message: fmt.Sprintf("that folder lies more than %d submodules deep", maxNesting-1),
		Mend:    "give the innermost repository's address to `dotpack add`",
	}
}

// declaredAs returns the declared overlay that o would repeat, or else o.
func (a *adder) declaredAs(o schema.Overlay, isPlugin bool) (_ schema.Overlay, isDeclared bool) {
	// A marketplace may have moved its entry on since the plugin was declared.
	isAtPlace := func(d schema.Overlay) bool {
		return a.placeOf(d) == a.placeOf(o) && (o.Ref == "" || d.Ref == o.Ref || isPlugin && a.Ref == "")
	}
	for _, d := range a.config.Overlays {
		if d.Name == o.Name && isAtPlace(d) {
			return d, true
		}
	}
	if isPlugin || a.Name != "" || len(a.Only) == 0 && a.Pick == nil {
		return o, false
	}
	for _, d := range a.config.Overlays {
		isChoosing := d.Include != nil || len(a.Only) > 0
		if isChoosing && len(d.Paths) == 0 && isAtPlace(d) && !slices.Contains(a.plugins, d.Name) {
			return d, true
		}
	}
	return o, false
}

func (s *source) submoduleAt(dir string) (module fetch.Submodule, below string, ok bool) {
	for _, module := range s.opened.Submodules {
		if below, ok := strings.CutPrefix(path.Clean(dir)+"/", module.Path+"/"); ok {
			return module, strings.TrimSuffix(below, "/"), true
		}
	}
	return module, "", false
}

// survey reads the catalog. A submodule that no marketplace's entry lies in counts as a plugin.
func (s *source) survey() {
	s.opened.Input.Config.Overlays[0].With = s.With
	catalog, err := s.opened.Survey()
	s.unreadable = err
	if err != nil {
		return
	}
	s.Catalog = *catalog
	if s.entry != nil {
		s.keepToPlugin()
		return
	}
	isListed := map[string]bool{}
	for i, entry := range s.Plugins {
		if module, dir, ok := s.submoduleAt(path.Join(s.Dir, entry.Dir)); ok && entry.Source == "" {
			isListed[module.Path], s.Plugins[i] = true, inSubmodule(entry, module, dir)
		}
	}
	for _, module := range s.opened.Submodules {
		within, ok := strings.CutPrefix("/"+module.Path, strings.TrimSuffix(path.Join("/", s.Dir), "/")+"/")
		if !ok || isListed[module.Path] {
			continue
		}
		entry := plugin.Entry{Name: path.Base(within), Description: "The submodule at " + within}
		if _, isTaken := s.plugin(entry.Name); isTaken {
			entry.Name = within
		}
		s.Plugins = append(s.Plugins, inSubmodule(entry, module, ""))
	}
}

// keepToPlugin drops what belongs to the other plugins of its folder.
func (s *source) keepToPlugin() {
	s.Plugins = nil
	if !s.sharesFolder() {
		return
	}
	s.Offers = slices.DeleteFunc(s.Offers, func(offer overlay.Offer) bool {
		return offer.Plugin != s.entry.Name && !s.matchesAny(s.entry.Include, offer)
	})
	s.Parameters = slices.DeleteFunc(s.Parameters, func(p overlay.Parameter) bool {
		return p.Plugin != "" && p.Plugin != s.entry.Name
	})
}

func inSubmodule(entry plugin.Entry, module fetch.Submodule, dir string) plugin.Entry {
	entry.Source, entry.Ref, entry.Dir, entry.Unsupported = module.Source, module.Commit, dir, ""
	if module.Source == "" {
		entry.Unsupported = refusedSource("")
	}
	return entry
}

// obstacle returns why a plugin cannot be chosen, or nothing.
func (s *source) obstacle(entry plugin.Entry) string {
	if entry.Unsupported == "" && entry.Source != "" && !fetch.MayFollow(s.Source, entry.Source) {
		return refusedSource(entry.Source)
	}
	return entry.Unsupported
}

func refusedSource(address string) string {
	switch redacted := fetch.Redact(address); {
	case address == "":
		return ".gitmodules does not say where it is"
	case redacted != address:
		return "its address, " + redacted + ", holds credentials"
	}
	return "its address, " + address + ", is not that of a repository on a server"
}

func (s *source) plugin(name string) (plugin.Entry, bool) {
	name = text.SpelledAs(name, s.pluginNames())
	if i := slices.IndexFunc(s.Plugins, func(entry plugin.Entry) bool { return entry.Name == name }); i >= 0 {
		return s.Plugins[i], true
	}
	return plugin.Entry{}, false
}

func (s *source) pluginNames() []string {
	var names []string
	for _, entry := range s.Plugins {
		names = append(names, entry.Name)
	}
	return names
}

// mustBeNamed returns why add leaves a resource out unless it is named, or nothing.
func (s *source) mustBeNamed(offer overlay.Offer) Reserve {
	isOff := func(entry plugin.Entry) bool { return entry.IsOffByDefault && entry.Name == offer.Plugin }
	switch {
	case offer.IsLocked && !offer.Optional:
		return ""
	case offer.Internal:
		return Internal
	case offer.Optional:
		return Optional
	case len(s.Plugins) > 1 && slices.ContainsFunc(s.Plugins, isOff): // to add a lone plugin is to name it
		return OffByDefault
	}
	return ""
}

// matches reports whether a glob of the overlay's include or exclude matches a resource, with or without its prefix.
func (s *source) matches(glob string, offer overlay.Offer) bool {
	return overlay.Matches(glob, offer.ID()) ||
		s.Prefix != "" && overlay.Matches(glob, schema.NewID(offer.Kind, strings.TrimPrefix(offer.Name, s.Prefix)))
}

func (s *source) matchesAny(globs []string, offer overlay.Offer) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return s.matches(glob, offer) })
}

// includes reports whether a list for include, which may be nil, takes a resource.
func (s *source) includes(include []string, offer overlay.Offer) bool {
	if offer.Optional {
		return s.matchesAny(slices.DeleteFunc(slices.Clone(include), expansion.IsGlob), offer)
	}
	return include == nil || s.matchesAny(include, offer)
}

// installs reports whether the declaration selects a resource already.
func (s *source) installs(offer overlay.Offer) bool {
	return s.isDeclared && s.includes(s.Include, offer) && !s.matchesAny(s.Exclude, offer)
}
