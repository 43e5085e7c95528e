package workspace

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/git/gitrepo"
	"github.com/dotpack/dotpack/state"
)

// OtherExclusions returns the claims that this project has on git's exclude file in the other work trees.
// No answer that is in step depends on them, so they are read past the stat cache.
func (w *Workspace) OtherExclusions() []*state.Claim {
	var claims []*state.Claim
	for _, top := range w.otherWorkTrees() {
		root := state.Root{Dir: filepath.Join(top, w.Subdir())}
		entries, _ := disk.OS{}.ReadDir(root.Abs(root.RecordsDir(true)))
		for _, entry := range entries {
			name := root.RecordsDir(true) + "/" + entry.Name()
			data, _ := disk.ReadFile(disk.OS{}, root.Abs(name))
			record, _ := state.DecodeRecord(name, data, true) // a run in that work tree reports what cannot be read
			for i, claim := range record.Claims {
				if claim.Path == state.AnchorExclude {
					claims = append(claims, &record.Claims[i])
				}
			}
		}
	}
	return claims
}

func (w *Workspace) otherWorkTrees() []string {
	own, common, err := gitrepo.Dirs(disk.OS{}, w.Repo.Root())
	if err != nil {
		return nil
	}
	var tops []string
	if own != common {
		tops = append(tops, filepath.Dir(common))
	}
	entries, _ := disk.OS{}.ReadDir(filepath.Join(common, "worktrees"))
	for _, entry := range entries {
		dir := filepath.Join(common, "worktrees", entry.Name())
		if data, err := disk.ReadFile(disk.OS{}, filepath.Join(dir, "gitdir")); err == nil && dir != own {
			tops = append(tops, filepath.Dir(w.expandFrom(dir, strings.TrimSpace(string(data)))))
		}
	}
	return slices.DeleteFunc(tops, func(top string) bool { return top == w.Repo.Root() })
}
