package disk

import (
	"bytes"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/schema"
)

// Preview returns fsys as it would be with the given files written. A nil file is deleted.
// The locations have no links in them.
func Preview(fsys FS, files map[string]*schema.File) FS {
	p := preview{FS: fsys, files: files, children: map[string][]string{}}
	for location, file := range files {
		for known := false; file != nil && !known && location != filepath.Dir(location); location = filepath.Dir(location) {
			dir := filepath.Dir(location)
			_, known = p.children[dir]
			p.children[dir] = append(p.children[dir], filepath.Base(location))
		}
	}
	return p
}

type preview struct {
	FS
	files    map[string]*schema.File
	children map[string][]string // by folder, the names in it that lead to a written file
}

func (p preview) Lstat(location string) (fs.FileInfo, error) {
	if _, written := p.files[location]; written {
		file, err := p.Open(location)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		return file.Stat()
	}
	info, err := p.FS.Lstat(location)
	if IsAbsent(err) && p.children[location] != nil {
		return previewInfo{name: filepath.Base(location), mode: fs.ModeDir | 0o755}, nil
	}
	return info, err
}

func (p preview) ReadDir(location string) ([]fs.DirEntry, error) {
	entries, err := p.FS.ReadDir(location)
	if err != nil && (!IsAbsent(err) || p.children[location] == nil) {
		return nil, err
	}
	entries = slices.DeleteFunc(slices.Clone(entries), func(entry fs.DirEntry) bool {
		_, written := p.files[filepath.Join(location, entry.Name())]
		return written
	})
	for _, name := range p.children[location] {
		info, err := p.Lstat(filepath.Join(location, name))
		if err != nil {
			return nil, err
		}
		entries = append(entries, fs.FileInfoToDirEntry(info))
	}
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return slices.CompactFunc(entries, func(a, b fs.DirEntry) bool { return a.Name() == b.Name() }), nil
}

func (p preview) Open(location string) (fs.File, error) {
	file, written := p.files[location]
	switch {
	case !written:
		return p.FS.Open(location)
	case file == nil:
		return nil, &fs.PathError{Op: "open", Path: location, Err: fs.ErrNotExist}
	}
	info := previewInfo{name: filepath.Base(location), size: int64(len(file.Data)), mode: 0o644}
	if file.Executable {
		info.mode = 0o755
	}
	if file.Data != nil || file.Source == "" {
		return previewFile{bytes.NewReader(file.Data), info}, nil
	}
	source, sourceInfo, err := open(p.FS, file.Source, limit.CopiedBytes)
	if err != nil {
		return nil, err
	}
	info.size = sourceInfo.Size()
	return streamedFile{source, info}, nil
}

type previewFile struct {
	*bytes.Reader
	info previewInfo
}

func (f previewFile) Stat() (fs.FileInfo, error) { return f.info, nil }
func (previewFile) Close() error                 { return nil }

type streamedFile struct {
	fs.File
	info previewInfo
}

func (f streamedFile) Stat() (fs.FileInfo, error) { return f.info, nil }

type previewInfo struct {
	name string
	size int64
	mode fs.FileMode
}

func (i previewInfo) Name() string      { return i.name }
func (i previewInfo) Size() int64       { return i.size }
func (i previewInfo) Mode() fs.FileMode { return i.mode }
func (i previewInfo) IsDir() bool       { return i.mode.IsDir() }
func (previewInfo) ModTime() time.Time  { return time.Time{} }
func (previewInfo) Sys() any            { return nil }
