package disk

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"
)

// FoldCase returns a name as a disk that ignores case compares it.
func FoldCase(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// Spelled returns fsys made case-sensitive for the names that paths spell in two ways, as when notes is renamed
// to Notes. On any disk, such a name then exists only in the spelling that its folder lists.
func Spelled(fsys FS, paths []string) FS {
	spellings, twice := map[string]string{}, map[string]bool{}
	for _, name := range paths {
		for ; name != "." && name != "/"; name = path.Dir(name) {
			folded := FoldCase(name)
			other, known := spellings[folded]
			if other == name {
				break
			}
			if !known {
				spellings[folded] = name
			} else if path.Base(other) != path.Base(name) {
				twice[path.Base(folded)] = true
			}
		}
	}
	if len(twice) == 0 {
		return fsys
	}
	return &spelled{FS: fsys, twice: twice}
}

type spelled struct {
	FS
	twice    map[string]bool // folded names
	listings sync.Map        // location → []fs.DirEntry
}

func (s *spelled) Lstat(location string) (fs.FileInfo, error) {
	info, err := s.FS.Lstat(location)
	dir, name := filepath.Split(location)
	if err != nil || !s.twice[FoldCase(name)] {
		return info, err
	}
	entries, known := s.listings.Load(dir)
	if !known {
		if entries, err = s.ReadDir(filepath.Clean(dir)); err != nil {
			return nil, err
		}
		s.listings.Store(dir, entries)
	}
	if !slices.ContainsFunc(entries.([]fs.DirEntry), func(entry fs.DirEntry) bool { return entry.Name() == name }) {
		return nil, fs.ErrNotExist
	}
	return info, nil
}
