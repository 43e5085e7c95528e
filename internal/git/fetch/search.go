package fetch

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/git/gitprog"
	"github.com/dotpack/dotpack/schema"
)

// FolderTest judges the regular files below one folder of a commit. The folder "." is the top.
type FolderTest struct {
	Folder string
	Passes func(files []schema.File) bool
}

// Search returns the newest commit that passes every test, among a request's and the last of its first parents.
// It is empty if there is none.
func (c Cache) Search(ctx context.Context, request Request, tests []FolderTest) (commit string, err error) {
	t, err := newTarget(request)
	if err == nil {
		origin := &cachingRemote{folder: c.folder(t)}
		progress := c.progressOf(request)
		err = c.consult(ctx, t, origin, progress, func() error {
			progress("searching the commits of " + Redact(t.url))
			store, err := origin.fetchHistory(ctx, []string{t.commit + ":" + fetchedRef}, true, t.commit)
			if err != nil {
				return err
			}
			defer store.Close()
			commit, err = search(store, t.commit, tests)
			return err
		})
	}
	return commit, c.explain(request, Result{Err: err}).Err
}

func search(store objects, commit string, tests []FolderTest) (string, error) {
	graph, err := readGraph(store, historyDepth, commit)
	type trial struct {
		test int
		tree string
	}
	passed := map[trial]bool{} // most commits leave a folder as it was
	for ; err == nil && graph[commit].ID != ""; commit = cmp.Or(graph[commit].parents...) {
		var top string
		_, top, err = peel(store, commit)
		passes := err == nil
		for i := 0; i < len(tests) && passes; i++ {
			at := trial{test: i}
			at.tree, err = treeAt(store, top, tests[i].Folder)
			if _, isKnown := passed[at]; !isKnown && at.tree != "" {
				var files []schema.File
				files, err = filesOf(store, at.tree)
				passed[at] = err == nil && tests[i].Passes(files)
			}
			passes = passed[at]
		}
		if passes {
			return commit, nil
		}
	}
	return "", err
}

// treeAt returns the id of a folder below a tree, or "".
func treeAt(store objects, tree, folder string) (string, error) {
	if folder == "." {
		return tree, nil
	}
	way := listing{store: store, skips: func(other string) bool { return !strings.HasPrefix(folder, other+"/") }}
	err := way.add("", tree, 0)
	isIt := func(entry treeEntry) bool { return entry.path == folder && entry.mode&kindMask == kindFolder }
	if at := slices.IndexFunc(way.entries, isIt); at >= 0 && err == nil {
		return way.entries[at].id, nil
	}
	return "", err
}

func filesOf(store objects, tree string) (files []schema.File, err error) {
	all, room := listing{store: store}, int64(treeBytes)
	err = all.add("", tree, 0)
	for _, entry := range all.entries {
		if kind := entry.mode & kindMask; err != nil || kind == kindFolder || kind == kindLink || kind == kindSubmodule {
			continue
		}
		file := schema.File{Path: entry.path, Executable: entry.mode&0o100 != 0}
		err = store.Read(entry.id, func(blob gitprog.Object) (err error) {
			if room -= blob.Size; room < 0 {
				return tooLarge("its files are past the limit of %d MiB in all", treeBytes>>20)
			}
			file.Data, err = io.ReadAll(blob.Body)
			return err
		})
		files = append(files, file)
	}
	return files, err
}
