package reconcile

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/disk"
)

// syncAllAbove is the count of files past which flushing a whole file system beats flushing each.
const syncAllAbove = 200

// files is every operation by which this package changes the disk.
type files struct {
	// fault, which only tests set, runs before each operation and may fail in its place.
	fault func(location string) error
}

func (f files) do(location string, operation func() error) error {
	if f.fault != nil {
		if err := f.fault(location); err != nil {
			return &fs.PathError{Op: "write", Path: location, Err: err}
		}
	}
	return operation()
}

func (f files) mkdir(location string, mode fs.FileMode) error {
	return f.do(location, func() error { return os.Mkdir(location, mode) })
}

func (f files) mkdirAll(location string, mode fs.FileMode) error {
	return f.do(location, func() error { return os.MkdirAll(location, mode) })
}

func (f files) chmod(location string, mode fs.FileMode) error {
	return unlessModeless(f.do(location, func() error { return os.Chmod(location, mode) }))
}

// unlessModeless drops the error of a file system that has no modes, such as FAT or some network shares.
func unlessModeless(err error) error {
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EPERM) {
		return nil
	}
	return err
}

func (f files) touch(location string) error {
	return f.do(location, func() error { return os.Chtimes(location, time.Time{}, time.Now()) })
}

func (f files) rename(from, to string) error {
	return f.do(to, func() error { return renameOver(from, to) })
}

// renameNew fails with [fs.ErrExist] if something is at the destination.
func (f files) renameNew(from, to string) error {
	return f.do(to, func() error {
		if err := renameExclusive(from, to); err != nil {
			return &os.LinkError{Op: "rename", Old: from, New: to, Err: err}
		}
		return nil
	})
}

func (f files) remove(location string) error {
	return unlessAbsent(f.do(location, func() error { return removeFile(location) }))
}

func (f files) removeAll(location string) error {
	return unlessAbsent(f.do(location, func() error { return os.RemoveAll(location) }))
}

func unlessAbsent(err error) error {
	if disk.IsAbsent(err) {
		return nil
	}
	return err
}

// prune removes those of the folders that are empty, inner ones first.
func (f files) prune(folders []string) error {
	for _, folder := range slices.Backward(sets.Union(folders)) {
		err := f.do(folder, func() error {
			_ = syscall.Rmdir(folder) // one that is in use, a mount point or not ours to remove just stays
			return nil
		})
		if err != nil {
			return cannotWrite(folder, err)
		}
	}
	return nil
}

// create makes a file that must not exist, so it never follows a link.
func (f files) create(location string, mode fs.FileMode, fill func(*os.File) error) error {
	var file *os.File
	err := f.do(location, func() (err error) {
		// O_NONBLOCK means nothing to a regular file, and spares the runtime four calls.
		file, err = os.OpenFile(location, os.O_WRONLY|os.O_CREATE|os.O_EXCL|syscall.O_NONBLOCK, mode)
		return err
	})
	if err != nil {
		return err
	}
	if err := fill(file); err != nil {
		file.Close()
		return err
	}
	return file.Close()
}

// attributes are what a file has beside its bytes.
type attributes struct {
	mode  fs.FileMode
	exact bool        // the umask does not apply
	owner fs.FileInfo // of the file that it replaces, if any
	sync  bool
}

func (f files) write(location string, a attributes, fill func(io.Writer) error) error {
	mode := a.mode
	if a.exact {
		mode = 0o600 // until it has its owner
	}
	return f.create(location, mode, func(file *os.File) error {
		if err := fill(io.NewOffsetWriter(f.writerAt(file), 0)); err != nil {
			return err
		}
		if a.owner != nil {
			keepOwner(file, a.owner)
		}
		if a.exact {
			if err := f.do(location, func() error { return file.Chmod(a.mode) }); unlessModeless(err) != nil {
				return err
			}
		}
		if a.sync {
			return f.do(location, file.Sync)
		}
		return nil
	})
}

// writeNew creates a file that only its owner can read.
func (f files) writeNew(location string, data []byte, sync bool) error {
	return f.write(location, attributes{mode: 0o600, sync: sync}, func(out io.Writer) error {
		_, err := out.Write(data)
		return err
	})
}

// writeWhole replaces a file in the local folder. Only the lock's holder may call it.
func (f files) writeWhole(location string, data []byte) error {
	staged := location + ".tmp"
	if err := f.remove(staged); err != nil {
		return err
	}
	if err := f.writeNew(staged, data, true); err != nil {
		return err
	}
	return f.rename(staged, location)
}

type fileWriter struct {
	files files
	file  *os.File
}

func (f files) writerAt(file *os.File) io.WriterAt { return fileWriter{f, file} }

func (w fileWriter) WriteAt(data []byte, offset int64) (n int, err error) {
	err = w.files.do(w.file.Name(), func() error {
		n, err = w.file.WriteAt(data, offset)
		return err
	})
	return n, err
}

// syncFolders makes the entries of those folders that exist durable.
func (f files) syncFolders(folders []string) error {
	if folders = sets.Union(folders); canSyncAll && len(folders) > syncAllAbove {
		return f.syncAll(folders)
	}
	return each(context.Background(), len(folders), true, func(i int) error {
		return unlessAbsent(f.do(folders[i], func() error { return syncFolder(folders[i]) }))
	})
}

// syncAll flushes each file system that holds one of the folders.
func (f files) syncAll(folders []string) error {
	return f.do("", func() error { return syncFileSystems(sets.Union(folders)) })
}
