package statcache

import (
	"crypto/sha256"
	"encoding/binary"
	"io/fs"

	"github.com/dotpack/dotpack/internal/disk"
)

// Index is a file system that has a name for the content of its files, as git's index does.
// That name takes the place of their status.
type Index interface {
	disk.FS
	// Entry returns what is at a location, with a mode of zero if nothing is.
	// isIndexed is false for a location that is read from the real file system.
	Entry(location string) (mode fs.FileMode, id string, isIndexed bool)
	// IsFiltered reports whether a file's content may depend on more than its id.
	IsFiltered(location string) bool
}

// files is what a computation reads.
type files struct {
	index Index // nil for the real file system
	// salt is random for each saved result, so that nobody can prepare two contents with one short hash.
	salt string
}

func (f files) fs() disk.FS {
	if f.index != nil {
		return f.index
	}
	return disk.OS{}
}

// indexed returns the status of a location that the index answers for.
func (f files) indexed(location string) (status, bool) {
	if f.index == nil {
		return status{}, false
	}
	mode, id, isIndexed := f.index.Entry(location)
	s := status{mode: uint32(mode), isDir: mode.IsDir()}
	if id != "" {
		s.inode = shortHash(append(append(make([]byte, 0, 128), f.salt...), id...))
	}
	return s, isIndexed
}

// hashListing is zero for a folder that could not be listed.
func (f files) hashListing(entries []fs.DirEntry, err error) uint64 {
	if err != nil {
		return 0
	}
	data := append(make([]byte, 0, 256), f.salt...) // most folders fit, and then nothing is allocated
	for _, entry := range entries {
		data = binary.BigEndian.AppendUint32(append(append(data, entry.Name()...), 0), uint32(entry.Type()))
	}
	return shortHash(data)
}

// hasListing reports whether a folder has the entries that were seen in it.
func (f files) hasListing(location string, seen observation) bool {
	return seen.detail != 0 && f.hashListing(f.fs().ReadDir(location)) == seen.detail
}

func shortHash(data []byte) uint64 {
	sum := sha256.Sum256(data)
	return binary.BigEndian.Uint64(sum[:])
}
