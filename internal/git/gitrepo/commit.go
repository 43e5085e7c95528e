package gitrepo

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/dotpack/dotpack/internal/disk"
)

// CommitFS is the work tree as a commit has it. As with [IndexFS], no stat cache may be used with it.
type CommitFS struct {
	tree       *tree
	top        string
	realPaths  []string
	submodules map[string]func() *CommitFS // by location; nil for one whose commit is not at hand
}

// Commit returns what a commit holds at and below the folder top. All else is read from the real file system,
// as are .git and the passThrough locations. A submodule is as the commit pins it, or else seems not checked out.
func (r *Repo) Commit(id, top string, passThrough ...string) (*CommitFS, error) {
	entries, err := r.committed(id)
	if err != nil {
		return nil, err
	}
	x := &CommitFS{
		tree: newTree(r, 0), top: top, realPaths: append([]string{r.location(".git")}, passThrough...),
		submodules: map[string]func() *CommitFS{},
	}
	x.tree.commit = id
	x.tree.filtered = sync.OnceValues(func() (map[string]bool, error) { return r.filteredAsIn(x.tree) })
	x.tree.add(top, folderMode)
	for _, entry := range entries {
		location := r.location(entry.name)
		if x.isReal(location) {
			continue
		}
		x.tree.addEntry(location, entry)
		if entry.mode.IsDir() {
			x.submodules[location] = sync.OnceValue(func() *CommitFS { return r.submodule(location, entry.id) })
		}
	}
	for _, location := range x.realPaths {
		// One that is absent may be made while this is read, as a cache is, and must then be within reach.
		if info, err := os.Lstat(location); err == nil && disk.Within(top, location) {
			x.tree.add(location, info.Mode()).real = info
		} else if location != top && disk.Within(top, location) {
			x.tree.add(filepath.Dir(location), folderMode)
		}
	}
	return x, nil
}

// committed lists a commit's files.
func (r *Repo) committed(id string) ([]entry, error) {
	lines, err := r.run(nil, "ls-tree", "-r", "-z", "--full-tree", id)
	var entries []entry
	for _, line := range lines { // the mode, the type, the id, a tab, and the name
		head, name, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(head); len(fields) == 3 && filepath.IsLocal(name) {
			entries = append(entries, entry{name: name, id: fields[2], mode: fileMode(fields[0])})
		}
	}
	return entries, err
}

func (r *Repo) submodule(location, id string) *CommitFS {
	inner, err := Open(location, r.env)
	if err != nil || inner.root != location {
		return nil
	}
	r.submodules.Store(inner, nil)
	files, _ := inner.Commit(id, location) // a shallow one may lack the commit
	return files
}

// filteredAsIn narrows [Repo.filteredAndUnchanged] to the files that are staged as a tree has them.
func (r *Repo) filteredAsIn(t *tree) (map[string]bool, error) {
	unchanged, err := r.filteredAndUnchanged()
	if len(unchanged) == 0 || err != nil {
		return nil, err
	}
	entries, err := r.entries()
	same := map[string]bool{}
	for _, entry := range entries {
		location := r.location(entry.name)
		same[location] = unchanged[location] && t.nodes[location] != nil && t.nodes[location].id == entry.id
	}
	return same, err
}

// Find returns every file called name at or below dir, sorted.
func (x *CommitFS) Find(dir, name string) []string {
	var found []string
	for location, node := range x.tree.nodes {
		if node.id != "" && node.Name() == name && disk.Within(dir, location) {
			found = append(found, location)
		}
	}
	slices.Sort(found)
	return found
}

func (x *CommitFS) isReal(location string) bool {
	return !disk.Within(x.top, location) ||
		slices.ContainsFunc(x.realPaths, func(dir string) bool { return disk.Within(dir, location) })
}

func (x *CommitFS) fsFor(location string) disk.FS {
	if x.isReal(location) {
		return disk.OS{}
	}
	for dir, open := range x.submodules {
		if disk.Within(dir, location) && open() != nil {
			return open()
		}
	}
	return x.tree
}

// Lstat describes a file without following a final link.
func (x *CommitFS) Lstat(location string) (fs.FileInfo, error) {
	return x.fsFor(location).Lstat(location)
}

// ReadDir lists a folder.
func (x *CommitFS) ReadDir(location string) ([]fs.DirEntry, error) {
	return x.fsFor(location).ReadDir(location)
}

// Readlink returns the target of a link.
func (x *CommitFS) Readlink(location string) (string, error) {
	return x.fsFor(location).Readlink(location)
}

// Open opens a file for reading.
func (x *CommitFS) Open(location string) (fs.File, error) { return x.fsFor(location).Open(location) }
