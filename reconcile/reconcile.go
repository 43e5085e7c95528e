// Package reconcile carries out a plan: it locks, journals, writes, and rolls back a run that was cut short.
// It never decides what to change, and it trusts no path that it is given.
package reconcile

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/run/history"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/state"
)

// StaleError says that a file is not what planning saw. Nothing was changed.
type StaleError struct{ Path string }

func (e StaleError) Error() string { return e.Path + ": changed after the plan was made" }

// Apply carries out all of p or none of it, and adds it to the history.
// A plan without writes does nothing. progress may be nil; it is never called twice at once.
func (s *Session) Apply(ctx context.Context, p *plan.Plan, progress func(done, total int)) error {
	if len(p.Renames) > 0 {
		return errors.New("reconcile: the journal cannot hold a rename")
	}
	if len(p.Writes) == 0 {
		return nil
	}
	t, err := newTransaction(s.files, s.root, p)
	if err != nil {
		return err
	}
	t.progress = progress
	if err := s.begin(); err != nil {
		return err
	}
	if err := s.carryOut(ctx, t, history.NewRecord(s.command, t.staging.token, time.Now(), p)); err != nil {
		_, undoErr := s.rollBack()
		s.undone = undoErr == nil
		return failure(err, undoErr, "the next apply will finish undoing it")
	}
	s.trim()
	return nil
}

// Edit carries out a few edits that no claim records, as to dotpack.cue.
// Each file is checked and replaced as by [Session.Apply], and an error undoes them all,
// but there is no lock, journal or history.
func Edit(root state.Root, p *plan.Plan) error {
	return withRenames(files{}, root, p, func() error { return edit(files{}, root, p) })
}

func edit(f files, root state.Root, p *plan.Plan) error {
	t, err := newTransaction(f, root, p)
	if err != nil {
		return err
	}
	var saved memory
	undo := rollback{files: f, root: root, token: t.staging.token, steps: t.steps}
	if err := t.stage(context.Background(), &pack{to: &saved}); err != nil {
		return failure(err, undo.removeStaged(), "delete the folders named .dotpack-*.tmp")
	}
	if err := t.place(context.Background()); err != nil {
		undoErr := undo.restore(&history.Content{ReaderAt: &saved, Size: int64(len(saved.data))})
		return failure(err, errors.Join(undoErr, undo.removeStaged()), "check the files that it names")
	}
	return nil
}

func newToken() string { return rand.Text()[:12] }

// failure reports why a run failed, and whether it could be undone.
func failure(cause, undoErr error, fix string) error {
	if undoErr == nil {
		return cause
	}
	// The cause is not wrapped: a caller must not take it for a StaleError and plan on a half-written tree.
	incomplete := diag.Problem{Message: "the run could not be undone in full", Mend: fix}
	return errors.Join(diag.All(cause)[0], incomplete, undoErr)
}

// writeError names the file that was meant, rather than a temporary one, and keeps the cause for [errors.Is].
type writeError struct {
	problem diag.Problem
	cause   error
}

func (e writeError) Error() string        { return e.problem.Error() }
func (e writeError) Unwrap() error        { return e.problem }
func (e writeError) Is(target error) bool { return errors.Is(e.cause, target) }

func cannotWrite(file string, err error) error {
	var cause error
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		cause = pathErr.Err
	} else if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		cause = linkErr.Err
	} else {
		return err
	}
	why, fix := cause.Error(), "check the permissions of the file and its folder, then run again"
	if isFull(cause) {
		fix = "free some space, then run again"
	} else if disk.IsHeld(cause) {
		why, fix = disk.HeldCause, disk.HeldFix
	}
	problem := diag.Problem{
		Position: diag.Position{File: file}, Message: "cannot be written: " + why, Mend: fix,
	}
	return writeError{problem, cause}
}
