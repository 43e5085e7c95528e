package importer

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/internal/base/expansion"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/declaration"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// inPlaceOverlay returns the name of the overlay whose sources are the hosts' own files, declared or not.
func (j *job) inPlaceOverlay() string {
	for _, o := range j.before.config.Overlays {
		if o.InPlace && o.Enabled {
			return o.Name
		}
	}
	base := "project"
	if j.w.Root.User {
		base = "home"
	}
	name := base
	for n := 2; j.declared(name) != nil; n++ {
		name = base + "-" + strconv.Itoa(n)
	}
	return name
}

// isSource reports whether a copy is a version's source itself.
func (j *job) isSource(v *version, f *found) bool { return v.overlay == j.inPlace && f == v.first }

// sourceRank is lowest for the copy that should be the source in place.
func (j *job) sourceRank(f *found) int {
	switch {
	case !j.options.InPlace || !kind.Of(f.Kind).IsWholeFiles():
		return 0
	case f.isIgnored || j.fromRoot(f.way) == "":
		return 4
	case f.isLinked:
		return 0
	}
	return j.folderRank(f.area)
}

// folderRank is lowest for the folder that belongs to no one host, and next for the canonical host's.
func (j *job) folderRank(a *area) int {
	if strings.HasPrefix(j.fromRoot(a.path), ".agents/") {
		return 1
	}
	if slices.ContainsFunc(a.natives, j.isCanonical) {
		return 2
	}
	return 3
}

// fromRoot returns a path as the overlay names it, or nothing if it lies outside the home.
func (j *job) fromRoot(path string) string {
	relative, err := filepath.Rel(j.w.Root.Dir, j.w.Root.Abs(path))
	if err != nil || !filepath.IsLocal(relative) {
		return ""
	}
	return filepath.ToSlash(relative)
}

// declareInPlace writes the overlay of the sources in place, or adds to it.
func (d *draft) declareInPlace(e *declaration.Editor, versions []*version) error {
	o := schema.Overlay{Name: d.inPlace, Source: ".", InPlace: true, Setup: true, Enabled: true}
	if d.w.Root.User {
		o.Source = "~"
	}
	declared := d.declared(d.inPlace)
	if declared != nil {
		o = *declared
	}
	wanted := d.narrowed(o, versions)
	wanted.Paths = d.paths(o.Paths, versions)
	wanted.Exclude = slices.Concat(o.Exclude, slices.Sorted(maps.Keys(d.excluded)))
	wanted.Patches = nil
	for _, v := range versions {
		if v.patch != nil {
			wanted.Patches = append(wanted.Patches, schema.Patch{ID: v.ID(), Fields: v.patch})
		}
	}
	if declared == nil && len(wanted.Paths) == 0 {
		return nil
	} else if declared == nil {
		return e.AddOverlay(wanted)
	}
	err := e.EditEntry(value.Path{"overlays", o.Name}, inPlaceFields(o), inPlaceFields(wanted))
	for _, patch := range wanted.Patches {
		if err == nil {
			err = e.EditEntry(value.Path{"overlays", o.Name, "patch", string(patch.ID)}, nil, patch.Fields)
		}
	}
	return err
}

func inPlaceFields(o schema.Overlay) value.Map {
	var paths value.Map
	for _, k := range slices.Sorted(maps.Keys(o.Paths)) {
		paths = paths.With(string(k), value.Strings(o.Paths[k]...))
	}
	fields := hostFields(o).With("paths", paths)
	if o.Exclude != nil {
		fields = fields.With("exclude", value.Strings(o.Exclude...))
	}
	return fields
}

// paths returns the declared paths with those of the new sources. Of two files with one id, the first counts.
func (d *draft) paths(declared map[schema.Kind][]string, versions []*version) map[schema.Kind][]string {
	paths := map[schema.Kind][]string{}
	maps.Copy(paths, declared)
	var folders []*area
	for _, v := range versions {
		if f := v.first; f != nil && f.isNamed {
			paths[v.Kind] = slices.Concat([]string{d.fromRoot(f.way)}, paths[v.Kind])
		} else if f != nil && !slices.Contains(folders, f.area) {
			folders = append(folders, f.area)
		}
	}
	slices.SortStableFunc(folders, func(a, b *area) int { return cmp.Compare(d.folderRank(a), d.folderRank(b)) })
	for _, a := range slices.Concat(folders, d.usualSkillFolders()) {
		paths[a.kind] = sets.Unique(slices.Concat(paths[a.kind], []string{d.fromRoot(a.path)}))
	}
	for _, file := range d.memoryPaths() {
		paths[schema.KindMemory] = sets.Unique(slices.Concat(paths[schema.KindMemory], []string{expansion.Literal(file)}))
	}
	return paths
}

// usualSkillFolders returns the folders where the chosen hosts create skills, so that a new one is carried too.
// It leaves out those that are links, or hold something that is not taken.
func (d *draft) usualSkillFolders() []*area {
	return slices.DeleteFunc(slices.Clone(d.areas), func(a *area) bool {
		isWritten := func(host string) bool { return a.places[host].Written }
		return !d.options.InPlace || kind.Of(a.kind).Shape != kind.Tree || d.fromRoot(a.path) == "" ||
			!slices.ContainsFunc(sets.Among(d.chosen, d.hosts), isWritten) || d.isLink(a) ||
			slices.ContainsFunc(d.untaken(), func(f *found) bool { return f.area == a })
	})
}

// untaken returns the copies that stay the user's.
func (d *draft) untaken() []*found {
	return slices.Concat(d.rejected, d.differing, slices.Collect(maps.Keys(d.unused)))
}

// isLink reports whether an area leads to another one, or out of the project.
func (j *job) isLink(a *area) bool {
	target, err := j.guard.Locate(a.path)
	isTarget := func(b *area) bool { return b.path == target.Path }
	return err != nil || target.Path != a.path && slices.ContainsFunc(j.areas, isTarget)
}

// shareSources keeps a host out of except if it loads a source where it lies, even from another host's folder,
// unless it keeps a differing copy.
func (d *draft) shareSources() {
	for _, v := range d.versions {
		hosts := d.hosts
		if v.first == nil {
			hosts = sets.Without(d.hosts, d.before.hosts)
		}
		if v.overlay != d.inPlace || len(hosts) == 0 {
			continue
		}
		for _, own := range d.differing {
			if own.id() == v.ID() {
				hosts = sets.Without(hosts, own.owners)
			}
		}
		for _, host := range sets.Among(d.loaders(v), hosts) {
			if !d.serves(v.ID(), host) && !d.withheld[hostPart{v.ID(), host}] {
				v.copies[host] = nil
			}
		}
	}
}

// loaders returns the hosts that find a source in place where it lies.
func (j *job) loaders(v *version) []string {
	if f := cmp.Or(v.first, j.sourceCopies[v.ID()]); f != nil {
		return sets.Union(f.readers, f.area.others)
	}
	for _, a := range j.areas { // the folder of a host that is not chosen was not searched
		if a.kind == v.Kind && disk.Within(j.w.Root.Abs(a.path), v.Source.File) {
			return sets.Union(a.readers, a.others)
		}
	}
	return nil
}
