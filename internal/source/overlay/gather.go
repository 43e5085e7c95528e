package overlay

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/schema"
)

// gatherer finds the declared overlays, and those that they require or depend on.
type gatherer struct {
	in       *Input
	declared []*loader           // by name
	pulled   map[string]*loader  // by name, the dependencies too
	demands  map[string][]Demand // by the name that they ask for
	count    int                 // of the dependencies
	errs     []error
	// findSources returns the sources of a level of dependencies. It is nil until some overlay has one.
	findSources func(level []Dependency) []Source
}

func newGatherer(in Input) *gatherer {
	in.repeats, in.listed = &repeats{}, map[string][]string{}
	return &gatherer{in: &in, pulled: map[string]*loader{}, demands: map[string][]Demand{}}
}

// gather returns every overlay with its manifest read, in rank order.
func gather(in Input) ([]*loader, error) {
	g := newGatherer(in)
	if err := g.walk(); err != nil {
		return nil, err
	}
	seen := map[*loader]bool{}
	for _, l := range g.declared {
		g.inherit(l, seen)
	}
	loaders := g.all()
	for _, l := range loaders {
		if l.Via != "" {
			g.warnOfLooserBridges(l)
		}
		l.findSetup()
	}
	slices.SortFunc(loaders, byRank)
	shareLocks(loaders)
	return loaders, nil
}

// all returns the declared overlays and then the others, each by name.
func (g *gatherer) all() []*loader {
	return slices.Concat(g.declared, slices.SortedFunc(maps.Values(g.pulled), byName))
}

func byName(a, b *loader) int { return strings.Compare(a.Name, b.Name) }

// walk opens the declared overlays, and then level by level what they lead to.
func (g *gatherer) walk() error {
	for _, declared := range g.in.Config.Overlays {
		if declared.Enabled {
			g.declared = append(g.declared, g.newDeclared(declared))
		}
	}
	slices.SortFunc(g.declared, byName)
	for _, l := range g.declared {
		source, isKnown := g.in.Sources[l.Name]
		g.errs = append(g.errs, l.openSource(source, isKnown))
	}
	if err := errors.Join(g.errs...); err != nil {
		return err
	}
	if g.in.isAlone {
		return readCUEFiles(g.declared)
	}
	for level, done := g.declared, map[*loader]bool{}; len(level) > 0; {
		names := g.noteDemands(g.withRequired(level, done))
		if len(g.demands) > 0 && g.findSources == nil {
			if err := g.fetchDependencies(); err != nil {
				return err
			}
		}
		level = nil
		if names != nil {
			level = g.openDependencies(names)
		}
	}
	for _, l := range g.pulled {
		g.limitUndeclared(l)
	}
	if err := errors.Join(g.errs...); err != nil || len(g.demands)+len(g.pulled) == 0 {
		return err
	}
	return g.checkCycles()
}

// withRequired reads the overlay.cue of a level, and of the overlays that it requires. It returns both.
func (g *gatherer) withRequired(level []*loader, done map[*loader]bool) []*loader {
	var all []*loader
	for len(level) > 0 {
		g.errs, all = append(g.errs, readCUEFiles(level)), append(all, level...)
		before := maps.Clone(g.pulled)
		for _, l := range level {
			l.awaitsCUE = false
		}
		for _, l := range level {
			g.require([]*loader{l}, done)
		}
		level = slices.DeleteFunc(g.all()[len(g.declared):], func(l *loader) bool { return before[l.Name] != nil })
	}
	return all
}

// fetchDependencies has the sources of all dependencies added to the input.
func (g *gatherer) fetchDependencies() error {
	g.findSources = g.knownSources
	if err := errors.Join(g.errs...); err != nil || g.in.services() == nil {
		return err
	}
	return g.in.services().FindDependencies(*g.in)
}

func (g *gatherer) newDeclared(declared schema.Overlay) *loader {
	l := &loader{in: g.in, declared: declared, chain: []string{declared.Name}}
	l.Name, l.Files, l.Hosts, l.owner = declared.Name, declared.Files, g.in.Hosts, l
	l.bridge = cmp.Or(declared.Bridge, g.in.Config.Bridge)
	if declared.Hosts != nil {
		l.Hosts = sets.Among(l.Hosts, g.in.expand(declared.Hosts))
	}
	return l
}

// openSource opens an overlay that has a source of its own.
func (l *loader) openSource(source Source, known bool) error {
	declared := l.declared
	l.Remote = source.Remote
	if source.Unavailable {
		l.Unavailable = true
		l.rank()
		return nil
	}
	root, info, err := disk.Resolve(l.in.FS, source.Dir)
	if err != nil {
		return err
	}
	if !known || info == nil || !info.IsDir() {
		return problem(l.at("source"), "create that folder, or correct the path, which is relative to this file",
			"the source of the overlay %q is not a folder that exists", l.Name)
	}
	dir, info, err := disk.ResolveFrom(l.in.FS, root, declared.Dir)
	switch {
	case err != nil:
		return err
	case path.IsAbs(declared.Dir) || !disk.Within(root, dir):
		return problem(l.at("dir"), "give a folder inside the source",
			"the dir of the overlay %q leads out of its source", l.Name)
	case info == nil || !info.IsDir():
		fix := text.Suggest(filepath.Base(dir), l.in.folders(filepath.Dir(dir)), "give a folder inside the source")
		return problem(l.at("dir"), fix, "the source of the overlay %q has no folder %q", l.Name, declared.Dir)
	}
	return l.open(root, dir)
}

func (l *loader) open(source, dir string) (err error) {
	l.Root, l.Dir = source, dir
	if l.declared.InPlace {
		if err := l.openInPlace(); err != nil {
			return err
		}
	}
	if l.tree, err = newTree(l); err == nil && l.InPlace == nil {
		l.readManifest()
	}
	return err
}

// isTop reports whether the overlay is the root of a clone, or holds the project. What lies beside it, and
// what its folder is called, then differ between machines.
func (l *loader) isTop() bool {
	return l.Remote && l.Dir == l.Root || l.in.Output.liesIn(l.Dir)
}

// isAt reports whether a location leads to the overlay's own folder.
func (l *loader) isAt(location string) bool {
	location, _, err := disk.Resolve(l.in.FS, location)
	return err == nil && location == l.Dir
}

func (l *loader) findSetup() {
	for _, script := range []string{"setup.py", "setup"} {
		if l.Unavailable || l.HasSetup || l.InPlace != nil {
			return
		}
		if e := l.tree.find(script); e != nil && !e.dir {
			l.HasSetup = true
			if l.declared.Setup {
				l.SetupScript = script
			}
		}
	}
}

func (in *Input) expand(hosts []string) []string {
	if in.Expand == nil {
		return hosts
	}
	return in.Expand(hosts)
}

// folders returns the names of the folders in dir, or none if it cannot be listed.
func (in *Input) folders(dir string) []string {
	names, known := in.listed[dir]
	if known {
		return names
	}
	entries, _ := in.FS.ReadDir(dir)
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	in.listed[dir] = names
	return names
}
