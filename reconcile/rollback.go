package reconcile

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/history"
	"github.com/dotpack/dotpack/state"
)

// rollback undoes a run from wherever it stopped. It touches only a file that is just as the run left it.
type rollback struct {
	files files
	root  state.Root
	token string
	steps []step
}

// restore must come before removeStaged: a staged file that is still there shows that its rename never happened,
// whatever the real file holds now.
func (r *rollback) restore(saved *history.Content) error {
	var created, changed []*step
	var made, touched []string
	for i := range r.steps {
		s := &r.steps[i]
		top := s.top(r.root)
		if s.After != "" {
			if _, err := os.Lstat(temporary(top, r.token)); err == nil {
				continue
			}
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
	err = each(ctx, len(changed), true, func(i int) error { return cannotWrite(changed[i].Path, r.putBack(changed[i], saved)) })
	if err != nil {
		return err
	}
	return cannotWrite(r.root.Dir, r.files.syncFolders(touched))
}

func (r *rollback) remove(s *step) error {
	if _, ours, err := holds(s.place.Location, s.After); !ours {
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
		staged := r.temporary(folder)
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

func (r *rollback) temporary(location string) string { return temporary(location, r.token+"-old") }

func (r *rollback) putBack(s *step, saved *history.Content) error {
	location := s.place.Location
	staged := r.temporary(location)
	if err := r.files.remove(staged); err != nil {
		return err
	}
	info, ours, err := holds(location, s.After)
	if !ours {
		return err
	}
	data, err := saved.Read(s.Old, s.Before)
	if err != nil {
		return err
	}
	mode := s.Mode.Perm()
	if info != nil && info.Mode().Perm() != s.NewMode {
		mode = info.Mode().Perm() // the run did not set it
	}
	err = r.files.write(staged, attributes{mode: mode, exact: true, owner: info, sync: true}, func(out io.Writer) error {
		_, err := out.Write(data)
		return err
	})
	switch {
	case err == nil && info != nil:
		err = r.files.rename(staged, location)
	case err == nil:
		err = r.files.renameNew(staged, location)
	}
	if err == nil {
		return nil
	}
	if disk.IsAbsent(err) || errors.Is(err, fs.ErrExist) { // someone has taken its folder or its place
		err = nil
	}
	return errors.Join(err, r.files.remove(staged))
}

func (r *rollback) removeStaged() error {
	removed := map[string]bool{}
	for i := range r.steps {
		s := &r.steps[i]
		if top := s.top(r.root); !removed[top] {
			removed[top] = true
			if err := r.files.removeAll(temporary(top, r.token)); err != nil {
				return cannotWrite(s.Path, err)
			}
		}
	}
	return nil
}
