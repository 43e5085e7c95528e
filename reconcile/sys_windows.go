package reconcile

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"golang.org/x/sys/windows"

	"github.com/dotpack/dotpack/internal/disk"
)

func renameOver(from, to string) error {
	// A read-only file cannot be replaced. Its successor is read-only already.
	if info, err := os.Lstat(to); err == nil && info.Mode()&0o200 == 0 && os.Chmod(to, 0o600) == nil {
		defer func() { _ = os.Chmod(to, info.Mode()) }() // matters only if the rename fails, which is reported
	}
	err := withRetries(func() error { return os.Rename(from, to) })
	if errors.Is(err, windows.ERROR_ACCESS_DENIED) && isOpen(to) { // a rename gives one error for both causes
		return &os.LinkError{Op: "rename", Old: from, New: to, Err: windows.ERROR_SHARING_VIOLATION}
	}
	return err
}

// isOpen reports whether any program has a file open, by asking for it alone.
func isOpen(location string) bool {
	name, err := windows.UTF16PtrFromString(location)
	if err != nil {
		return false
	}
	handle, err := windows.CreateFile(name, windows.GENERIC_READ, 0, nil, windows.OPEN_EXISTING, 0, 0)
	if err == nil {
		_ = windows.CloseHandle(handle) // nothing was written
	}
	return disk.IsHeld(err)
}

func removeFile(location string) error {
	return withRetries(func() error { return os.Remove(location) })
}

func renameExclusive(from, to string) error {
	source, err := windows.UTF16PtrFromString(from)
	if err != nil {
		return err
	}
	target, err := windows.UTF16PtrFromString(to)
	if err != nil {
		return err
	}
	return withRetries(func() error { return windows.MoveFileEx(source, target, windows.MOVEFILE_WRITE_THROUGH) })
}

// withRetries waits for a virus scanner or an indexer that holds a file open.
func withRetries(change func() error) error {
	for wait := time.Millisecond; ; wait *= 2 {
		err := change()
		isBusy := disk.IsHeld(err) || errors.Is(err, windows.ERROR_ACCESS_DENIED)
		if wait > time.Second || !isBusy {
			return err
		}
		time.Sleep(wait)
	}
}

// keepOwner does nothing: a new file inherits its folder's access list.
func keepOwner(*os.File, fs.FileInfo) {}

// syncFolder does nothing: a folder cannot be flushed, and NTFS logs renames itself.
func syncFolder(string) error { return nil }

func isFull(err error) bool {
	return errors.Is(err, windows.ERROR_DISK_FULL) || errors.Is(err, windows.ERROR_HANDLE_DISK_FULL)
}
