package fetch

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/git/gitprog"
)

// The kinds of entry in a git tree, as its mode has them.
const (
	kindMask      = 0o170000
	kindFolder    = 0o040000
	kindLink      = 0o120000
	kindSubmodule = 0o160000
)

type treeEntry struct {
	path, id string
	mode     uint64
}

// fileMode returns the mode of a file or a link in the cache.
func (e treeEntry) fileMode() fs.FileMode {
	switch {
	case e.mode&kindMask == kindLink:
		return fs.ModeSymlink
	case e.mode&0o100 != 0:
		return 0o555
	}
	return 0o444
}

// listing is a whole tree, each folder before what it holds. It is made before anything is
// written, so that a tree that expands without bound is refused quickly.
type listing struct {
	store   objects
	entries []treeEntry
	unsafe  []string
	skips   func(folder string) bool // optional; picks the folders whose entries are not needed
}

// peel follows tags to a commit, and returns that and its tree.
func peel(store objects, name string) (commit, tree string, err error) {
	for range limit.Links {
		object, data, err := readWhole(store, name)
		if err != nil {
			return "", "", err
		}
		line, _, _ := strings.Cut(string(data), "\n")
		_, name, _ = strings.Cut(line, " ") // "tree ID" in a commit, "object ID" in a tag
		if !isCommit(name) || object.Kind != "commit" && object.Kind != "tag" {
			break
		}
		if object.Kind == "commit" {
			return object.ID, name, nil
		}
	}
	return "", "", diag.Problem{
		Message: "the ref or pin does not lead to a commit",
		Mend:    "correct `ref`, then " + updateFix,
	}
}

func readWhole(store objects, name string) (object gitprog.Object, data []byte, err error) {
	err = store.Read(name, func(found gitprog.Object) error {
		object = found
		if found.Size > limit.ParsedBytes {
			return tooLarge("a commit, folder or link is past the limit of %d MiB", limit.ParsedBytes>>20)
		}
		data, err = io.ReadAll(found.Body)
		return err
	})
	return object, data, err
}

func (l *listing) add(folder, id string, depth int) error {
	if depth > limit.Depth {
		return tooLarge("its folders nest past the limit of %d", limit.Depth)
	}
	_, data, err := readWhole(l.store, id)
	for err == nil && len(data) > 0 {
		head, rest, _ := bytes.Cut(data, []byte{0})
		octal, name, _ := strings.Cut(string(head), " ")
		mode, modeErr := strconv.ParseUint(octal, 8, 32)
		if modeErr != nil || len(rest) < len(id)/2 {
			return diag.Problem{Message: "its tree " + id + " is damaged", Mend: "run `git fsck` in that repository"}
		}
		entry := treeEntry{path: path.Join(folder, name), id: hex.EncodeToString(rest[:len(id)/2]), mode: mode}
		data = rest[len(id)/2:]
		switch {
		case len(l.entries)+len(l.unsafe) >= limit.Files:
			return tooLarge("it has more than %d files and folders", limit.Files)
		case !isSafeName(name):
			l.unsafe = append(l.unsafe, strings.TrimPrefix(folder+"/"+name, "/"))
		default:
			l.entries = append(l.entries, entry)
			if mode&kindMask == kindFolder && (l.skips == nil || !l.skips(entry.path)) {
				err = l.add(entry.path, entry.id, depth+1)
			}
		}
	}
	return err
}

// isSafeName refuses what could leave its folder or be .git, on any system.
func isSafeName(name string) bool {
	return !strings.ContainsAny(name, `/\`) && filepath.IsLocal(name) &&
		!disk.IsGitName(name) && strings.Trim(name, ". ") != ""
}

func tooLarge(format string, bound int) error {
	return diag.Problem{Message: fmt.Sprintf(format, bound), Mend: "keep the overlay in a smaller repository"}
}
