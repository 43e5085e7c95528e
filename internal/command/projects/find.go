package projects

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/git/gitrepo"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// Find opens every project at or below the working directory; with staged, those that git's index has.
func Find(options workspace.Options, staged bool) (Projects, error) {
	return open(options, func() ([]Folder, error) { return Folders(options, staged) })
}

// FindAcross is [Find], but where the working directory is in no repository, it enters those below.
func FindAcross(options workspace.Options) (Projects, error) {
	return open(options, func() ([]Folder, error) { return foldersAcross(options) })
}

func open(options workspace.Options, find func() ([]Folder, error)) (Projects, error) {
	if options.Scope == schema.ScopeUser {
		return nil, diag.Problem{
			Message: "--recursive covers projects, and the user scope is none",
			Mend:    "drop one of the two flags",
		}
	}
	folders, err := find()
	if err != nil {
		return nil, err
	}
	if len(folders) == 0 {
		return nil, diag.Problem{
			Message: "there is no " + workspace.DeclarationName + " in this folder or below it",
			Mend:    "run this from the top of the repository, or start one with `dotpack init`",
		}
	}
	all := make(Projects, len(folders))
	for i, folder := range folders {
		options.Dir, all[i] = folder.Location, &Project{Dir: folder.Name, Err: folder.err}
		if folder.err == nil {
			all[i].Workspace, all[i].Err = workspace.Here(options)
		}
	}
	return all, nil
}

// Folder is where a project lies.
type Folder struct {
	Name     string // from the working directory, with slashes
	Location string

	err error // why a repository there could not be searched
}

// Folders is the one rule for what counts as a project at or below the working directory. It opens none of them.
func Folders(options workspace.Options, staged bool) (folders []Folder, err error) {
	top, err := workspace.Here(options)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, top.Close()) }()
	files, err := declarations(top, staged)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		dir := filepath.Dir(file)
		name, _ := filepath.Rel(top.Dir, dir) // it lies below
		folder := Folder{Name: filepath.ToSlash(name), Location: dir}
		isInStore := dir == top.AgentsHome || strings.Contains("/"+folder.Name+"/", "/"+top.Root.Store+"/")
		if !isInStore && isCheckedOut(dir) && !isInstalled(top, file) {
			folders = append(folders, folder)
		}
	}
	slices.SortFunc(folders, byName)
	return folders, nil
}

func byName(a, b Folder) int {
	return strings.Compare(strings.TrimSuffix(a.Name, "."), strings.TrimSuffix(b.Name, "."))
}

func foldersAcross(options workspace.Options) ([]Folder, error) {
	top, err := workspace.Here(options)
	if err != nil {
		return nil, err
	}
	folders, err := Folders(options, false)
	if err := errors.Join(err, top.Close()); err != nil || top.Repo != nil {
		return folders, err
	}
	roots, err := gitrepo.Roots(top.Dir)
	if err != nil {
		return nil, err
	}
	roots = slices.DeleteFunc(roots, func(root string) bool { return disk.Within(top.AgentsHome, root) })
	found := parallel.Map(roots, func(root string) []Folder {
		inner := options
		inner.Dir = root
		name, _ := filepath.Rel(top.Dir, root) // it lies below
		name = filepath.ToSlash(name)
		folders, err := Folders(inner, false)
		if err != nil {
			return []Folder{{Name: name, Location: root, err: err}}
		}
		for i := range folders {
			folders[i].Name = path.Join(name, folders[i].Name)
		}
		return folders
	})
	folders = append(folders, slices.Concat(found...)...)
	slices.SortFunc(folders, byName)
	return folders, nil
}

func declarations(top *workspace.Workspace, staged bool) ([]string, error) {
	switch {
	case staged:
		return stagedDeclarations(top)
	case top.Repo != nil:
		return top.Repo.Find(workspace.DeclarationName)
	}
	return gitrepo.Walk(top.Dir, workspace.DeclarationName)
}

// stagedDeclarations also finds one that has since left the work tree. It leaves top reading the index,
// unless there is nothing below top to tell apart: each commit comes this way.
func stagedDeclarations(top *workspace.Workspace) ([]string, error) {
	if top.Repo == nil {
		return nil, top.UseIndex() // which explains that there is none
	}
	files, err := top.Repo.FindStaged(workspace.DeclarationName)
	files = slices.DeleteFunc(files, func(file string) bool { return !disk.Within(top.Dir, file) })
	if err != nil || len(files) == 0 || slices.Equal(files, []string{top.Declaration}) {
		return files, err
	}
	if err := top.UseIndex(); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(files, func(file string) bool {
		_, err := top.FS.Lstat(file) // the index lists, and does not hold, a file that is only about to be added
		return err != nil
	}), nil
}

// isCheckedOut is false for a project that a sparse checkout leaves out.
func isCheckedOut(dir string) bool {
	info, err := os.Stat(dir)
	return err == nil && info.IsDir()
}

// isInstalled reports whether a declaration is only a file that an overlay installed, which nobody chose to apply.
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
