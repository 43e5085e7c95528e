package statcache

import (
	"encoding/binary"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/dotpack/dotpack/internal/disk"
)

// Recorder is the real file system, noting the status of all that is read through it.
type Recorder struct {
	disk.OS
	file    *os.File
	started int64 // by the file system's clock

	mu        sync.Mutex
	seen      []dependency
	unsettled bool // a file was changing, or was named by a relative path
}

// dependency is a file that was read, and its status then.
type dependency struct {
	location string
	observation
}

// Record empties the cache file at location, and starts to record. It fails where there can be no cache.
func Record(location string) (*Recorder, bool) {
	if !supported {
		return nil, false
	}
	file, err := os.OpenFile(location, os.O_WRONLY|os.O_CREATE|os.O_TRUNC|openFlags, 0o600)
	if err != nil {
		return nil, false
	}
	return &Recorder{file: file, started: statusOf(file.Stat()).changed}, true
}

// Lstat describes a file without following a final link.
func (r *Recorder) Lstat(location string) (fs.FileInfo, error) {
	info, err := r.OS.Lstat(location)
	if s := statusOf(info, err); s.isDir {
		r.note(location, s, presence)
	} else {
		r.note(location, s, content)
	}
	return info, err
}

// ReadDir lists a folder.
func (r *Recorder) ReadDir(location string) ([]fs.DirEntry, error) {
	r.note(location, statusOf(os.Stat(location)), content)
	return r.OS.ReadDir(location)
}

// Readlink returns the target of a link.
func (r *Recorder) Readlink(location string) (string, error) {
	r.note(location, statusOf(r.OS.Lstat(location)), content)
	return r.OS.Readlink(location)
}

// Open opens a file for reading.
func (r *Recorder) Open(location string) (fs.File, error) {
	file, err := r.OS.Open(location)
	if err != nil {
		r.note(location, statusOf(nil, err), content)
		return nil, err
	}
	r.note(location, statusOf(file.Stat()), content)
	return file, nil
}

func (r *Recorder) note(location string, s status, d depth) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.seen = append(r.seen, dependency{location, s.observe(d)})
	r.unsettled = r.unsettled || !filepath.IsAbs(location) || d == content && !s.isSettled(r.started)
}

// Save stores result under key, unless a file was changing while it was read.
// The cache is disposable, so a failure is not reported.
func (r *Recorder) Save(key string, result []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.unsettled {
		return
	}
	slices.SortFunc(r.seen, func(a, b dependency) int { return strings.Compare(a.location, b.location) })
	data := appendPart(appendPart(nil, []byte(key)), result)
	const perPart = 256 // enough to pay for opening the folder, and few enough to spread over the cores
	for part := range slices.Chunk(slices.Compact(r.seen), perPart) {
		data = appendPart(data, encodeFolder(part))
	}
	_, _ = r.file.WriteAt(binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data)), 0)
}

// Close ends the recording.
func (r *Recorder) Close() { _ = r.file.Close() }

// encodeFolder names sorted dependencies from the folder that they have in common.
func encodeFolder(dependencies []dependency) []byte {
	dir := filepath.Dir(dependencies[0].location)
	for !strings.HasPrefix(dependencies[len(dependencies)-1].location, dir+"/") && dir != "/" {
		dir = filepath.Dir(dir)
	}
	data := append([]byte(dir), 0)
	for _, s := range dependencies {
		data = binary.BigEndian.AppendUint64(append(data, byte(s.depth)), s.hash)
		data = append(append(data, strings.TrimPrefix(s.location[len(dir):], "/")...), 0)
	}
	return data
}
