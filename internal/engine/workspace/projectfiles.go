package workspace

import (
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/git/gitrepo"
)

// ProjectFiles returns the paths of a project's files and links, sorted. It leaves out what git ignores, nested
// repositories and subfolders that are projects of their own. Without git it may stop early, and then reports false.
func (w *Workspace) ProjectFiles() (paths []string, isWhole bool) {
	if w.Repo != nil {
		paths, isWhole = w.Repo.Files(w.Root.Dir)
	}
	if !isWhole {
		paths, isWhole = w.walkFiles()
	}
	slices.Sort(paths)
	paths = slices.Compact(paths)
	var projects []string
	for _, name := range paths {
		if dir := path.Dir(name); path.Base(name) == DeclarationName && dir != "." && dir != w.Root.Store {
			projects = append(projects, strings.TrimSuffix(dir, "/"+w.Root.Store))
		}
	}
	return slices.DeleteFunc(paths, func(name string) bool {
		return slices.ContainsFunc(projects, func(dir string) bool { return disk.PathWithin(dir, name) })
	}), isWhole
}

// walkFiles goes through the upper folders first, so that the bound cuts off only what lies deep.
func (w *Workspace) walkFiles() (paths []string, isWhole bool) {
	folders := []string{"."}
	for i := 0; i < len(folders); i++ {
		if len(paths)+len(folders) > limit.Files {
			return paths, false
		}
		entries, _ := w.FS.ReadDir(w.Root.Abs(folders[i])) // no host can read it either
		for _, entry := range entries {
			switch name := path.Join(folders[i], entry.Name()); {
			case disk.IsGitName(entry.Name()) || entry.Name() == "node_modules":
			case !entry.IsDir():
				paths = append(paths, name)
			case !gitrepo.IsRoot(w.FS, w.Root.Abs(name)):
				folders = append(folders, name)
			}
		}
	}
	return paths, true
}
