//go:build unix

package reconcile

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

func renameOver(from, to string) error { return os.Rename(from, to) }

func removeFile(location string) error { return os.Remove(location) }

// renameByLink is the exclusive rename of a file system that has no call for it.
func renameByLink(from, to string) error {
	if err := syscall.Link(from, to); err == nil {
		return syscall.Unlink(from)
	}
	// A folder has no links, nor has every file system. Renaming a folder replaces at most an empty one.
	if _, err := os.Lstat(to); err == nil {
		return syscall.EEXIST
	}
	return syscall.Rename(from, to)
}

// keepOwner does what it may: only root can give a file away, but a member can keep its group.
func keepOwner(file *os.File, earlier fs.FileInfo) {
	if stat, ok := earlier.Sys().(*syscall.Stat_t); ok && file.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		_ = file.Chown(-1, int(stat.Gid))
	}
}

func syncFolder(location string) error {
	folder, err := os.OpenFile(location, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err == nil {
		defer folder.Close()
		err = folder.Sync()
	}
	if errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) || errors.Is(err, fs.ErrPermission) {
		return nil // not every folder can be synced
	}
	return err
}

func isFull(err error) bool { return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) }
