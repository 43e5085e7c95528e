package reconcile

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/run/history"
	"github.com/dotpack/dotpack/state"
)

// oldSuffix ends the token of a rollback, so that its temporary files differ from the run's.
const oldSuffix = "-old"

// rollback undoes a run from wherever it stopped. Of a file that someone has edited since,
// it takes out only the run's part, and only if the file is a shared one.
type rollback struct {
	files   files
	root    state.Root
	token   string
	steps   []step
	changes []history.Change
}

// restore must come before removeStaged: a staged file that is still there shows that its rename never happened,
// whatever the real file holds now.
func (r *rollback) restore(saved *history.Content) error {
	var created, changed, placed []*step
	old := &staging{files: r.files, token: r.token + oldSuffix}
	if err := old.removeIn(context.Background(), r.folders()); err != nil { // left by a rollback that was killed
		return err
	}
	var made, touched []string
	for i := range r.steps {
		s := &r.steps[i]
		top := s.top(r.root)
		if s.After != "" {
			if r.isStaged(top) {
				continue
			}
			placed = append(placed, s)
		}
		if s.Before != "" {
			changed = append(changed, s)
		} else if s.After != "" {
			created = append(created, s)
			made = append(made, enclosing(r.root, s.place.Location, s.Made)...)
		}
		touched = append(touched, filepath.Dir(top), filepath.Dir(s.place.Location))
	}
	ctx := context.Background() // Ctrl-C is what may have asked for this
	err := each(ctx, len(created), false, func(i int) error { return cannotWrite(created[i].Path, r.remove(created[i])) })
	if err != nil {
		return err
	}
	if err := r.takeOut(ctx, placed, saved, old); err != nil {
		return err
	}
	if err := r.files.prune(made); err != nil {
		return err
	}
	remade := map[string]bool{}
	for _, s := range changed {
		if err := r.remakeFolders(s, remade); err != nil {
			return cannotWrite(s.Path, err)
		}
		touched = append(touched, parents(enclosing(r.root, s.place.Location, len(s.Pruned)))...)
	}
	err = each(ctx, len(changed), true, func(i int) error {
		return cannotWrite(changed[i].Path, r.putBack(changed[i], saved, old))
	})
	if err = errors.Join(err, old.removeIn(ctx, old.prepared())); err != nil {
		return err
	}
	return cannotWrite(r.root.Dir, r.files.syncFolders(touched))
}

func (r *rollback) isStaged(top string) bool {
	locations := []string{(&staging{token: r.token}).stagedAt(top), beside(top, r.token)}
	return slices.ContainsFunc(locations, func(location string) bool {
		_, err := os.Lstat(location)
		return err == nil
	})
}

// folders returns those in which the run, or a rollback of it, may have staged something.
func (r *rollback) folders() []string {
	var folders []string
	for i := range r.steps {
		folders = append(folders, filepath.Dir(r.steps[i].top(r.root)), filepath.Dir(r.steps[i].place.Location))
	}
	return sets.Union(folders)
}

func (r *rollback) remove(s *step) error {
	if _, ours, err := hasHash(s.place.Location, s.After); !ours {
		return err
	}
	return r.files.remove(s.place.Location)
}

// remakeFolders gives each folder its mode under a temporary name, so that no crash leaves one with another.
func (r *rollback) remakeFolders(s *step, done map[string]bool) error {
	for i, folder := range slices.Backward(enclosing(r.root, s.place.Location, len(s.Pruned))) {
		if done[folder] {
			continue
		}
		done[folder] = true
		staged := beside(folder, r.token+oldSuffix) // git shows no empty folder
		if err := r.files.remove(staged); err != nil {
			return err
		}
		if _, err := os.Lstat(folder); err == nil {
			continue
		}
		err := r.files.mkdir(staged, 0o700)
		if err == nil {
			err = r.files.chmod(staged, s.Pruned[i].Perm()|0o700)
		}
		if err == nil {
			err = r.files.renameNew(staged, folder)
		}
		if err != nil {
			return unlessAbsent(err) // someone has removed or replaced what was around it
		}
	}
	return nil
}

func (r *rollback) putBack(s *step, saved *history.Content, old *staging) error {
	info, ours, err := hasHash(s.place.Location, s.After)
	if !ours {
		return err
	}
	data, err := saved.Read(s.Old, s.Before)
	if err != nil {
		return err
	}
	return r.replace(s, info, data, old)
}

// replace puts data in the place of the file that info describes, or of none.
func (r *rollback) replace(s *step, info fs.FileInfo, data []byte, old *staging) error {
	location, mode := s.place.Location, s.Mode.Perm()
	if info != nil && (s.Before == "" || info.Mode().Perm() != s.NewMode) {
		mode = info.Mode().Perm() // the run did not change it
	}
	staged, err := old.prepare(location)
	if err == nil {
		err = r.files.write(staged, attributes{mode: mode, exact: true, owner: info, sync: true}, func(out io.Writer) error {
			_, err := out.Write(data)
			return err
		})
	}
	switch {
	case err == nil && info != nil:
		err = r.files.rename(staged, location)
	case err == nil:
		err = r.files.renameNew(staged, location)
	}
	if disk.IsAbsent(err) || errors.Is(err, fs.ErrExist) { // someone has taken its folder or its place
		return nil
	}
	return err
}

func (r *rollback) removeStaged() error {
	if err := (&staging{files: r.files, token: r.token}).removeIn(context.Background(), r.folders()); err != nil {
		return err
	}
	removed := map[string]bool{}
	for i := range r.steps {
		s := &r.steps[i]
		if top := s.top(r.root); !removed[top] {
			removed[top] = true
			if err := r.files.removeAll(beside(top, r.token)); err != nil {
				return cannotWrite(s.Path, err)
			}
		}
	}
	return nil
}
