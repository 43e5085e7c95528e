package fetch

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/disk/statcache"
	"github.com/dotpack/dotpack/internal/git/gitprog"
)

var errDamaged = errors.New("the cache does not hold the commit")

// cached returns a commit's entry if it holds just what the commit does, once added files are removed
// and modes are set right. Both are safe without the lock, since neither touches what a reader may use.
func cached(folder, commit string) (Result, bool) {
	result, place, ok := findEntry(folder, commit)
	if !ok {
		return Result{}, false
	}
	// The fingerprint cannot be guessed, so a verdict that came with a restored cache is not believed.
	verdict := filepath.Join(place, verdictName)
	key := fmt.Sprint(statcache.Fingerprint(filepath.Join(place, notesName)), commit, place)
	if data, ok := statcache.Lookup(verdict, key); ok && json.Unmarshal(data, &result.Modes) == nil {
		return result, true
	}
	v := verification{fsys: disk.OS{}, dir: result.Dir}
	recorder, isRecorded := statcache.Record(verdict)
	if isRecorded {
		defer recorder.Close()
		v.fsys = recorder
	}
	var err error
	if result.Modes, err = v.run(filepath.Join(place, outlineName), commit); err != nil {
		return Result{}, false
	}
	if data, err := json.Marshal(result.Modes); err == nil && isRecorded {
		recorder.Save(key, data)
	}
	return result, true
}

// unverified returns a commit's entry as it stands, if it has no outline, as the first release left it.
func unverified(folder, commit string) (Result, bool) {
	result, place, ok := findEntry(folder, commit)
	if has := disk.Holds(place); !ok || has(outlineName) || !has(treeName) {
		return Result{}, false
	}
	result.Warnings = append(result.Warnings, diag.Problem{
		Message: "an earlier dotpack cached it, so it is used without being verified against its pin",
		Mend:    "run `dotpack apply` once without --offline",
	})
	return result, true
}

// findEntry returns what a commit's entry claims to be, and its folder without links.
func findEntry(folder, commit string) (result Result, place string, ok bool) {
	place, err := filepath.Abs(filepath.Join(folder, commit))
	if err == nil {
		place, err = filepath.EvalSymlinks(place)
	}
	result = Result{Commit: commit, Dir: filepath.Join(place, treeName)}
	ok = commit != "" && err == nil && readJSON(disk.OS{}, filepath.Join(place, notesName), &result.Warnings) == nil
	return result, place, ok
}

func readJSON[T any](fsys disk.FS, location string, into *T) error {
	data, err := disk.ReadFile(fsys, location)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

// verification compares an extracted tree with its commit.
type verification struct {
	fsys disk.FS
	dir  string
	// intact has the entries that are as committed, by their folded paths.
	intact map[string][]treeEntry
}

// run returns the modes that the disk does not hold.
func (v *verification) run(outlineFile, commit string) (map[string]fs.FileMode, error) {
	entries, err := v.list(outlineFile, commit)
	if err != nil {
		return nil, err
	}
	found := make([]fs.FileInfo, len(entries))
	if err := parallel.Each(len(entries), func(i int) error {
		found[i] = v.find(entries[i])
		return nil
	}); err != nil {
		return nil, err
	}
	v.intact = make(map[string][]treeEntry, len(entries))
	for i, entry := range entries {
		if found[i] != nil {
			v.intact[disk.FoldCase(entry.path)] = append(v.intact[disk.FoldCase(entry.path)], entry)
		}
	}
	for i, entry := range entries {
		if found[i] == nil && !v.isCommitted(entry.path) {
			return nil, errDamaged
		}
	}
	modes := map[string]fs.FileMode{}
	for i, entry := range entries {
		if found[i] != nil && found[i].Mode().IsRegular() && !v.setMode(entry, found[i]) {
			modes[v.location(entry.path)] = entry.fileMode()
		}
	}
	return modes, v.removeAdded(".")
}

// list returns the tree's top folder, and all that extracting it writes.
func (v *verification) list(outlineFile, commit string) ([]treeEntry, error) {
	var store outline
	if err := readJSON(v.fsys, outlineFile, &store); err != nil {
		return nil, err
	}
	_, tree, err := peel(store, commit)
	if err != nil {
		return nil, err
	}
	all := listing{store: store}
	err = all.add("", tree, 0)
	all.entries = slices.DeleteFunc(all.entries, func(entry treeEntry) bool { return entry.mode&kindMask == kindSubmodule })
	return append(all.entries, treeEntry{path: ".", mode: kindFolder}), err
}

func (v *verification) location(name string) string {
	return filepath.Join(v.dir, filepath.FromSlash(name))
}

// find describes an entry's file if that has the committed content, and otherwise returns nil.
func (v *verification) find(entry treeEntry) fs.FileInfo {
	location, kind := v.location(entry.path), entry.mode&kindMask
	info, err := v.fsys.Lstat(location)
	isIntact := false
	switch {
	case err != nil:
	case kind == kindFolder:
		isIntact = info.IsDir()
	case kind == kindLink && info.Mode()&fs.ModeSymlink != 0:
		target, err := v.fsys.Readlink(location)
		target = filepath.ToSlash(target)
		isIntact = err == nil && gitprog.Object{ID: entry.id, Kind: "blob", Size: int64(len(target)), Body: strings.NewReader(target)}.Matches()
	case info.Mode().IsRegular():
		if file, err := v.fsys.Open(location); err == nil {
			defer file.Close()
			isIntact = gitprog.Object{ID: entry.id, Kind: "blob", Size: info.Size(), Body: file}.Matches()
		}
	}
	if !isIntact {
		return nil
	}
	return info
}

// isCommitted reports whether a path leads to an intact entry, which this disk may know by another spelling.
func (v *verification) isCommitted(name string) bool {
	return slices.ContainsFunc(v.intact[disk.FoldCase(name)], func(entry treeEntry) bool {
		if entry.path == name {
			return true
		}
		one, err := v.fsys.Lstat(v.location(name))
		other, otherErr := v.fsys.Lstat(v.location(entry.path))
		return err == nil && otherErr == nil && os.SameFile(one, other)
	})
}

// setMode gives a regular file the entry's mode, and reports whether it has that now.
func (v *verification) setMode(entry treeEntry, info fs.FileInfo) bool {
	wanted, location := entry.fileMode(), v.location(entry.path)
	if wanted&fs.ModeSymlink != 0 {
		return false
	}
	if info.Mode()&0o100 != wanted&0o100 && os.Chmod(location, wanted) == nil {
		info, _ = os.Lstat(location)
	}
	return info != nil && info.Mode()&0o100 == wanted&0o100
}

func (v *verification) removeAdded(folder string) error {
	items, err := v.fsys.ReadDir(v.location(folder))
	for i := 0; err == nil && i < len(items); i++ {
		if name := path.Join(folder, items[i].Name()); !v.isCommitted(name) {
			err = os.RemoveAll(v.location(name))
		} else if items[i].IsDir() {
			err = v.removeAdded(name)
		}
	}
	return err
}
