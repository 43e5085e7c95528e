package reconcile

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/dedupe"
	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/run/history"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/state"
)

// transaction is a plan whose paths have been checked and found.
type transaction struct {
	files    files
	root     state.Root
	staging  *staging
	local    string // the location of the local folder, if it has a valid one
	steps    []step
	progress func(done, total int)

	stagedFolders sync.Map // location → func() error, which makes it once
}

// step is one file of a run.
type step struct {
	history.File
	place  disk.RealFile
	write  *plan.Write // nil in a rollback from a journal
	shared bool        // others write it too, so a revert needs its new bytes to merge with
}

func newTransaction(f files, root state.Root, p *plan.Plan) (*transaction, error) {
	t := &transaction{
		files: f, root: root, staging: &staging{files: f, token: newToken()}, steps: make([]step, len(p.Writes)),
	}
	deleted, keyed := map[string]bool{}, map[string]bool{}
	paths := make([]string, len(p.Writes))
	for i, write := range p.Writes {
		paths[i] = write.Path
		if write.Content == nil {
			deleted[write.Path] = true
		}
	}
	for _, change := range p.Changes {
		if len(change.Key) > 0 {
			keyed[change.Path] = true
		}
	}
	guard := disk.NewGuard(disk.Spelled(disk.OS{}, paths), root)
	if local, err := guard.Locate(root.LocalDir()); err == nil {
		t.local = local.Location
	}
	err := parallel.Each(len(t.steps), func(i int) (err error) {
		write, s := &p.Writes[i], &t.steps[i]
		*s = step{File: history.File{Path: write.Path, Before: write.Before}, write: write}
		s.shared = keyed[write.Path] || filepath.Ext(write.Path) == ".cue" // people edit a declaration too
		s.place, err = guard.LocateReal(write.Path, func(path string) bool { return deleted[path] })
		return err
	})
	if err != nil {
		return nil, dedupe.Errors(err)
	}
	return t, t.check()
}

// check compares what is there with what planning saw, but for the bytes, and notes the folders that come and go.
func (t *transaction) check() error {
	byLocation := make(map[string]*step, len(t.steps))
	for i := range t.steps {
		s := &t.steps[i]
		switch {
		case byLocation[s.place.Location] != nil:
			return badPlan(s.Path, "is written twice by one plan")
		case t.isReserved(s.place.Location):
			return badPlan(s.Path, "belongs to dotpack's lock, journal or history, so no plan may write it")
		}
		byLocation[s.place.Location] = s
		if s.write.Content == nil {
			t.notePruned(s, s.write.Prune)
		} else {
			s.Made = s.place.Missing
		}
	}
	for i := range t.steps {
		s := &t.steps[i]
		switch info := s.place.Info; {
		case info == nil && s.Before == "":
		case info != nil && info.Mode().IsRegular() && s.Before != "":
			s.Mode = info.Mode().Perm()
		case info != nil && info.IsDir() && s.Before == "" && t.vacates(s.place.Location, 1, byLocation):
			s.place.Info = nil
		default:
			return StaleError{s.Path}
		}
	}
	return nil
}

func (t *transaction) isReserved(location string) bool {
	if t.local == "" || len(location) < len(t.local) || !strings.EqualFold(location[:len(t.local)], t.local) {
		return false
	}
	rest, below := strings.CutPrefix(location[len(t.local):], string(filepath.Separator))
	first, _, _ := strings.Cut(rest, string(filepath.Separator))
	return rest == "" || below && slices.Contains(reserved(), strings.ToLower(first))
}

// vacates reports whether the run deletes all that is in a folder, and then has the folder pruned.
func (t *transaction) vacates(folder string, depth int, byLocation map[string]*step) bool {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		location := filepath.Join(folder, entry.Name())
		if s := byLocation[location]; s != nil && s.write.Content == nil && !entry.IsDir() {
			t.notePruned(s, max(depth, len(s.Pruned)))
		} else if !entry.IsDir() || !t.vacates(location, depth+1, byLocation) {
			return false
		}
	}
	return err == nil && len(entries) > 0
}

func (t *transaction) notePruned(s *step, count int) {
	s.Pruned = nil
	for _, folder := range enclosing(t.root, s.place.Location, count) {
		var mode fs.FileMode // zero for one that is missing already
		if info, err := os.Lstat(folder); err == nil {
			mode = info.Mode().Perm()
		}
		s.Pruned = append(s.Pruned, mode)
	}
}

func (t *transaction) entries() []history.File {
	entries := make([]history.File, len(t.steps))
	for i, s := range t.steps {
		entries[i] = s.File
	}
	return entries
}

// enclosing returns up to count folders around location, from the innermost. It stops below the root and below .git.
func enclosing(root state.Root, location string, count int) []string {
	var folders []string
	for dir := filepath.Dir(location); len(folders) < count; dir = filepath.Dir(dir) {
		if disk.Within(dir, root.Dir) || dir == filepath.Dir(dir) || filepath.Base(dir) == ".git" {
			break
		}
		folders = append(folders, dir)
	}
	return folders
}

// top returns what a rename puts in place for s: the outermost folder that the run creates, or else the file.
func (s *step) top(root state.Root) string {
	if made := enclosing(root, s.place.Location, s.Made); len(made) > 0 {
		return made[len(made)-1]
	}
	return s.place.Location
}

func badPlan(path, message string) error {
	return diag.Problem{Position: diag.Position{File: path}, Message: message, Mend: "make the plan again"}
}
