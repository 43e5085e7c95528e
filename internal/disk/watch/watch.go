// Package watch tells when a file that a computation read has changed.
package watch

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/disk"
)

// quietTime is how long files must stay as they are before a change counts. An editor saves in several steps.
const quietTime = 150 * time.Millisecond

// Files is the real file system. It watches each place before it reads it, so that no change falls between the two.
type Files struct {
	disk.OS
	watcher *fsnotify.Watcher
	changes chan struct{}
	errs    chan error
	// These take no lock, since on Windows a watch is added only while events are being received.
	read, listed sync.Map

	mutex   sync.Mutex
	folders map[string]bool // those that are watched
}

// New returns the files, with nothing watched yet.
func New() (*Files, error) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, cannotWatch("", err)
	}
	f := &Files{watcher: watcher, changes: make(chan struct{}, 1), errs: make(chan error, 1), folders: map[string]bool{}}
	go func() {
		for event := range watcher.Events {
			if f.concerns(event) {
				offer(f.changes, struct{}{})
			}
		}
	}()
	go func() {
		for err := range watcher.Errors {
			if errors.Is(err, fsnotify.ErrEventOverflow) {
				offer(f.changes, struct{}{})
			} else {
				offer(f.errs, cannotWatch("", err))
			}
		}
	}()
	return f, nil
}

// offer sends a value, unless one is waiting already.
func offer[T any](to chan<- T, v T) {
	select {
	case to <- v:
	default:
	}
}

// Close ends the watching.
func (f *Files) Close() error { return f.watcher.Close() }

// Lstat describes a file without following a final link. A folder that is there is not watched for this alone,
// or else each one up to the top of the disk would be.
func (f *Files) Lstat(location string) (fs.FileInfo, error) {
	if info, err := f.OS.Lstat(location); err == nil && info.IsDir() {
		return info, nil
	}
	f.Note(location)
	return f.OS.Lstat(location)
}

// ReadDir lists a folder.
func (f *Files) ReadDir(location string) ([]fs.DirEntry, error) {
	f.listed.Store(location, true)
	f.watch(location)
	return f.OS.ReadDir(location)
}

// Readlink returns the target of a link.
func (f *Files) Readlink(location string) (string, error) {
	f.Note(location)
	return f.OS.Readlink(location)
}

// Open opens a file for reading.
func (f *Files) Open(location string) (fs.File, error) {
	f.Note(location)
	return f.OS.Open(location)
}

// Note watches a file as if it had been read. It need not exist.
func (f *Files) Note(location string) {
	f.read.Store(location, true)
	f.watch(filepath.Dir(location))
}

// watch starts watching a folder, or else the nearest one around it, for the folder to appear.
func (f *Files) watch(dir string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for missing := ""; !f.folders[dir]; missing, dir = dir, filepath.Dir(dir) {
		f.folders[dir] = true
		f.read.Store(dir, true)
		err := f.watcher.Add(dir)
		if disk.IsAbsent(err) {
			continue
		}
		if err != nil && !errors.Is(err, fs.ErrPermission) { // for that, the read fails too
			offer(f.errs, cannotWatch(dir, err))
		}
		if info, err := f.OS.Lstat(missing); err == nil && info.IsDir() { // it appeared in between
			offer(f.changes, struct{}{})
		}
		return
	}
}

// Wait returns once something that was read has changed, and has then stayed as it is for a moment.
func (f *Files) Wait(ctx context.Context) error {
	var quiet <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case err := <-f.errs:
			return err
		case <-f.changes:
			quiet = time.After(quietTime)
		case <-quiet:
			return nil
		}
	}
}

func (f *Files) concerns(event fsnotify.Event) bool {
	_, isRead := f.read.Load(event.Name)
	_, isInListed := f.listed.Load(filepath.Dir(event.Name))
	return isRead || isInListed && event.Has(fsnotify.Create|fsnotify.Remove|fsnotify.Rename)
}

func cannotWatch(dir string, err error) error {
	return diag.Problem{
		Position: diag.Position{File: dir}, Message: "cannot watch for changes: " + err.Error(),
		Mend: "raise the system's limit on watches or open files, such as fs.inotify.max_user_watches on Linux",
	}
}
