package gitrepo

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/disk"
)

// IndexFS is the work tree as the index has it. Its files have no modification time.
type IndexFS struct {
	tree      *tree
	realPaths []string // read from the real file system, with all below them
	// attributeFiles are the index's files named .gitattributes.
	attributeFiles []string
}

// Index returns what the next commit would hold. These are read from the real file system instead:
// all outside the work tree, .git, submodules that are checked out, and the passThrough locations.
func (r *Repo) Index(passThrough ...string) (*IndexFS, error) {
	entries, err := r.entries()
	if err != nil {
		return nil, err
	}
	if err := r.checkMerged(entries); err != nil {
		return nil, err
	}
	x := &IndexFS{tree: newTree(r, len(entries)), realPaths: append([]string{r.location(".git")}, passThrough...)}
	for _, entry := range entries {
		location := r.location(entry.name)
		switch {
		case entry.intentToAdd || x.isReal(location):
		case entry.mode.IsDir() && exists(filepath.Join(location, ".git")):
			x.realPaths = append(x.realPaths, location)
		default:
			x.tree.addEntry(location, entry)
		}
		if path.Base(entry.name) == attributesFile {
			x.attributeFiles = append(x.attributeFiles, location)
		}
	}
	for _, location := range x.realPaths {
		if info, err := os.Lstat(location); err == nil && disk.Within(r.root, location) {
			x.tree.add(location, info.Mode()).real = info
		}
	}
	return x, nil
}

func (r *Repo) checkMerged(entries []entry) error {
	var problems []error
	for i, entry := range entries {
		if entry.unmerged && (i == 0 || entries[i-1].name != entry.name) {
			problems = append(problems, diag.Problem{
				Position: diag.Position{File: r.location(entry.name)},
				Message:  "has a merge conflict, so nothing is staged for it",
				Mend:     "resolve the conflict, then `git add` the file",
			})
		}
	}
	return errors.Join(problems...)
}

func (x *IndexFS) isReal(location string) bool {
	return !disk.Within(x.tree.repo.root, location) ||
		slices.ContainsFunc(x.realPaths, func(dir string) bool { return disk.Within(dir, location) })
}

func (x *IndexFS) fsFor(location string) disk.FS {
	if x.isReal(location) {
		return disk.OS{}
	}
	return x.tree
}

// Lstat describes a file without following a final link.
func (x *IndexFS) Lstat(location string) (fs.FileInfo, error) {
	return x.fsFor(location).Lstat(location)
}

// ReadDir lists a folder.
func (x *IndexFS) ReadDir(location string) ([]fs.DirEntry, error) {
	return x.fsFor(location).ReadDir(location)
}

// Readlink returns the target of a link.
func (x *IndexFS) Readlink(location string) (string, error) {
	return x.fsFor(location).Readlink(location)
}

// Open opens a file for reading.
func (x *IndexFS) Open(location string) (fs.File, error) { return x.fsFor(location).Open(location) }

// Entry returns the mode and the blob that the index has at a location, or a mode of zero.
// isIndexed is false for a location that is read from the real file system.
func (x *IndexFS) Entry(location string) (mode fs.FileMode, id string, isIndexed bool) {
	if found, ok := x.tree.nodes[location]; ok && found.real == nil {
		return found.mode, found.id, true
	}
	return 0, "", !x.isReal(location)
}

// IsFiltered reports whether a file may be read from the work tree since a filter, such as LFS's, made its blob.
func (x *IndexFS) IsFiltered(location string) bool {
	filtered, err := x.tree.filtered()
	_, isFiltered := filtered[location]
	return isFiltered || err != nil
}

// AttributesDigest changes when the rules that give files a filter do. Asking git which files have one
// would take as long as all the rest of a cached check.
func (x *IndexFS) AttributesDigest() string {
	r := x.tree.repo
	var all []byte
	for _, location := range slices.Concat(
		x.attributeFiles, r.AttributeFiles(r.location(attributesFile)), []string{r.userFile("attributes")},
	) {
		_, id, _ := x.Entry(location)
		data, _ := disk.ReadFile(disk.OS{}, location) // git goes without one that it cannot read
		all = fmt.Appendf(all, "%q %s %q", location, id, data)
	}
	return digest.Exact(all)
}

// Close ends the process that reads objects.
func (x *IndexFS) Close() error { return x.tree.repo.Close() }
