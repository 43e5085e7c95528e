package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/disk/statcache"
	"github.com/dotpack/dotpack/internal/git/gitrepo"
	"github.com/dotpack/dotpack/internal/run/history"
	"github.com/dotpack/dotpack/state"
)

// The local folder is believed without question: a journal is rolled back, and a record says what is ours to delete.
// That is safe only because this checkout wrote it, so a workspace does not open while git tracks such a file.
// What `git add --force` takes along from any project is only passed over: the lock, the caches and the history.

// trackedLocal is what git tracks in the local folder of a workspace that opens all the same.
type trackedLocal struct {
	problem diag.Problem
	runs    map[string]bool // the ids of the history's runs among it
}

// passOver notes a tracked file, given by its path in the local folder, and reports whether dotpack can do without it.
func (t *trackedLocal) passOver(name string) bool {
	if segments := strings.Split(name, "/"); len(segments) > 2 && segments[0] == history.Folder {
		t.runs[segments[1]] = true
		return true
	}
	return slices.Contains([]string{".gitignore", "lock", "holder"}, name) || strings.HasPrefix(name, "stat-") && !strings.Contains(name, "/")
}

// CheckHistory refuses a history of which a part came through git.
func (w *Workspace) CheckHistory() error {
	if w.trackedLocal == nil || len(w.trackedLocal.runs) == 0 {
		return nil
	}
	return w.trackedLocal.problem
}

// RunCameThroughGit reports whether git tracks a part of the history's run with the given id.
func (w *Workspace) RunCameThroughGit(id string) bool {
	return w.trackedLocal != nil && w.trackedLocal.runs[id]
}

// TrackedLocalWarnings returns a warning if git tracks a file of the local folder.
func (w *Workspace) TrackedLocalWarnings() []diag.Problem {
	if w.trackedLocal == nil {
		return nil
	}
	return []diag.Problem{w.trackedLocal.problem}
}

// verdictFile in the local folder remembers that git tracked nothing there, for as long as no file comes or goes.
// Git replaces a file rather than rewriting it, so whatever it brings shows in the status of a folder.
const verdictFile = "stat-untracked"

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
	// No other machine can guess the key, so a verdict that comes through git is not believed.
	key := func() string { return fmt.Sprint(statcache.Fingerprint(local), entry) }
	_, isPlain := disk.Unamended(w.FS).(disk.OS)
	verdict := filepath.Join(local, verdictFile)
	if _, known := statcache.Lookup(verdict, key()); known && isPlain {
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
		saveVerdict(local, key, answersHold)
	}
	return nil
}

// refuseTracked asks the repository around dir, if there is one. The function that it returns tells whether the answer still holds.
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
		isRefused := w.Staged || !isBelow || !tracked.passOver(below) // the history holds copies of private files, so no commit may add it
		if isRefused || !hadRuns {
			tracked.problem = diag.Problem{
				Position: diag.Position{File: w.Display(file)},
				Message:  "is tracked by git, and dotpack obeys only what this checkout wrote in " + w.Root.LocalDir(),
				// The removal may take the folder's .gitignore along, and an apply puts that back.
				Mend: "delete what came through git with `" + w.removal(repo.Root(), location) + "`, run `dotpack apply`, and commit; do not just untrack it",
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
		return "rm -rf " + text.ShellWord(location)
	}
	command := "git"
	if top != w.Dir {
		command += " -C " + text.ShellWord(top)
	}
	name, _ := filepath.Rel(top, location) // it lies below
	return command + " rm -rf --sparse " + text.ShellWord(":(icase)"+filepath.ToSlash(name))
}

func saveVerdict(local string, key func() string, answersHold []func() bool) {
	recorder, ok := statcache.Record(filepath.Join(local, verdictFile))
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
