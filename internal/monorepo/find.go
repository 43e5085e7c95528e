package monorepo

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/gitrepo"
	"github.com/dotpack/dotpack/internal/workspace"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// Find opens every project at or below the working directory; with staged, those that git's index has.
func Find(options workspace.Options, staged bool) (_ Projects, err error) {
	if options.Scope == schema.ScopeUser {
		return nil, diag.Problem{Message: "--recursive covers projects, and the user scope is none", Mend: "drop one of the two flags"}
	}
	top, err := workspace.Here(options)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, top.Close()) }()
	files, err := declarations(top, staged)
	if err != nil {
		return nil, err
	}
	var all Projects
	for _, file := range files {
		if dir := filepath.Dir(file); dir != top.AgentsHome && !isInstalled(top, file) {
			name, _ := filepath.Rel(top.Dir, dir) // it lies below
			p := &Project{Dir: filepath.ToSlash(name)}
			options.Dir = dir
			p.Workspace, p.Err = workspace.Here(options)
			all = append(all, p)
		}
	}
	if len(all) == 0 {
		return nil, diag.Problem{Message: "there is no " + workspace.DeclarationName + " in this folder or below it", Mend: "run this from the top of the repository, or start one with `dotpack init`"}
	}
	slices.SortFunc(all, func(a, b *Project) int {
		return strings.Compare(strings.TrimSuffix(a.Dir, "."), strings.TrimSuffix(b.Dir, "."))
	})
	return all, nil
}

func declarations(top *workspace.Workspace, staged bool) ([]string, error) {
	switch {
	case staged:
		if err := top.UseIndex(); err != nil {
			return nil, err
		}
		return walkIndex(top.FS, top.Dir, true), nil
	case top.Repo != nil:
		return top.Repo.Find(workspace.DeclarationName)
	}
	return gitrepo.Walk(top.Dir, workspace.DeclarationName)
}

// walkIndex also finds a declaration that is staged and has since left the work tree.
func walkIndex(index disk.FS, dir string, isTop bool) []string {
	if _, err := index.Lstat(filepath.Join(dir, ".git")); err == nil && !isTop {
		return nil
	}
	var found []string
	entries, _ := index.ReadDir(dir) // only a folder with nothing staged in it fails
	for _, entry := range entries {
		if location := filepath.Join(dir, entry.Name()); entry.IsDir() && entry.Name() != ".git" {
			found = append(found, walkIndex(index, location, false)...)
		} else if entry.Name() == workspace.DeclarationName {
			found = append(found, location)
		}
	}
	return found
}

// isInstalled reports whether a declaration is only a file that an overlay brought along, which nobody chose to apply.
// Such files land in a project's hidden folders.
func isInstalled(top *workspace.Workspace, file string) bool {
	for dir := filepath.Dir(file); dir != top.Dir && disk.Within(top.Dir, dir); dir = filepath.Dir(dir) {
		if !strings.HasPrefix(filepath.Base(dir), ".") {
			continue
		}
		root := state.Root{Dir: filepath.Dir(dir)}
		path, _ := root.Rel(file)
		ledger, err := plan.ReadLedger(top.FS, root)
		if err != nil || slices.ContainsFunc(ledger.Claims(), func(claim *state.Claim) bool { return claim.Path == path }) {
			return true // a ledger that cannot be read is its own project's error
		}
	}
	return false
}
