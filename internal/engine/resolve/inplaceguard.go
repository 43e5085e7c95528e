package resolve

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// withoutBlocked leaves a resource out for the hosts whose copy of it cannot be written.
func (r *resolver) withoutBlocked(wants []state.Want, all readers) []state.Want {
	lacking, obstacles := map[schema.ID][]string{}, r.obstacles(wants, all)
	if len(obstacles) == 0 {
		return wants
	}
	for _, i := range slices.Sorted(maps.Keys(obstacles)) {
		id := wants[i].Resource
		for _, host := range sets.Without(wants[i].Hosts, lacking[id]) {
			lacking[id] = append(lacking[id], host)
			r.Losses = append(r.Losses, adapters.Loss{
				Resource: id, Host: host, Code: adapters.LossPlace, Omitted: true, What: "a place, since " + obstacles[i],
			})
		}
	}
	var kept []state.Want
	for i, want := range wants {
		if obstacles[i] == "" && (want.Form != state.FormFile || len(sets.Among(want.Hosts, lacking[want.Resource])) == 0) {
			kept = append(kept, want)
		}
	}
	return kept
}

// obstacles says, by index, which files would lie on a source in place, or would take one out of the project.
func (r *resolver) obstacles(wants []state.Want, all readers) map[int]string {
	extents := map[string]string{}
	for _, l := range r.Layers {
		for _, o := range l.Overlays {
			if o.InPlace != nil {
				maps.Copy(extents, o.InPlace.Sources)
			}
		}
	}
	if len(extents) == 0 {
		return nil
	}
	locations := parallel.Map(wants, func(want state.Want) (location string) {
		if want.Form == state.FormFile {
			location, _ = r.View.Find(want.Path)
		}
		return location
	})
	for i, location := range locations {
		if extents[location] != "" && r.isOnDisk(&wants[i]) {
			delete(extents, location) // it is that resource's copy, which the ledger has lost
		}
	}
	isSource, found := map[string]bool{}, map[int]string{}
	for file, extent := range extents {
		isSource[file], isSource[extent] = true, true
	}
	for i, at := range locations {
		if at != "" && all[wants[i].Resource] != nil && !r.w.Root.User && !disk.Within(r.w.Root.Dir, at) {
			found[i] = "a link takes " + wants[i].Path + " out of the project"
		}
		for ; at != filepath.Dir(at); at = filepath.Dir(at) {
			if isSource[at] {
				found[i] = r.w.Display(at) + " is a source"
			}
		}
	}
	return found
}

// confinedFS hides what lies outside a project, where a stranger's link could lead a search anywhere.
type confinedFS struct {
	disk.FS
	dir string
}

func (r *resolver) confined() disk.FS {
	if r.w.Root.User {
		return r.w.FS
	}
	return confinedFS{r.w.FS, r.w.Root.Dir}
}

func (c confinedFS) Lstat(location string) (fs.FileInfo, error) {
	if !disk.Within(c.dir, location) && !disk.Within(location, c.dir) {
		return nil, fs.ErrNotExist
	}
	return c.FS.Lstat(location)
}

func (c confinedFS) ReadDir(location string) ([]fs.DirEntry, error) {
	if disk.Within(location, c.dir) {
		return nil, fs.ErrNotExist
	}
	return c.FS.ReadDir(location)
}
