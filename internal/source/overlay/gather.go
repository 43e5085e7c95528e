package overlay

import (
	"cmp"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/schema"
)

// gatherer finds the declared overlays, and those that they require.
type gatherer struct {
	in       *Input
	declared []*loader          // by name
	pulled   map[string]*loader // by name
	errs     []error
}

// gather returns every overlay with its manifest read, in rank order.
func gather(in Input) ([]*loader, error) {
	in.repeats, in.listed = &repeats{}, map[string][]string{}
	g := gatherer{in: &in, pulled: map[string]*loader{}}
	byName := func(a, b schema.Overlay) int { return strings.Compare(a.Name, b.Name) }
	for _, declared := range slices.SortedFunc(slices.Values(in.Config.Overlays), byName) {
		if declared.Enabled {
			l := &loader{in: &in, declared: declared}
			g.errs, g.declared = append(g.errs, l.openDeclared()), append(g.declared, l)
		}
	}
	if err := errors.Join(g.errs...); err != nil {
		return nil, err
	}
	if err := readCUEFiles(g.declared); err != nil {
		return nil, err
	}
	done := map[*loader]bool{}
	for _, l := range g.declared {
		if !in.isAlone {
			g.require([]*loader{l}, done)
		}
	}
	if err := errors.Join(g.errs...); err != nil {
		return nil, err
	}
	loaders := slices.Clone(g.declared)
	for _, l := range g.pulled {
		loaders = append(loaders, l)
	}
	for _, l := range g.declared {
		l.bridge = cmp.Or(l.declared.Bridge, in.Config.Bridge)
		g.inherit(l, l, map[*loader]bool{})
	}
	for _, l := range loaders {
		l.findSetup()
	}
	slices.SortFunc(loaders, byRank)
	return loaders, nil
}

func (l *loader) openDeclared() error {
	declared := l.declared
	source, known := l.in.Sources[declared.Name]
	l.Name, l.Remote, l.Files, l.Hosts = declared.Name, source.Remote, declared.Files, l.in.Hosts
	if declared.Hosts != nil {
		l.Hosts = sets.Among(l.Hosts, l.in.expand(declared.Hosts))
	}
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
	l.source, l.Dir = source, dir
	if l.tree, err = newTree(l); err == nil {
		l.readManifest()
	}
	return err
}

// isTop reports whether the overlay is the root of a clone, or holds the project. What lies beside it, and
// what its folder is called, then differ between machines.
func (l *loader) isTop() bool {
	return l.Remote && l.Dir == l.source || l.in.Output.liesIn(l.Dir)
}

// isAt reports whether a location leads to the overlay's own folder.
func (l *loader) isAt(location string) bool {
	location, _, err := disk.Resolve(l.in.FS, location)
	return err == nil && location == l.Dir
}

func (l *loader) findSetup() {
	for _, script := range []string{"setup.py", "setup"} {
		if l.Unavailable || l.HasSetup {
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
