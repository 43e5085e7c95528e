package disk

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/dotpack/dotpack/internal/base/text"
)

// IsGitName reports whether a name is .git, in any of the spellings by which Windows and macOS reach it.
func IsGitName(name string) bool {
	name = Fold(name)
	return name == ".git" || name == "git~1"
}

// Fold returns a file name as the most lenient disk takes it: in lower case, and without what Windows or macOS
// ignore. ".GIT. " and ".git::$DATA" both become ".git".
func Fold(name string) string {
	name, _, _ = strings.Cut(name, ":")
	name = strings.Map(func(r rune) rune {
		if r >= 0x200c && r <= 0x206f || text.IsBOM(r) {
			return -1
		}
		return r
	}, name)
	return strings.ToLower(strings.TrimRight(name, ". "))
}

// IsGitFolder reports whether a folder is one in which git keeps a repository, given a test for the names in it.
// It can have any name, as after `git init --separate-git-dir`.
func IsGitFolder(has func(name string) bool) bool {
	return has("HEAD") && (has("objects") && has("refs") || has("commondir"))
}

// Holds returns a test for the names in a folder of the real disk. Git's folders are never staged or
// previewed, and a look for them through an [FS] would add a stat for each folder to every cached run.
func Holds(dir string) func(name string) bool {
	return func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err == nil
	}
}

// Lists returns a test for the names in a folder, given its entries in the order of [FS.ReadDir].
func Lists(entries []fs.DirEntry) func(name string) bool {
	return func(name string) bool {
		byName := func(entry fs.DirEntry, name string) int { return strings.Compare(entry.Name(), name) }
		_, found := slices.BinarySearchFunc(entries, name, byName)
		return found
	}
}

// gitFolders remembers which folders belong to git. It is safe for concurrent use.
type gitFolders struct{ known sync.Map }

// contain reports whether a location without links is a git folder, or lies in one.
// A work tree that lies in a git folder, as beside a bare clone's objects, is no part of it.
func (g *gitFolders) contain(location string) bool {
	if known, ok := g.known.Load(location); ok {
		return known.(bool)
	}
	has, parent := Holds(location), filepath.Dir(location)
	inside := IsGitName(filepath.Base(location)) || IsGitFolder(has) ||
		parent != location && g.contain(parent) && !has(".git")
	g.known.Store(location, inside)
	return inside
}
