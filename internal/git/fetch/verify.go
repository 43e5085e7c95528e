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

// cachedEntry returns a commit's entry if its files match the commit. It removes added files and corrects modes.
// Both are safe without the lock, since neither touches what a reader may use.
func cachedEntry(folder, commit string) (Result, bool) {
	result, entryDir, ok := readEntry(folder, commit)
	if !ok {
		return Result{}, false
	}
	// The fingerprint cannot be guessed, so a record that came with a restored cache does not match.
	record := filepath.Join(entryDir, verifiedName)
	key := fmt.Sprint(statcache.Fingerprint(filepath.Join(entryDir, notesName)), commit, entryDir)
	if data, ok := statcache.Lookup(record, key); ok && json.Unmarshal(data, &result.Modes) == nil {
		return result, true
	}
	v := verification{fsys: disk.OS{}, dir: result.Dir}
	recorder, isRecorded := statcache.Record(record)
	if isRecorded {
		defer recorder.Close()
		v.fsys = recorder
	}
	var err error
	if result.Modes, err = v.run(filepath.Join(entryDir, objectsName), commit); err != nil {
		return Result{}, false
	}
	if data, err := json.Marshal(result.Modes); err == nil && isRecorded {
		recorder.Save(key, data)
	}
	return result, true
}

// legacyEntry returns, unverified, an entry that the first release wrote, which has no [treeObjects].
func legacyEntry(folder, commit string) (Result, bool) {
	result, entryDir, ok := readEntry(folder, commit)
	has := disk.Holds(entryDir)
	if !ok || has(objectsName) || !has(treeName) {
		return Result{}, false
	}
	result.Warnings = append(result.Warnings, diag.Problem{
		Message: "an earlier dotpack cached it, so it is used without being verified against its pin",
		Mend:    "run `dotpack apply` once without --offline",
	})
	return result, true
}

// readEntry returns a commit's entry without verifying it, and its folder without links.
func readEntry(folder, commit string) (result Result, entryDir string, ok bool) {
	entryDir, err := filepath.Abs(filepath.Join(folder, commit))
	if err == nil {
		entryDir, err = filepath.EvalSymlinks(entryDir)
	}
	result = Result{Commit: commit, Dir: filepath.Join(entryDir, treeName)}
	ok = commit != "" && err == nil && readJSON(disk.OS{}, filepath.Join(entryDir, notesName), &result.Warnings) == nil
	return result, entryDir, ok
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
	// intact has the entries that are as committed, by their case-folded paths.
	intact map[string][]treeEntry
}

// run returns the modes that the disk does not hold.
func (v *verification) run(objectsFile, commit string) (map[string]fs.FileMode, error) {
	entries, err := v.list(objectsFile, commit)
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
func (v *verification) list(objectsFile, commit string) ([]treeEntry, error) {
	entries, err := listCached(v.fsys, objectsFile, commit)
	entries = slices.DeleteFunc(entries, func(e treeEntry) bool { return e.mode&kindMask == kindSubmodule })
	return append(entries, treeEntry{path: ".", mode: kindFolder}), err
}

// listCached returns the entries of a commit, from the objects that the cache keeps beside its files.
func listCached(fsys disk.FS, objectsFile, commit string) ([]treeEntry, error) {
	var store treeObjects
	if err := readJSON(fsys, objectsFile, &store); err != nil {
		return nil, err
	}
	_, tree, err := peel(store, commit)
	if err != nil {
		return nil, err
	}
	all := listing{store: store}
	err = all.add("", tree, 0)
	return all.entries, err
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
		isIntact = err == nil && gitprog.IsBlob(entry.id, int64(len(target)), strings.NewReader(target))
	case info.Mode().IsRegular():
		if file, err := v.fsys.Open(location); err == nil {
			defer file.Close()
			isIntact = gitprog.IsBlob(entry.id, info.Size(), file)
		}
	}
	if !isIntact {
		return nil
	}
	return info
}

// isCommitted reports whether a path leads to an intact entry, perhaps in another case, if this disk ignores case.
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
