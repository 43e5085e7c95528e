// Package workspace says where a command runs: the root of the project or of the user's home, its files,
// its repository, its hosts and its declarations.
package workspace

import (
	"cmp"
	"errors"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/git/gitrepo"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// The names of the declarations.
const (
	DeclarationName = "dotpack.cue"
	PersonalName    = "dotpack.local.cue"
)

// Options say where and how to run.
type Options struct {
	Dir      string // the working directory
	Scope    schema.Scope
	Env      []string
	Registry *adapters.Registry // the built-in hosts; nil means the default registry
	Offline  bool
	// Disk, if set, stands in for the real file system.
	Disk disk.FS
	// Tags are the values that the command line gives. They beat the remembered ones.
	Tags map[string]string
	// Notice, if set, gets a line for the user, such as whom a run is waiting for.
	Notice func(line string)
	// Progress, if set, is told what long work is under way. It may be called often.
	Progress func(what string)
}

// Getenv returns a variable of the environment.
func (o Options) Getenv(name string) string {
	for _, pair := range slices.Backward(o.Env) {
		key, v, _ := strings.Cut(pair, "=")
		if key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return v
		}
	}
	return ""
}

// Workspace is one project, or the user's own configuration.
type Workspace struct {
	Options
	// Registry has the built-in hosts, and those that the store defines.
	Registry *adapters.Registry
	FS       disk.FS
	Root     state.Root
	// Declaration is the location of dotpack.cue, which exists if Declared is set.
	Declaration string
	Declared    bool
	Home        string
	AgentsHome  string
	Repo        *gitrepo.Repo // nil outside a repository, and in the user scope
	// StoreTop is, in the user scope, the top of the repository that holds the store, if there is one.
	StoreTop string
	// Staged says that FS is git's index, after [Workspace.UseIndex].
	Staged bool
	// Checkout is nil unless the disk lacks executable bits or links.
	Checkout *gitrepo.Checkout
	// IsLeftOut, if set, reports whether a sparse checkout leaves a location out.
	IsLeftOut func(location string) bool

	own          ownHosts
	listing      *listing      // nil unless it comes from [Workspace.Listed]
	trackedLocal *trackedLocal // nil unless git tracks a file of the local folder
}

// Open is [Locate] for the commands that need a declaration.
func Open(options Options) (*Workspace, error) {
	w, err := Locate(options)
	if err == nil && !w.Declared {
		return nil, errors.Join(w.Undeclared(), w.Close())
	}
	return w, err
}

// Locate finds the workspace that the options mean. Without a declaration, it is where the
// nearest ledger is, or else at the top of the repository.
func Locate(options Options) (*Workspace, error) { return locate(options, false) }

// LocateOrStore is [Locate], but in the user's own store it gives the user scope.
func LocateOrStore(options Options) (*Workspace, error) {
	w, err := Locate(options)
	if errors.Is(err, ErrInStore) {
		options.Scope = schema.ScopeUser
		return Locate(options)
	}
	return w, err
}

// LocateOrBuiltIn is [LocateOrStore] for the commands that only ask about hosts, which work anywhere.
// Where no workspace opens it says why, and returns one that has the built-in hosts and no files.
func LocateOrBuiltIn(options Options) (*Workspace, error) {
	w, err := LocateOrStore(options)
	if err == nil {
		return w, nil
	}
	w = &Workspace{Options: options, Root: state.Root{User: options.Scope == schema.ScopeUser, Store: projectStore}}
	w.Registry = w.BuiltIn()
	if options.Notice != nil {
		cause := diag.All(err)[0]
		options.Notice("only the built-in hosts are known here: " + strings.TrimSpace(cause.File+" "+cause.Message))
	}
	return w, w.Registry.Validate()
}

// Here is the workspace whose root is the working directory itself, where a new declaration goes.
func Here(options Options) (*Workspace, error) { return locate(options, true) }

func locate(options Options, here bool) (*Workspace, error) {
	w := &Workspace{Options: options, FS: cmp.Or[disk.FS](options.Disk, disk.OS{})}
	w.Scope = cmp.Or(w.Scope, schema.ScopeProject)
	if w.Notice == nil {
		w.Notice = func(string) {}
	}
	if w.Progress == nil {
		w.Progress = func(string) {}
	}
	if err := errors.Join(w.BuiltIn().Validate(), w.findDirs()); err != nil {
		return nil, err
	}
	var err error
	if w.Scope == schema.ScopeUser {
		err = w.locateUser()
	} else {
		err = w.locateProject(here)
	}
	if err != nil {
		return nil, err
	}
	if err := w.checkLocal(); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	w.loadHosts()
	if err := errors.Join(w.anchorHomes(w.Registry.HomeVariables()), w.anchorJournal()); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	w.Declared = w.Exists(w.Declaration)
	return w, nil
}

// Close ends the git process that reading the index may have started.
func (w *Workspace) Close() error {
	if w.Repo == nil {
		return nil
	}
	return w.Repo.Close()
}

// UseIndex makes the workspace read what the next commit would hold, which has no personal declaration.
func (w *Workspace) UseIndex() error {
	if w.Repo == nil {
		return diag.Problem{
			Message: "there is no git index to check here",
			Mend:    "run this in a project inside a git repository, or drop --staged",
		}
	}
	index, err := w.Repo.Index()
	if err != nil {
		return err
	}
	w.FS, w.Staged, w.listing = index, true, nil
	w.loadHosts()
	w.Declared = w.Exists(w.Declaration)
	return w.checkLocal()
}

// Display returns a location as the user would name it: from the project's root, or from home.
func (w *Workspace) Display(location string) string {
	if !filepath.IsAbs(location) {
		return location
	}
	if path, ok := w.Root.Rel(location); ok && path != "" && !strings.HasPrefix(path, "$GIT_") {
		return path
	}
	if w.Repo != nil && disk.Within(w.Repo.Root(), location) {
		if relative, err := filepath.Rel(w.Root.Dir, location); err == nil {
			return filepath.ToSlash(relative)
		}
	}
	if path, ok := (state.Root{Dir: w.Home, User: true}).Rel(location); ok && w.Home != "" {
		return path
	}
	return location
}

// Subdir returns the project's folder relative to the top of its repository; usually empty.
func (w *Workspace) Subdir() string {
	if w.Repo == nil {
		return ""
	}
	subdir, _ := state.Root{Dir: w.Repo.Root()}.Rel(w.Root.Dir)
	return subdir
}

// Expand returns the location of a path in the declaration, which is relative to that file or starts with "~".
func (w *Workspace) Expand(path string) string {
	return w.expandFrom(filepath.Dir(w.Declaration), path)
}

// Argument returns the location of a path from the command line.
func (w *Workspace) Argument(path string) string { return w.expandFrom(w.Dir, path) }

// ReadArgument returns the bytes of a file that the command line names, from the real file system.
func (w *Workspace) ReadArgument(path string) ([]byte, error) {
	if err := w.checkArgument(path); err != nil {
		return nil, err
	}
	data, err := disk.ReadFile(disk.OS{}, w.Argument(path))
	if disk.IsAbsent(err) {
		return nil, diag.Problem{
			Position: diag.Position{File: path},
			Message:  "there is no such file",
			Mend:     "check the path",
		}
	}
	return data, err
}

func (w *Workspace) expandFrom(dir, path string) string {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path)+"/", "~/"); ok {
		return filepath.Join(w.Home, rest)
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// Exists reports whether anything is at a location. The stat cache notes the answer.
func (w *Workspace) Exists(location string) bool {
	_, err := w.FS.Lstat(location)
	return err == nil
}
