package reconcile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/run/history"
	"github.com/dotpack/dotpack/state"
)

// Names in the local folder.
const (
	lockFile      = "lock"
	holderFile    = "holder" // apart from the lock, which Windows lets no one else read
	ignoreFile    = ".gitignore"
	journalFolder = history.JournalFolder
	trashFolder   = "trash"
)

const ignoreAll = "*\n"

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
	made      []string // the folders that were made to hold the lock, from the innermost
	undone    bool     // the last run failed, and was rolled back
}

// Lock waits until no other run holds root, then rolls back a run that was interrupted.
// If it has to wait it calls waiting, which may be nil, once with the holder's pid and command.
func Lock(ctx context.Context, root state.Root, command string, waiting func(holder string)) (*Session, error) {
	return lock(ctx, files{}, root, command, waiting)
}

// LockIntact is [Lock] for a run that must not undo another's work. It fails with [ErrInterrupted] instead.
func LockIntact(ctx context.Context, root state.Root, command string, waiting func(holder string)) (*Session, error) {
	s, err := openSession(ctx, files{}, root, command, waiting)
	if err != nil {
		return nil, err
	}
	if Interrupted(root) {
		return nil, errors.Join(ErrInterrupted, s.Close())
	}
	return s.cleanUp()
}

func lock(ctx context.Context, f files, root state.Root, command string, waiting func(string)) (*Session, error) {
	s, err := openSession(ctx, f, root, command, waiting)
	if err != nil {
		return nil, err
	}
	return s.cleanUp()
}

func openSession(
	ctx context.Context, f files, root state.Root, command string, waiting func(string),
) (*Session, error) {
	s := &Session{files: f, root: root, command: command}
	if err := s.makeLocal(); err != nil {
		return nil, err
	}
	s.lock = flock.New(s.own(lockFile), flock.SetPermissions(0o600))
	if err := s.acquire(ctx, waiting); err != nil {
		return nil, err
	}
	// The holder's name is only for messages, and a full disk must not stop the rollback.
	_ = f.remove(s.own(holderFile))
	_ = f.writeNew(s.own(holderFile), fmt.Appendf(nil, "pid %d (%s)\n", os.Getpid(), command), false)
	return s, nil
}

// cleanUp rolls back what an earlier run left, and ends the session if that fails.
func (s *Session) cleanUp() (_ *Session, err error) {
	if s.recovered, err = s.rollBack(); err == nil {
		err = s.ignoreLocal()
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	s.renameRuns()
	return s, nil
}

// Recovered reports whether [Lock] rolled back an interrupted run.
func (s *Session) Recovered() bool { return s.recovered }

// Close lets the next run go ahead. It may be called twice.
func (s *Session) Close() error {
	if s.lock.Locked() {
		_ = s.files.remove(s.own(holderFile)) // the next holder replaces it anyway
		if s.undone && len(s.made) > 0 {
			s.removeLocal()
		}
	}
	return s.lock.Unlock()
}

// removeLocal leaves no trace of a first run that failed. What cannot be removed just stays.
func (s *Session) removeLocal() {
	_ = s.files.prune([]string{s.own(history.Folder)})
	if _, err := os.Lstat(s.own(history.Folder)); err == nil {
		return
	}
	entries, _ := os.ReadDir(s.local)
	for _, entry := range slices.Backward(entries) { // the ignore file, which sorts first, goes last
		if name := entry.Name(); name != lockFile && s.files.remove(s.own(name)) != nil {
			return
		}
	}
	if runtime.GOOS == "windows" { // an open file cannot be removed there, which also protects the next holder
		_ = s.lock.Unlock()
	}
	_ = s.files.remove(s.own(lockFile))
	_ = s.files.prune(s.made)
}

// announce tells those who read without the lock that files are about to change. The journal must exist by then.
func (s *Session) announce() {
	_ = s.files.touch(s.own(lockFile)) // they look for the journal too
}

func (s *Session) own(names ...string) string {
	return filepath.Join(s.local, filepath.Join(names...))
}

func (s *Session) makeLocal() error {
	f, root := s.files, s.root
	guard := disk.NewGuard(disk.OS{}, root)
	local, err := guard.LocateReal(root.LocalDir(), nil)
	if err != nil {
		return err
	}
	for _, name := range reserved() {
		info, err := os.Lstat(filepath.Join(local.Location, name))
		if err == nil && !info.IsDir() && !info.Mode().IsRegular() {
			return diag.Problem{
				Position: diag.Position{File: root.LocalDir() + "/" + name},
				Message:  "is a link or a special file, so dotpack will not write there",
				Mend:     "delete it, and keep " + root.LocalDir() + " out of git",
			}
		}
	}
	s.local = local.Location
	if local.Info == nil {
		s.made = enclosing(root, s.own(lockFile), local.Missing+1)
		if err = f.mkdirAll(filepath.Dir(local.Location), 0o777); err == nil {
			err = f.mkdirAll(local.Location, 0o700)
		}
		if err == nil { // before any other file
			if err = f.writeNew(s.own(ignoreFile), []byte(ignoreAll), false); errors.Is(err, fs.ErrExist) {
				err = nil
			}
		}
	} else if local.Info.IsDir() && local.Info.Mode().Perm() != 0o700 {
		_ = f.chmod(local.Location, 0o700) // each file in it is private as well
	}
	return cannotWrite(root.LocalDir(), err)
}

// acquire relies on the system to drop the lock of a process that dies.
func (s *Session) acquire(ctx context.Context, waiting func(string)) error {
	for polls := 0; ; polls++ {
		if locked, err := s.tryLock(); locked || err != nil {
			return cannotWrite(s.own(lockFile), err)
		}
		if waiting != nil {
			if holder, known := holderIn(s.local); known || polls >= holderPolls {
				waiting(holder)
				waiting = nil
			}
		}
		if err := pause(ctx); err != nil {
			return err
		}
	}
}

// holderIn says who has the lock of a local folder.
func holderIn(local string) (holder string, known bool) {
	data, _ := disk.ReadFile(disk.OS{}, filepath.Join(local, holderFile))
	if holder, known = strings.CutSuffix(string(data), "\n"); !known {
		return "another run", false
	}
	return text.Printable(holder), true
}

// tryLock starts anew if the holder has removed the lock's file, as [Session.removeLocal] does.
func (s *Session) tryLock() (bool, error) {
	locked, err := s.lock.TryLock()
	if disk.IsAbsent(err) {
		return false, s.makeLocal()
	} else if !locked {
		return false, err
	}
	held, err := s.lock.Stat()
	if named, namedErr := os.Stat(s.own(lockFile)); err == nil && namedErr == nil && os.SameFile(held, named) {
		return true, nil
	}
	return false, errors.Join(err, s.lock.Unlock())
}

func (s *Session) ignoreLocal() error {
	location := s.own(ignoreFile)
	if data, _ := disk.ReadFile(disk.OS{}, location); string(data) == ignoreAll {
		return nil
	}
	return cannotWrite(location, s.files.writeWhole(location, []byte(ignoreAll)))
}

// pause waits before the next look at another run.
func pause(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pollInterval):
		return nil
	}
}
