// Package disk is the one way that dotpack reads files, and the guard on where it may write.
// Reading through [FS] lets a run judge the git index, preview edits, or note what it depended on.
package disk

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/limit"
)

// FS reads files by absolute location. It is safe for concurrent use.
// Callers resolve links first: only [OS] follows them.
type FS interface {
	Lstat(location string) (fs.FileInfo, error)
	ReadDir(location string) ([]fs.DirEntry, error) // sorted by name
	Readlink(location string) (string, error)
	Open(location string) (fs.File, error)
}

// OS is the real file system.
type OS struct{}

// Lstat describes a file without following a final link.
func (OS) Lstat(location string) (fs.FileInfo, error) { return os.Lstat(location) }

// ReadDir lists a folder.
func (OS) ReadDir(location string) ([]fs.DirEntry, error) { return os.ReadDir(location) }

// Readlink returns the target of a link.
func (OS) Readlink(location string) (string, error) { return os.Readlink(location) }

// Open opens a file for reading, without waiting if it is a FIFO.
func (OS) Open(location string) (fs.File, error) {
	return os.OpenFile(location, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// IsAbsent reports whether err means that nothing is at a location.
func IsAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// ReadFile returns the bytes of a regular file that will be parsed.
// An error for which [IsAbsent] holds is returned as it is; any other is a problem that names the location.
func ReadFile(fsys FS, location string) ([]byte, error) {
	file, info, err := open(fsys, location, limit.ParsedBytes)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return fill(make([]byte, info.Size()), file, location)
}

func open(fsys FS, location string, maxBytes int64) (fs.File, fs.FileInfo, error) {
	file, err := fsys.Open(location)
	if err != nil {
		return nil, nil, Explain(location, err)
	}
	info, err := file.Stat()
	switch {
	case err != nil:
		err = Explain(location, err)
	case info.IsDir():
		err = problem(location, "is a folder, where a file belongs", "move it away")
	case !info.Mode().IsRegular():
		err = problem(location, "is a FIFO, socket or device, not a regular file", "remove it, or replace it with a file")
	case info.Size() > maxBytes:
		cause := fmt.Sprintf("has %d bytes, past the limit of %d MiB", info.Size(), maxBytes>>20)
		err = problem(location, cause, "make it smaller, or move it away")
	default:
		return file, info, nil
	}
	file.Close()
	return nil, nil, err
}

func fill(data []byte, file fs.File, location string) ([]byte, error) {
	n, err := io.ReadFull(file, data)
	if err == io.EOF || err == io.ErrUnexpectedEOF { // it shrank since Stat
		err = nil
	}
	return data[:n], Explain(location, err)
}

// What to say of an error for which [IsHeld] holds.
const (
	HeldCause = "another program has it open"
	HeldFix   = "close it there, then run again"
)

// Explain turns a failed read into a problem with a fix. It passes on nil and absence.
func Explain(location string, err error) error {
	if _, explained := errors.AsType[diag.Problem](err); err == nil || explained || IsAbsent(err) {
		return err
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if IsHeld(err) {
		return problem(location, "cannot be read: "+HeldCause, HeldFix)
	}
	return problem(location, "cannot be read: "+err.Error(), "check the file and its permissions")
}

func problem(file, message, fix string) error {
	return diag.Problem{Position: diag.Position{File: file}, Message: message, Mend: fix}
}
