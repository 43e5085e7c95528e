package gitrepo

import (
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/dotpack/dotpack/internal/disk"
)

// Sparse returns fsys with the files that a sparse checkout leaves out filled in from the index,
// and a test for locations that are left out or lie in a folder that is.
// In any other checkout it returns fsys itself, without starting git.
func (r *Repo) Sparse(fsys disk.FS) (disk.FS, func(location string) bool, error) {
	if !r.isSparse() {
		return fsys, func(string) bool { return false }, nil
	}
	entries, err := r.entries()
	if err != nil {
		return nil, nil, err
	}
	filled := sparseFS{real: fsys, skipped: newTree(r, 0)}
	for _, entry := range entries {
		if entry.skipWorktree {
			filled.skipped.addEntry(r.location(entry.name), entry)
		}
	}
	return filled, filled.isLeftOut, nil
}

// isSparse is true when in doubt. The patterns outlive `git sparse-checkout disable`, so the setting counts too.
func (r *Repo) isSparse() bool {
	if !exists(filepath.Join(r.gitDir, "info", "sparse-checkout")) {
		return false
	}
	s, _, _ := r.readSettings(disk.OS{})
	return !s.notSparse
}

type sparseFS struct {
	real    disk.FS
	skipped *tree
}

func (s sparseFS) isLeftOut(location string) bool {
	root := s.skipped.repo.root
	for ; disk.Within(root, location) && location != root; location = filepath.Dir(location) {
		if s.skipped.nodes[location] != nil {
			_, err := s.real.Lstat(location)
			return disk.IsAbsent(err)
		}
	}
	return false
}

func (s sparseFS) fsFor(location string) disk.FS {
	if s.skipped.nodes[location] != nil && s.isLeftOut(location) {
		return s.skipped
	}
	return s.real
}

func (s sparseFS) Lstat(location string) (fs.FileInfo, error) {
	return s.fsFor(location).Lstat(location)
}

func (s sparseFS) Readlink(location string) (string, error) {
	return s.fsFor(location).Readlink(location)
}

func (s sparseFS) Open(location string) (fs.File, error) { return s.fsFor(location).Open(location) }

func (s sparseFS) ReadDir(location string) ([]fs.DirEntry, error) {
	entries, err := s.fsFor(location).ReadDir(location)
	folder := s.skipped.nodes[location]
	if err != nil || folder == nil {
		return entries, err
	}
	for _, child := range folder.children {
		entries = append(entries, fs.FileInfoToDirEntry(child))
	}
	slices.SortStableFunc(entries, byEntryName)
	return slices.CompactFunc(entries, func(a, b fs.DirEntry) bool { return a.Name() == b.Name() }), nil
}
