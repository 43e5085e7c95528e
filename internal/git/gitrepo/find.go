package gitrepo

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/dotpack/dotpack/internal/disk"
)

// Find returns every file called name below the folder given to [Open], sorted,
// leaving out what is ignored or in a nested repository. Without the git program it is [Walk].
func (r *Repo) Find(name string) ([]string, error) {
	if r.env.Program() == "" {
		return Walk(r.dir, name)
	}
	names, err := r.unignored(r.dir)
	var found []string
	for _, listed := range names {
		if path.Base(listed) != name {
			continue
		}
		if info, err := os.Lstat(r.location(listed)); err == nil && !info.IsDir() {
			found = append(found, r.location(listed))
		}
	}
	slices.Sort(found)
	return slices.Compact(found), err
}

// Files returns the paths from dir of the files below it that git tracks or does not ignore.
// It reports false if git cannot tell.
func (r *Repo) Files(dir string) ([]string, bool) {
	if r.env.Program() == "" {
		return nil, false
	}
	names, err := r.unignored(dir)
	var paths []string
	for _, listed := range names {
		// A folder in the list is a nested repository.
		if info, err := os.Lstat(r.location(listed)); err == nil && !info.IsDir() {
			relative, _ := filepath.Rel(dir, r.location(listed)) // both are absolute
			paths = append(paths, filepath.ToSlash(relative))
		}
	}
	return paths, err == nil
}

func (r *Repo) unignored(dir string) ([]string, error) {
	args := []string{"ls-files", "-z", "--cached", "--others", "--exclude-standard"}
	if below, ok := r.name(dir); ok {
		args = append(args, "--", ":(literal)"+below)
	}
	return r.run(nil, args...)
}

// FindStaged returns every file called name in the index, sorted.
func (r *Repo) FindStaged(name string) ([]string, error) {
	names, err := r.trackedNames()
	var found []string
	for _, listed := range names {
		if path.Base(listed) == name {
			found = append(found, r.location(listed))
		}
	}
	return slices.Compact(found), err
}

// Walk returns every file called name below dir, sorted, leaving out nested repositories.
func Walk(dir, name string) ([]string, error) {
	var found []string
	err := filepath.WalkDir(dir, func(location string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return disk.Explain(location, err)
		case entry.IsDir() && location != dir && (entry.Name() == ".git" || IsRoot(disk.OS{}, location)):
			return fs.SkipDir
		case !entry.IsDir() && entry.Name() == name:
			found = append(found, location)
		}
		return nil
	})
	slices.Sort(found)
	return found, err
}

// Roots returns the repositories below dir, leaving out those inside another.
func Roots(dir string) ([]string, error) {
	var found []string
	err := filepath.WalkDir(dir, func(location string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return disk.Explain(location, err)
		case !entry.IsDir() || location == dir:
		case entry.Name() == ".git":
			return fs.SkipDir
		case IsRoot(disk.OS{}, location):
			found = append(found, location)
			return fs.SkipDir
		}
		return nil
	})
	return found, err
}
