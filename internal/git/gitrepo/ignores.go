package gitrepo

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/disk"
)

const ignoreFile = ".gitignore"

// Ignores tells what git ignores, in whichever repository holds a file. It reads the rules itself,
// through a [disk.FS], so that it needs no git program and the stat cache sees all that an answer
// depends on. It remembers what it reads. It is safe for concurrent use.
type Ignores struct {
	// Staged is the root of a work tree that is read from its index, where nothing is ignored.
	Staged string

	fsys    disk.FS
	env     []string
	folders sync.Map // by location, a func() *folderRules

	mu   sync.Mutex
	errs []error
}

// NewIgnores returns the rules as fsys has them. A nil env is this process's.
func NewIgnores(fsys disk.FS, env []string) *Ignores { return &Ignores{fsys: fsys, env: env} }

// Ignored returns those of the files that git ignores. They need not exist. A tracked file is never ignored.
// It works without the git program.
func (r *Repo) Ignored(locations []string) (map[string]bool, error) {
	ignored, ignores := map[string]bool{}, NewIgnores(disk.OS{}, r.env)
	for _, location := range r.byName(locations) {
		info, err := os.Lstat(location)
		if ignores.Rule(location, err == nil && info.IsDir()) != nil {
			ignored[location] = true
		}
	}
	return ignored, ignores.Err()
}

// workTree is what the folders of one repository share.
type workTree struct {
	*Repo
	settings
	// Both give the names in the index. The first makes the stat cache record the index.
	tracked, trackedUnrecorded func() nameSet
}

// folderRules is a folder with the rules in force in it. Outside a repository it is nil.
type folderRules struct {
	tree     *workTree
	name     string         // from the root, such as "docs/guide/"; empty for the root
	rules    []scopedRules  // lowest precedence first
	excluded *diag.Position // the rule that covers the folder itself
}

// scopedRules is an ignore file, and the name of the folder that its patterns are relative to.
type scopedRules struct {
	*ruleFile
	folder string
}

// Err returns the errors from reading rules. The answers given so far ignored those rules.
func (x *Ignores) Err() error {
	x.mu.Lock()
	defer x.mu.Unlock()
	return errors.Join(x.errs...)
}

func (x *Ignores) fail(err error) {
	if err != nil {
		x.mu.Lock()
		defer x.mu.Unlock()
		x.errs = append(x.errs, err)
	}
}

// Rule returns the line by which git ignores a location, or nil. It need not exist.
// A file that is tracked is never ignored, and nor is a folder that holds one.
func (x *Ignores) Rule(location string, isDir bool) *diag.Position {
	if rule := x.match(location, isDir); rule != nil && !x.Tracks(location) {
		return rule
	}
	return nil
}

// Tracks reports whether the index has a file at or below a location.
func (x *Ignores) Tracks(location string) bool {
	folder := x.folder(filepath.Dir(location), nil)
	return folder != nil && folder.tree.tracked().hasWithin(folder.nameOf(location))
}

// TracksUnrecorded is [Ignores.Tracks] for an answer on which no cached result depends.
func (x *Ignores) TracksUnrecorded(location string) bool {
	folder := x.folder(filepath.Dir(location), nil)
	return folder != nil && folder.tree.trackedUnrecorded().hasWithin(folder.nameOf(location))
}

// IsAbsentSubmodule reports whether a folder with these entries is a submodule that is not checked out.
func (x *Ignores) IsAbsentSubmodule(dir string, entries []fs.DirEntry) bool {
	if len(entries) == 1 && entries[0].Name() == ".git" { // how IndexFS shows one
		return !disk.Holds(dir)(".git")
	}
	folder := x.folder(filepath.Dir(dir), nil)
	if len(entries) > 0 || folder == nil {
		return false
	}
	_, err := x.fsys.Lstat(folder.tree.location(".gitmodules"))
	return err == nil && folder.tree.tracked().has(folder.nameOf(dir))
}

// InRepository reports whether a location lies in a work tree.
func (x *Ignores) InRepository(location string) bool {
	return x.folder(filepath.Dir(location), nil) != nil
}

// NoteEntries records a folder's entries, sorted by name. That saves looking for a .gitignore and a .git in it.
func (x *Ignores) NoteEntries(dir string, entries []fs.DirEntry) {
	x.folder(dir, disk.Lists(entries))
}

func (x *Ignores) match(location string, isDir bool) *diag.Position {
	folder := x.folder(filepath.Dir(location), nil)
	if folder == nil {
		return nil
	}
	if folder.excluded != nil {
		return folder.excluded
	}
	name := folder.nameOf(location)
	for _, file := range slices.Backward(folder.rules) {
		if rule := file.last(name[len(file.folder):], isDir); rule != nil && rule.negated {
			return nil
		} else if rule != nil {
			return file.position(rule)
		}
	}
	return nil
}

func (f *folderRules) nameOf(location string) string {
	return f.name + f.tree.fold(filepath.Base(location))
}

func (t *workTree) fold(name string) string {
	if t.ignoreCase {
		return strings.ToLower(name)
	}
	return name
}

// folder returns the rules in dir. contains tests for a name in it, and is nil if they are not known.
func (x *Ignores) folder(dir string, contains func(name string) bool) *folderRules {
	read, known := x.folders.Load(dir)
	if !known {
		read, _ = x.folders.LoadOrStore(dir, sync.OnceValue(func() *folderRules {
			return x.readFolder(dir, func(name string) bool { return contains == nil || contains(name) })
		}))
	}
	return read.(func() *folderRules)()
}

func (x *Ignores) readFolder(dir string, mayContain func(name string) bool) *folderRules {
	if dir == x.Staged {
		return nil
	}
	var folder *folderRules
	if mayContain(".git") && IsRoot(x.fsys, dir) {
		folder = x.readRoot(dir)
	}
	if folder == nil && dir != filepath.Dir(dir) {
		if parent := x.folder(filepath.Dir(dir), nil); parent != nil {
			folder = &folderRules{
				tree:     parent.tree,
				name:     parent.nameOf(dir) + "/",
				rules:    parent.rules,
				excluded: x.match(dir, true),
			}
		}
	}
	if folder != nil && folder.excluded == nil && mayContain(ignoreFile) {
		location := filepath.Join(dir, ignoreFile)
		info, _ := x.fsys.Lstat(location) // git follows no link here
		data, err := readResolved(x.fsys, location, info)
		x.fail(err)
		folder.add(location, data)
	}
	return folder
}

// readRoot returns nil for a .git file that leads nowhere.
func (x *Ignores) readRoot(dir string) *folderRules {
	repo, err := Open(dir, x.env)
	if err != nil || repo.root != dir {
		return nil
	}
	tree := &workTree{Repo: repo}
	tree.settings, err = repo.settings(x.fsys)
	x.fail(err)
	tree.trackedUnrecorded = sync.OnceValue(func() nameSet {
		names, err := repo.trackedSet(tree.fold)
		x.fail(err)
		return names
	})
	tree.tracked = sync.OnceValue(func() nameSet {
		_, _ = x.fsys.Lstat(repo.indexFile())
		return tree.trackedUnrecorded()
	})
	root := &folderRules{tree: tree}
	for _, location := range []string{tree.excludesFile, filepath.Join(repo.commonDir, "info", "exclude")} {
		data, err := readOptional(x.fsys, location)
		x.fail(err)
		root.add(location, data)
	}
	return root
}

func (f *folderRules) add(location string, data []byte) {
	if file := parseRules(location, data, f.tree.ignoreCase); file != nil {
		f.rules = append(slices.Clip(f.rules), scopedRules{file, f.name})
	}
}
