package revert

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/run/history"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// notAFile is the hash given to a link or a special file. It equals no real one.
const notAFile = "not a file"

// tree is the files that the runs wrote, as they would be after the undoing so far.
type tree struct {
	fsys  disk.FS
	files map[string]*file // by path, and a record also by the path that the root gives it
	paths []string
}

type file struct {
	place  disk.RealFile
	actual string // exact hash of what is on disk; empty for nothing or a folder
	own    bool   // it lies in dotpack's folder
	record bool   // it is a file of the ledger
	version
}

// version is what a file is to become.
type version struct {
	hash        string
	data        []byte // nil while it is what is on disk, or absent
	prune       int
	mode        fs.FileMode   // zero if the file keeps its own
	folderModes []fs.FileMode // of the folders that went with it
}

func readTree(fsys disk.FS, root state.Root, records []*history.Record) (*tree, error) {
	t := &tree{fsys: fsys, files: map[string]*file{}}
	for _, record := range records {
		for _, entry := range record.Files {
			t.files[entry.Path] = &file{}
		}
	}
	t.paths = slices.Sorted(maps.Keys(t.files))
	guard := disk.NewGuard(disk.Spelled(fsys, t.paths), root)
	if err := parallel.Each(len(t.paths), func(i int) error { return t.read(guard, t.paths[i]) }); err != nil {
		return nil, err
	}
	// In the user scope, the store may lie behind a link.
	for _, dir := range []string{root.LedgerDir(), root.RecordsDir(false), root.RecordsDir(true)} {
		place, err := guard.Locate(dir)
		if err != nil {
			return nil, err
		}
		for _, path := range t.paths {
			if f := t.files[path]; disk.Within(place.Location, f.place.Location) {
				f.own = true
				if dir != root.LedgerDir() {
					f.record, t.files[dir+filepath.ToSlash(f.place.Location[len(place.Location):])] = true, f
				}
			}
		}
	}
	return t, nil
}

func (t *tree) read(guard *disk.Guard, path string) (err error) {
	f := t.files[path]
	f.place, err = guard.LocateReal(path, func(path string) bool { return t.files[path] != nil })
	switch info := f.place.Info; {
	case err != nil:
		_, err = guard.Locate(path) // a link within the project is someone's edit
		f.actual = notAFile
	case info == nil || info.IsDir():
	case info.Mode().IsRegular():
		f.actual, err = disk.ExactHash(t.fsys, f.place.Location)
	default:
		f.actual = notAFile
	}
	f.hash = f.actual
	return err
}

// bytes returns what the file holds after the undoing so far.
func (t *tree) bytes(f *file) ([]byte, error) {
	if f.data != nil || f.hash == "" {
		return f.data, nil
	}
	return disk.ReadFile(t.fsys, f.place.Location)
}

// hasHash reports whether a file has an exact hash, or would have with git's line endings taken out.
func (t *tree) hasHash(f *file, hash string) bool {
	if f.hash == hash || hash == "" || f.hash == "" || f.hash == notAFile {
		return f.hash == hash
	}
	data, err := t.bytes(f)
	return err == nil && digest.Content(data) == hash
}

// empties reports whether every file in the folder at path goes.
func (t *tree) empties(path, location string, goes func(*file) bool) bool {
	entries, err := t.fsys.ReadDir(location)
	return err == nil && len(entries) > 0 && !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		inner := path + "/" + entry.Name()
		if entry.IsDir() {
			return !t.empties(inner, filepath.Join(location, entry.Name()), goes)
		}
		return t.files[inner] == nil || !goes(t.files[inner])
	})
}

func (f *file) changed() bool {
	return f != nil && (f.hash != f.actual || f.hash != "" && f.mode != 0 && f.mode != f.place.Info.Mode().Perm())
}

func (f *file) action() plan.Action {
	switch {
	case f.actual == "":
		return plan.Create
	case f.hash == "":
		return plan.Delete
	}
	return plan.Update
}

func (t *tree) writes() []plan.Write {
	var writes []plan.Write
	for _, path := range t.paths {
		f := t.files[path]
		if !f.changed() {
			continue
		}
		write := plan.Write{Path: path, Before: f.actual}
		if f.hash == "" {
			write.Prune = f.prune
		} else {
			write.Content = &schema.File{Data: f.data, Executable: f.mode&0o100 != 0}
			write.Mode, write.SetMode = f.mode, f.mode != 0
			write.FolderModes = &f.folderModes
		}
		writes = append(writes, write)
	}
	return writes
}
