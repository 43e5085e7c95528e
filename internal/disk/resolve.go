package disk

import (
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/dotpack/dotpack/internal/base/limit"
)

// Resolve returns an absolute location with every link resolved, and what is there.
// The end of it need not exist: the info is then nil. On Windows, every spelling of a location gives the same text.
func Resolve(fsys FS, location string) (string, fs.FileInfo, error) {
	volume := filepath.VolumeName(location)
	resolved, info, err := ResolveFrom(fsys, volume+string(filepath.Separator), location[len(volume):])
	if err != nil {
		return "", nil, err
	}
	if listed := asListed(resolved); listed != resolved {
		// Git's index may spell a name otherwise than the disk does.
		if listedInfo, err := fsys.Lstat(listed); err == nil {
			return listed, listedInfo, nil
		} else if info == nil {
			return listed, nil, nil
		}
	}
	return resolved, info, nil
}

// ResolveFrom is [Resolve] for a relative path below dir, which has no link in it.
func ResolveFrom(fsys FS, dir, relative string) (string, fs.FileInfo, error) {
	current, pending := dir, segments(relative)
	if len(pending) == 0 {
		pending = []string{"."}
	}
	var info fs.FileInfo
	for links := 0; len(pending) > 0; {
		next := filepath.Join(current, pending[0])
		pending = pending[1:]
		var err error
		if info, err = fsys.Lstat(next); IsAbsent(err) {
			current, info = next, nil
			continue
		} else if err != nil {
			return "", nil, Explain(next, err)
		}
		if info.Mode()&fs.ModeSymlink == 0 {
			current = next
			continue
		}
		if links++; links > limit.Links {
			return "", nil, problem(filepath.Join(dir, relative), "leads into a loop of links", "remove one of the links")
		}
		target, err := fsys.Readlink(next)
		if err != nil {
			return "", nil, Explain(next, err)
		}
		if filepath.IsAbs(target) {
			volume := filepath.VolumeName(target)
			current, target = volume+string(filepath.Separator), target[len(volume):]
		}
		pending = append(append(segments(target), "."), pending...)
	}
	return current, info, nil
}

// Within reports whether location is dir or lies below it. Both are absolute and clean.
func Within(dir, location string) bool {
	const separator = string(filepath.Separator)
	return location == dir || strings.HasPrefix(location, strings.TrimSuffix(dir, separator)+separator)
}

// PathWithin is [Within] for paths as claims have them, with slashes on every system.
func PathWithin(folder, path string) bool { return strings.HasPrefix(path+"/", folder+"/") }

func segments(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == filepath.Separator })
}
