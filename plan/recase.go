package plan

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/dotpack/dotpack/internal/disk"
)

// On a disk that ignores case, notes and Notes are one place. The planner sees each only under the name
// that the disk lists, so a change of case is a deletion and a creation, with the old one as an obstacle.

// findRecased gives each new file the obstacle that has its name, or a folder's around it, in another case.
func (p *planner) findRecased() {
	listings := map[string]map[string]string{}
	for _, t := range p.targets {
		if t.exists || t.obstacle != nil {
			continue
		}
		name, location := t.outermostNew()
		if _, err := p.Disk.Lstat(location); err != nil {
			continue
		}
		if other, taken := p.listing(filepath.Dir(location), listings)[disk.FoldCase(path.Base(name))]; taken {
			t.obstacle = &disk.RealFile{
				Path:     path.Join(path.Dir(name), other),
				Location: filepath.Join(filepath.Dir(location), other),
			}
			p.recased[t.obstacle.Path] = true
		}
	}
}

// noteRecasedFolders lets a folder go with its files even if it was there first: it returns under its new name.
func (p *planner) noteRecasedFolders() {
	for i := 0; i < len(p.targets) && len(p.recased) > 0; i++ {
		var around []string
		for dir := path.Dir(p.targets[i].Path); dir != "."; dir = path.Dir(dir) {
			around = append(around, dir)
		}
		for _, dir := range around[:slices.IndexFunc(around, func(dir string) bool { return p.recased[dir] })+1] {
			p.folders[dir] = true
		}
	}
}

// outermostNew returns the first folder that a new file creates, or else the file.
func (t *target) outermostNew() (name, location string) {
	name, location = t.Path, t.Location
	for range t.missingFolders {
		name, location = path.Dir(name), filepath.Dir(location)
	}
	return name, location
}

// listing returns the names in a folder by their folded form, and keeps them in known.
func (p *planner) listing(dir string, known map[string]map[string]string) map[string]string {
	if known[dir] == nil {
		known[dir] = map[string]string{}
		entries, _ := p.Disk.ReadDir(dir) // a folder that cannot be listed can still be written
		for _, entry := range entries {
			known[dir][disk.FoldCase(entry.Name())] = entry.Name()
		}
	}
	return known[dir]
}
