package gitrepo

import (
	"bytes"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

const folderMode = fs.ModeDir | 0o755

// tree is a disk.FS over entries of the index or of a commit. It does not change once it is read from.
type tree struct {
	repo     *Repo
	commit   string                          // empty for the index
	nodes    map[string]*node                // by location
	filtered func() (map[string]bool, error) // see filteredAndUnchanged
}

// node is a file, link or folder, and its own fs.FileInfo.
type node struct {
	tree     *tree
	location string
	mode     fs.FileMode
	id       string      // of the blob, if there is one
	real     fs.FileInfo // set for a path that is read from the real file system
	children []*node
}

func newTree(r *Repo, files int) *tree {
	t := &tree{repo: r, filtered: sync.OnceValues(r.filteredAndUnchanged), nodes: make(map[string]*node, files*5/4)}
	t.nodes[r.root] = &node{tree: t, location: r.root, mode: folderMode}
	return t
}

func (t *tree) addEntry(location string, entry entry) {
	added := t.add(location, entry.mode)
	if entry.mode.IsDir() { // a submodule, which the .git marks as a repository of its own
		t.add(filepath.Join(added.location, ".git"), 0o644)
	} else {
		added.id = entry.id
	}
}

func (t *tree) add(location string, mode fs.FileMode) *node {
	if known, ok := t.nodes[location]; ok {
		return known
	}
	added, parent := &node{tree: t, location: location, mode: mode}, t.add(filepath.Dir(location), folderMode)
	parent.children, t.nodes[location] = append(parent.children, added), added
	return added
}

func (t *tree) find(op, location string) (*node, error) {
	if found, ok := t.nodes[location]; ok {
		return found, nil
	}
	return nil, &fs.PathError{Op: op, Path: location, Err: fs.ErrNotExist}
}

func (t *tree) Lstat(location string) (fs.FileInfo, error) {
	found, err := t.find("lstat", location)
	if err != nil {
		return nil, err
	}
	return found, nil
}

func (t *tree) ReadDir(location string) ([]fs.DirEntry, error) {
	folder, err := t.find("readdir", location)
	if err != nil {
		return nil, err
	}
	if !folder.IsDir() {
		return nil, &fs.PathError{Op: "readdir", Path: location, Err: syscall.ENOTDIR}
	}
	entries := make([]fs.DirEntry, len(folder.children))
	for i, child := range folder.children {
		entries[i] = fs.FileInfoToDirEntry(child)
		if child.real != nil {
			entries[i] = fs.FileInfoToDirEntry(child.real)
		}
	}
	slices.SortFunc(entries, byEntryName)
	return entries, nil
}

func byEntryName(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) }

func (t *tree) Readlink(location string) (string, error) {
	link, err := t.find("readlink", location)
	if err != nil {
		return "", err
	}
	if link.mode&fs.ModeSymlink == 0 {
		return "", &fs.PathError{Op: "readlink", Path: location, Err: syscall.EINVAL}
	}
	target, err := link.blob()
	return filepath.FromSlash(string(target)), err
}

func (t *tree) Open(location string) (fs.File, error) {
	found, err := t.find("open", location)
	if err != nil {
		return nil, err
	}
	return found.open()
}

func (n *node) Name() string       { return filepath.Base(n.location) }
func (n *node) Mode() fs.FileMode  { return n.mode }
func (n *node) ModTime() time.Time { return time.Time{} }
func (n *node) IsDir() bool        { return n.mode.IsDir() }
func (n *node) Sys() any           { return nil }

// Size costs a read, since the index does not hold it. A failure shows when the file is opened.
func (n *node) Size() int64 {
	opened, err := n.open()
	if err != nil {
		return 0
	}
	defer opened.Close()
	return opened.(*file).size
}

// file is an open node.
type file struct {
	*node
	io.ReadCloser
	size int64
}

func (n *node) withData(data []byte) *file {
	return &file{node: n, ReadCloser: io.NopCloser(bytes.NewReader(data)), size: int64(len(data))}
}

func (f *file) Stat() (fs.FileInfo, error) { return f, nil }
func (f *file) Size() int64                { return f.size }
