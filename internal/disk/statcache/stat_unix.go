//go:build linux || darwin

package statcache

import (
	"io/fs"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/dotpack/dotpack/internal/disk"
)

const (
	supported = true
	// openFlags keep a link or a FIFO that a branch has put in the cache's place from being written through.
	openFlags = syscall.O_NOFOLLOW | syscall.O_NONBLOCK
)

func statusOf(info fs.FileInfo, err error) status {
	if err != nil {
		return status{failed: !disk.IsAbsent(err)}
	}
	raw := info.Sys().(*syscall.Stat_t)
	return status{
		mode: widen(raw.Mode), size: raw.Size, inode: raw.Ino, isDir: info.IsDir(),
		modified: info.ModTime().UnixNano(), changed: changeTime(raw),
	}
}

// widen hides that a mode has 16 bits on macOS and 32 on Linux.
func widen[Mode uint16 | uint32](mode Mode) uint32 { return uint32(mode) }

// folder stats the files below it, from an open descriptor if it has one.
type folder struct {
	location   string
	descriptor int
}

func openFolder(location string, worthOpening bool) folder {
	if worthOpening {
		if descriptor, err := unix.Open(location, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0); err == nil {
			return folder{location, descriptor}
		}
	}
	return folder{location, unix.AT_FDCWD}
}

func (f folder) close() {
	if f.descriptor != unix.AT_FDCWD {
		_ = unix.Close(f.descriptor)
	}
}

func (f folder) status(name string) status {
	if f.descriptor == unix.AT_FDCWD || name == "" {
		name = filepath.Join(f.location, name)
	}
	var raw unix.Stat_t
	if err := unix.Fstatat(f.descriptor, name, &raw, unix.AT_SYMLINK_NOFOLLOW); err != nil {
		return statusOf(nil, err)
	}
	return status{
		mode: widen(raw.Mode), size: raw.Size, inode: raw.Ino, isDir: raw.Mode&unix.S_IFMT == unix.S_IFDIR,
		modified: raw.Mtim.Nano(), changed: raw.Ctim.Nano(),
	}
}
