package reconcile

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"golang.org/x/sys/windows"
)

func renameOver(from, to string) error {
	// A read-only file cannot be replaced. Its successor is read-only already.
	if info, err := os.Lstat(to); err == nil && info.Mode()&0o200 == 0 && os.Chmod(to, 0o600) == nil {
		defer func() { _ = os.Chmod(to, info.Mode()) }() // matters only if the rename fails, which is reported
	}
	return withRetries(func() error { return os.Rename(from, to) })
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
func withRetries(rename func() error) error {
	for wait := time.Millisecond; ; wait *= 2 {
		err := rename()
		isBusy := errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_ACCESS_DENIED)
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
