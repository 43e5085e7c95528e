package reconcile

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/history"
	"github.com/dotpack/dotpack/internal/text"
	"github.com/dotpack/dotpack/state"
)

// Names in the local folder.
const (
	lockFile      = "lock"
	holderFile    = "holder" // apart from the lock, which Windows lets no one else read
	ignoreFile    = ".gitignore"
	journalFolder = "journal"
	trashFolder   = "trash"
)

// reserved returns the names in the local folder that no plan may write.
func reserved() []string {
	return []string{lockFile, holderFile, ignoreFile, journalFolder, trashFolder, history.Folder}
}

const (
	pollInterval = 20 * time.Millisecond
	// holderPolls is how long a waiter gives a new holder to say who it is.
	holderPolls = 10
)

// Session is the right to write in one root. It lasts until Close, or until the process ends.
type Session struct {
	files     files
	root      state.Root
	command   string
	local     string // the location of the local folder
	lock      *flock.Flock
	recovered bool
}

// Lock waits until no other run holds root, then rolls back a run that was interrupted.
// If it has to wait it calls waiting, which may be nil, once with the holder's pid and command.
func Lock(ctx context.Context, root state.Root, command string, waiting func(holder string)) (*Session, error) {
	return lock(ctx, files{}, root, command, waiting)
}

// LockIntact is [Lock] for a run that must not undo another's work. It fails with [ErrInterrupted] instead.
func LockIntact(ctx context.Context, root state.Root, command string, waiting func(holder string)) (*Session, error) {
	s, err := hold(ctx, files{}, root, command, waiting)
	if err != nil {
		return nil, err
	}
	if Interrupted(root) {
		return nil, errors.Join(ErrInterrupted, s.Close())
	}
	return s.tidy()
}

func lock(ctx context.Context, f files, root state.Root, command string, waiting func(string)) (*Session, error) {
	s, err := hold(ctx, f, root, command, waiting)
	if err != nil {
		return nil, err
	}
	return s.tidy()
}

func hold(ctx context.Context, f files, root state.Root, command string, waiting func(string)) (*Session, error) {
	local, err := makeLocal(f, root)
	if err != nil {
		return nil, err
	}
	s := &Session{files: f, root: root, command: command, local: local}
	s.lock = flock.New(filepath.Join(local, lockFile), flock.SetPermissions(0o600))
	if err := s.acquire(ctx, waiting); err != nil {
		return nil, err
	}
	// The name is a courtesy, and a full disk must not stop the rollback.
	_ = f.remove(s.own(holderFile))
	_ = f.writeNew(s.own(holderFile), fmt.Appendf(nil, "pid %d (%s)\n", os.Getpid(), command), false)
	return s, nil
}

// tidy rolls back what an earlier run left, and ends the session if that fails.
func (s *Session) tidy() (_ *Session, err error) {
	if s.recovered, err = s.rollBack(); err == nil {
		err = s.ignoreLocal()
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Recovered reports whether [Lock] rolled back an interrupted run.
func (s *Session) Recovered() bool { return s.recovered }

// Close lets the next run go ahead. It may be called twice.
func (s *Session) Close() error {
	if s.lock.Locked() {
		_ = s.files.remove(s.own(holderFile)) // the next holder replaces it anyway
	}
	return s.lock.Unlock()
}

func (s *Session) own(names ...string) string {
	return filepath.Join(s.local, filepath.Join(names...))
}

func makeLocal(f files, root state.Root) (string, error) {
	guard := disk.NewGuard(disk.OS{}, root)
	local, err := guard.LocateReal(root.LocalDir(), nil)
	if err != nil {
		return "", err
	}
	for _, name := range reserved() {
		if info, err := os.Lstat(filepath.Join(local.Location, name)); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
			return "", diag.Problem{
				Position: diag.Position{File: root.LocalDir() + "/" + name},
				Message:  "is a link or a special file, so dotpack will not write there",
				Mend:     "delete it, and keep " + root.LocalDir() + " out of git",
			}
		}
	}
	if local.Info == nil {
		if err = f.mkdirAll(filepath.Dir(local.Location), 0o777); err == nil {
			err = f.mkdirAll(local.Location, 0o700)
		}
	} else if local.Info.IsDir() && local.Info.Mode().Perm() != 0o700 {
		_ = f.chmod(local.Location, 0o700) // each file in it is private as well
	}
	return local.Location, cannotWrite(root.LocalDir(), err)
}

// acquire relies on the system to drop the lock of a process that dies.
func (s *Session) acquire(ctx context.Context, waiting func(string)) error {
	for polls := 0; ; polls++ {
		if locked, err := s.lock.TryLock(); locked || err != nil {
			return cannotWrite(s.own(lockFile), err)
		}
		if waiting != nil {
			data, _ := disk.ReadFile(disk.OS{}, s.own(holderFile))
			holder, whole := strings.CutSuffix(string(data), "\n")
			if !whole {
				holder = "another run"
			}
			if whole || polls >= holderPolls {
				waiting(text.Printable(holder))
				waiting = nil
			}
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pollInterval):
		}
	}
}

func (s *Session) ignoreLocal() error {
	const everything = "*\n"
	location := s.own(ignoreFile)
	if data, _ := disk.ReadFile(disk.OS{}, location); string(data) == everything {
		return nil
	}
	return cannotWrite(location, s.files.writeWhole(location, []byte(everything)))
}
