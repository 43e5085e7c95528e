package workspace

import (
	"cmp"
	"path/filepath"
	"runtime"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/git/gitrepo"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

const projectStore = ".agents"

// ErrInStore means that a project was asked for in the user's own store.
var ErrInStore error = diag.Problem{Message: "this folder is your own store, and no project", Mend: "add --scope user"}

// findDirs resolves the working directory, the home and the user's store.
func (w *Workspace) findDirs() error {
	given := w.Dir
	dir, err := filepath.Abs(given)
	if err != nil {
		return err
	}
	dir, info, err := disk.Resolve(w.FS, dir)
	if err != nil {
		return err
	} else if info == nil || !info.IsDir() {
		return diag.Problem{Position: diag.Position{File: given}, Message: "is not a folder", Mend: "name one that exists"}
	}
	w.Dir = dir
	home := w.Getenv("HOME")
	if runtime.GOOS == "windows" {
		home = cmp.Or(w.Getenv("USERPROFILE"), home)
	}
	if w.Home, err = w.realDir(home); err != nil {
		return err
	}
	store := w.Getenv("AGENTS_HOME")
	if store == "" && w.Home != "" {
		store = filepath.Join(w.Home, projectStore)
	}
	w.AgentsHome, err = w.realDir(store)
	return err
}

func (w *Workspace) realDir(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	dir, _, err := disk.Resolve(w.FS, w.expandFrom(w.Dir, path))
	return dir, err
}

func (w *Workspace) locateProject(here bool) error {
	top := gitrepo.Root(w.FS, w.Dir)
	dir := w.Dir
	if !here {
		dir = cmp.Or(w.nearest(DeclarationName, top), w.nearest(".dotpack", top), top, w.Dir)
	}
	if dir == w.AgentsHome { // its ledger is the user's, whose paths mean something else
		return ErrInStore
	}
	w.Root = state.Root{Dir: dir, Store: projectStore}
	w.Declaration = filepath.Join(dir, DeclarationName)
	if top == "" {
		return nil
	}
	var err error
	if w.Repo, err = gitrepo.Open(dir, w.Env); err != nil {
		return err
	}
	if exclude, err := w.Repo.ExcludeFile(); err == nil {
		w.Root.Anchors = map[string]string{state.AnchorExclude: exclude}
	}
	if w.FS, w.IsLeftOut, err = w.Repo.Sparse(w.FS); err != nil {
		return err
	}
	if w.Checkout = w.Repo.Checkout(); w.Checkout != nil {
		w.FS = w.Checkout.Over(w.FS)
	}
	return nil
}

// nearest returns the first folder, from the working directory up to top, that holds name.
// The user's store is no project.
func (w *Workspace) nearest(name, top string) string {
	for dir := w.Dir; ; dir = filepath.Dir(dir) {
		if dir != w.AgentsHome && w.Exists(filepath.Join(dir, name)) {
			return dir
		}
		if dir == top || dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// Undeclared returns the error for a workspace without a declaration.
func (w *Workspace) Undeclared() error {
	if w.Scope == schema.ScopeUser {
		return diag.Problem{
			Message: "there is no " + w.Display(w.Declaration),
			Mend:    "run `dotpack init --scope user` to write one",
		}
	}
	return diag.Problem{
		Message: "there is no " + DeclarationName + " in this folder or above it",
		Mend:    "run `dotpack init` to start one, or `dotpack import --in-place` to adopt the configuration that is here",
	}
}
