package reconcile

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/dotpack/dotpack/internal/disk"
)

// place changes the real files. Deletions go first, so that a file and a folder can trade places.
func (t *transaction) place(ctx context.Context) error {
	var deletions, renames []*step
	var pruned, touched []string
	placed := map[string]bool{}
	for i := range t.steps {
		s := &t.steps[i]
		top := s.top(t.root)
		if s.write.Content == nil {
			deletions = append(deletions, s)
			pruned = append(pruned, enclosing(t.root, top, len(s.Pruned))...)
		} else if !placed[top] {
			placed[top], renames = true, append(renames, s)
		}
		touched = append(touched, filepath.Dir(top))
	}
	err := each(ctx, len(deletions), false, func(i int) error {
		return cannotWrite(deletions[i].Path, t.delete(deletions[i]))
	})
	if err != nil {
		return err
	}
	if err := t.files.prune(pruned); err != nil {
		return err
	}
	err = each(ctx, len(renames), false, func(i int) error { return cannotWrite(renames[i].Path, t.rename(renames[i])) })
	if err != nil {
		return err
	}
	if err := t.staging.removeIn(ctx, t.staging.prepared()); err != nil {
		return err
	}
	return cannotWrite(t.root.Dir, t.files.syncFolders(slices.Concat(touched, parents(pruned))))
}

func (t *transaction) delete(s *step) error {
	if s.Before == "" {
		return nil
	}
	if err := stillAsPlanned(s); err != nil {
		return err
	}
	return t.files.remove(s.place.Location)
}

func (t *transaction) rename(s *step) error {
	top := s.top(t.root)
	if s.Before != "" {
		if err := stillAsPlanned(s); err != nil {
			return err
		}
		return t.files.rename(t.staging.stagedAt(top), top)
	}
	err := t.files.renameNew(t.staging.stagedAt(top), top)
	if errors.Is(err, fs.ErrExist) {
		return StaleError{s.Path}
	}
	return err
}

func stillAsPlanned(s *step) error {
	if _, same, err := hasHash(s.place.Location, s.Before); err != nil || same {
		return err
	}
	return StaleError{s.Path}
}

// hasHash reports whether location is a regular file with an exact hash, or is absent if the hash is empty.
func hasHash(location, hash string) (fs.FileInfo, bool, error) {
	info, err := os.Lstat(location)
	switch {
	case disk.IsAbsent(err):
		return nil, hash == "", nil
	case err != nil || hash == "" || !info.Mode().IsRegular():
		return info, false, disk.Explain(location, err)
	}
	actual, err := disk.ExactHash(disk.OS{}, location)
	return info, actual == hash, err
}

func parents(locations []string) []string {
	dirs := make([]string, len(locations))
	for i, location := range locations {
		dirs[i] = filepath.Dir(location)
	}
	return dirs
}
