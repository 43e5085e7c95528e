package reconcile

import (
	"bytes"
	"context"
	"errors"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/run/history"
	"github.com/dotpack/dotpack/internal/run/merge"
)

// takeOut removes the run's part from the shared files that were placed, and that someone has edited since.
// Left there without its record, that part would look like the user's own.
func (r *rollback) takeOut(ctx context.Context, placed []*step, saved *history.Content, old *staging) error {
	claimed := map[string]map[string][]history.Change{} // by path, then by key
	for _, change := range r.changes {
		if claimed[change.Path] == nil {
			claimed[change.Path] = map[string][]history.Change{}
		}
		key := change.Key.String()
		claimed[change.Path][key] = append(claimed[change.Path][key], change)
	}
	err := each(ctx, len(placed), false, func(i int) error {
		if s := placed[i]; s.New != nil {
			return cannotWrite(s.Path, r.takeOutOf(s, merge.Keys{Claimed: claimed[s.Path]}, saved, old))
		}
		return nil
	})
	return errors.Join(err, old.removeIn(ctx, old.prepared()))
}

func (r *rollback) takeOutOf(s *step, keys merge.Keys, saved *history.Content, old *staging) error {
	location := s.place.Location
	info, untouched, err := hasHash(location, s.After)
	if err != nil || untouched || info == nil || !info.Mode().IsRegular() {
		return err
	}
	now, err := disk.ReadFile(disk.OS{}, location)
	if err != nil {
		return err
	}
	result, err := merge.Undo(s.File, saved, keys, func() ([]byte, error) { return now, nil })
	if result.Unreadable != nil {
		problem := diag.All(diag.InFile(s.Path, result.Unreadable))[0]
		problem.Message += ", so the interrupted run's part of the file cannot be taken out"
		problem.Mend = "fix the file, then run this again"
		return problem
	}
	if !result.Merged || bytes.Equal(result.Data, now) {
		return err
	}
	if _, same, err := hasHash(location, digest.Exact(now)); err != nil {
		return err
	} else if !same {
		return diag.Problem{
			Position: diag.Position{File: s.Path},
			Message:  "changed while a run was being rolled back",
			Mend:     "run this again",
		}
	}
	if result.Gone {
		return r.files.remove(location)
	}
	return r.replace(s, info, result.Data, old)
}
