package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/disk/statcache"
	"github.com/dotpack/dotpack/internal/git/gitrepo"
	"github.com/dotpack/dotpack/internal/run/history"
	"github.com/dotpack/dotpack/state"
)

// dotpack trusts the local folder: a journal there is rolled back, and a record says what dotpack may delete.
// That is safe only because this checkout wrote it, so a workspace does not open while git tracks such a file.
// What `git add --force` takes along from any project is only ignored: the lock, the caches and the history.

// trackedLocal is what git tracks in the local folder of a workspace that opens all the same.
type trackedLocal struct {
	problem diag.Problem
	runs    map[string]bool // the ids of the history's runs among it
}

// tolerate notes a tracked file, given by its path in the local folder, and reports whether dotpack can do without it.
func (t *trackedLocal) tolerate(name string) bool {
	if segments := strings.Split(name, "/"); len(segments) > 2 && segments[0] == history.Folder {
		t.runs[segments[1]] = true
		return true
	}
	isCache := strings.HasPrefix(name, "stat-") && !strings.Contains(name, "/")
	return isCache || slices.Contains([]string{".gitignore", "lock", "holder"}, name)
}

// CheckHistory refuses a history of which a part came through git, and readies the workspace for any other.
func (w *Workspace) CheckHistory() error {
	if w.trackedLocal == nil || len(w.trackedLocal.runs) == 0 {
		return w.anchorHistory()
	}
	return w.trackedLocal.problem
}

// OwnRuns yields the history's runs, oldest first. One that cannot be read, or that came through git, proves nothing
// about this checkout and is left out.
func (w *Workspace) OwnRuns() iter.Seq[*history.Record] {
	return func(yield func(*history.Record) bool) {
		log, err := history.Open(w.FS, w.Root)
		if err != nil {
			return
		}
		for _, id := range slices.Backward(log.IDs) {
			record, err := log.Record(id)
			cameThroughGit := w.trackedLocal != nil && w.trackedLocal.runs[id]
			if err == nil && !cameThroughGit && !yield(record) {
				return
			}
		}
	}
}

// TrackedLocalWarnings returns a warning if git tracks a file of the local folder.
func (w *Workspace) TrackedLocalWarnings() []diag.Problem {
	if w.trackedLocal == nil {
		return nil
	}
	return []diag.Problem{w.trackedLocal.problem}
}

// CacheFolder returns the local folder, if a cache may be kept there: it exists, it is this checkout's own,
// and the workspace reads the disk itself or git's index.
func (w *Workspace) CacheFolder() (string, bool) {
	_, isDisk := disk.Unamended(w.FS).(disk.OS)
	_, isIndex := w.FS.(*gitrepo.IndexFS)
	if !isDisk && !isIndex || w.trackedLocal != nil {
		return "", false
	}
	local, err := disk.NewGuard(disk.OS{}, w.Root).Locate(w.Root.LocalDir())
	if err != nil || local.Info == nil || !local.Info.IsDir() {
		return "", false
	}
	return local.Location, w.Root.User || local.Path == w.Root.LocalDir()
}

// untrackedFile in the local folder remembers that git tracked nothing there, for as long as no file comes or goes.
// Git replaces a file rather than rewriting it, so whatever it brings shows in the status of a folder.
const untrackedFile = "stat-untracked"

// checkLocal refuses a local folder of which a part came through git.
func (w *Workspace) checkLocal() error {
	named := w.Root.Abs(w.Root.LocalDir())
	parent, _, err := disk.Resolve(w.FS, filepath.Dir(named))
	if err != nil {
		return err
	}
	entry := filepath.Join(parent, filepath.Base(named)) // it may be a link, or a submodule
	if !w.Exists(entry) {
		return nil
	}
	local, info, err := disk.ResolveFrom(w.FS, parent, filepath.Base(named))
	if err != nil {
		return err
	}
	// No other machine can guess the key, so a cache that comes through git is not believed.
	key := func() string { return fmt.Sprint(statcache.Fingerprint(local), entry) }
	_, isPlain := disk.Unamended(w.FS).(disk.OS)
	cache := filepath.Join(local, untrackedFile)
	if _, known := statcache.Lookup(cache, key()); known && isPlain {
		return nil
	}
	places := [][2]string{{parent, entry}}
	if info != nil && info.IsDir() && (local != entry || w.Exists(filepath.Join(local, ".git"))) {
		places = append(places, [2]string{local, local})
	}
	var answersHold []func() bool
	for _, place := range places {
		holds, err := w.refuseTracked(place[0], place[1])
		if err != nil {
			return err
		} else if holds != nil {
			answersHold = append(answersHold, holds)
		}
	}
	if isPlain && w.trackedLocal == nil && len(answersHold) > 0 && (w.Root.User || local == named) {
		saveUntracked(local, key, answersHold)
	}
	return nil
}

// refuseTracked asks the repository around dir, if there is one.
// The function that it returns tells whether the answer still holds.
func (w *Workspace) refuseTracked(dir, location string) (holds func() bool, err error) {
	repo, err := gitrepo.Open(dir, w.Env)
	if errors.Is(err, gitrepo.ErrNoRepository) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer repo.Close()
	index, _ := repo.IndexState()
	asked := statcache.Fingerprint(index)
	names, err := repo.TrackedWithin(location)
	if len(names) == 0 {
		return func() bool {
			_, busy := repo.IndexState()
			return !busy && statcache.Fingerprint(index) == asked
		}, err
	}
	tracked := &trackedLocal{runs: map[string]bool{}}
	for _, name := range names {
		file := filepath.Join(repo.Root(), name)
		below, isBelow := (state.Root{Dir: location}).Rel(file)
		hadRuns := len(tracked.runs) > 0
		// The history holds copies of private files, so no commit may add it.
		isRefused := w.Staged || !isBelow || !tracked.tolerate(below)
		if isRefused || !hadRuns {
			tracked.problem = diag.Problem{
				Position: diag.Position{File: w.Display(file)},
				Message:  "is tracked by git, and dotpack obeys only what this checkout wrote in " + w.Root.LocalDir(),
				// The removal may take the folder's .gitignore along, and an apply puts that back.
				Mend: "delete what came through git with `" + w.removal(repo.Root(), location) +
					"`, run `dotpack apply`, and commit; do not just untrack it",
			}
		}
		if isRefused {
			return nil, tracked.problem
		}
	}
	w.trackedLocal = tracked
	return nil, nil
}

// removal returns the command that deletes the tracked files at location, and no others.
func (w *Workspace) removal(top, location string) string {
	if top == location { // it is a repository itself
		return "rm -rf " + shell.Word(location)
	}
	command := "git"
	if top != w.Dir {
		command += " -C " + shell.Word(top)
	}
	name, _ := filepath.Rel(top, location) // it lies below
	return command + " rm -rf --sparse " + shell.Word(":(icase)"+filepath.ToSlash(name))
}

func saveUntracked(local string, key func() string, answersHold []func() bool) {
	recorder, ok := statcache.Record(filepath.Join(local, untrackedFile))
	if !ok {
		return
	}
	defer recorder.Close()
	err := filepath.WalkDir(local, func(location string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_, err = recorder.ReadDir(location)
		}
		return err
	})
	for _, holds := range answersHold {
		if err != nil || !holds() {
			return
		}
	}
	recorder.Save(key(), nil)
}
