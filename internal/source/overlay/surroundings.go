package overlay

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/dotpack/dotpack/internal/base/decode"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/source/plugin"
)

// surroundings is an overlay's whole source, which its references may reach although its dir is only a part of it.
// Paths start at the source's root.
type surroundings struct {
	dir   string // the overlay's
	inner *tree
	outer *tree // nil if the overlay is all of its source, or if that cannot be read
}

func (l *loader) surroundings() surroundings {
	s := surroundings{dir: l.inSource(l.Dir), inner: l.tree}
	if s.dir != "." {
		whole := &loader{Overlay: Overlay{Name: l.Name, Dir: l.Root, Root: l.Root, Remote: l.Remote}, in: l.in}
		if outer, err := newTree(whole); err == nil { // the overlay itself does not need it
			s.outer = outer
		}
	}
	return s
}

// inSource returns the path from the source's root of a location in it.
func (l *loader) inSource(location string) string {
	name, _ := filepath.Rel(l.Root, location) // both are absolute
	return filepath.ToSlash(name)
}

// treeOf returns the tree that has a path, if any, and the path in that tree.
func (s surroundings) treeOf(name string) (*tree, string) {
	switch {
	case name == ".." || strings.HasPrefix(name, "../"):
		return nil, ""
	case s.dir == "." || name == s.dir || strings.HasPrefix(name, s.dir+"/"):
		return s.inner, pathFrom(s.dir, name)
	}
	return s.outer, name
}

func (s surroundings) look(name string) (e *entry, isBarred bool) {
	t, name := s.treeOf(name)
	if t == nil {
		return nil, false
	}
	return t.look(name)
}

const pluginFile, marketplaceFile = "plugin.json", "marketplace.json"

// manifestIn returns the content of one of a folder's manifests.
func (s surroundings) manifestIn(dir, name string) (manifest decode.Node, found bool) {
	e, _ := s.look(path.Join(dir, plugin.Folder, name))
	if e == nil || e.dir {
		return manifest, false
	}
	data, _ := disk.ReadFile(s.inner.fsys, e.location) // a manifest that is in use reports its own faults
	manifest, _ = decode.JSONC(data)
	return manifest, true
}

func (s surroundings) hasPluginManifest(dir string) bool {
	_, found := s.manifestIn(dir, pluginFile)
	return found
}

// nearest returns the first manifest of that name in the overlay's folder or above it, and its folder, if there is one.
func (s surroundings) nearest(name string) (decode.Node, string) {
	for dir := s.dir; ; dir = path.Dir(dir) {
		if manifest, found := s.manifestIn(dir, name); found {
			return manifest, dir
		}
		if dir == "." {
			return decode.Node{}, ""
		}
	}
}

// enclosingPlugin returns the name and folder of the nearest plugin that is the overlay or holds it, if there is one.
func (s surroundings) enclosingPlugin() (name, dir string) {
	manifest, dir := s.nearest(pluginFile)
	return manifest.Get("name").Text(), dir
}

// listedPlugins returns the names of the plugins in the nearest marketplace, which need no manifest of their own.
func (s surroundings) listedPlugins() map[string]bool {
	marketplace, _ := s.nearest(marketplaceFile)
	names := map[string]bool{}
	for _, entry := range marketplace.Get("plugins").Items() {
		names[entry.Get("name").Text()] = true
	}
	return names
}

// pathFrom returns the path that leads from a folder to a file. Both start at the same root, and are clean.
func pathFrom(dir, name string) string {
	steps, _ := filepath.Rel(filepath.FromSlash("/"+dir), filepath.FromSlash("/"+name))
	return filepath.ToSlash(steps)
}
