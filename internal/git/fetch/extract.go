package fetch

import (
	"bufio"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/git/gitprog"
)

const (
	treeBytes  = 4 * limit.CopiedBytes
	lfsPointer = "version https://git-lfs.github.com/spec/"
)

// extraction writes blobs as they are, so that no attribute, filter or setting changes them.
type extraction struct {
	store  objects
	dir    string
	bytes  int64
	buffer *bufio.Reader

	submodules, pointers, unwritable []string
}

// extract writes a tree into a new folder, and returns warnings about what that lacks.
func extract(ctx context.Context, store objects, tree, dir string) ([]diag.Problem, error) {
	all := listing{store: store}
	if err := all.add("", tree, 0); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	x := extraction{store: store, dir: dir, buffer: bufio.NewReaderSize(nil, 64<<10)}
	// Links come last, so nothing is written through one, even where two entries share a name.
	for _, links := range []bool{false, true} {
		for _, entry := range all.entries {
			if (entry.mode&kindMask == kindLink) != links {
				continue
			}
			if err := errors.Join(ctx.Err(), x.write(entry)); err != nil {
				return nil, err
			}
		}
	}
	var warnings []diag.Problem
	warn := func(paths []string, what, fix string) {
		if len(paths) > 0 {
			warnings = append(warnings, diag.Problem{Message: what + ": " + text.Printable(text.Some(paths, 3)), Mend: fix})
		}
	}
	if !disk.Holds(dir)(modulesFile) { // with it, [Result.Submodules] says more
		warn(x.submodules, "submodules are not fetched", "if you need one, declare it as an overlay of its own")
	}
	warn(x.pointers, "files kept in Git LFS arrive as pointers",
		"if you need them, clone the repository and use its folder as the source")
	warn(all.unsafe, "entries with unsafe names are left out", "ask the source's authors to remove them")
	warn(x.unwritable, "entries that this file system cannot hold are left out",
		"ask the source's authors to rename or replace them")
	return warnings, nil
}

func (x *extraction) write(entry treeEntry) error {
	location := filepath.Join(x.dir, filepath.FromSlash(entry.path))
	var err error
	switch entry.mode & kindMask {
	case kindSubmodule:
		x.submodules = append(x.submodules, entry.path)
	case kindFolder:
		err = os.MkdirAll(location, 0o755)
	case kindLink:
		var target []byte
		if _, target, err = readWhole(x.store, entry.id); err != nil || writeLink(string(target), location) {
			break
		}
		fallthrough // to a file that holds the target, as git writes it where there are no links
	default:
		err = x.store.Read(entry.id, func(blob gitprog.Object) error { return x.writeFile(entry, blob, location) })
	}
	return err
}

// writeLink reports whether it could make a link that reads back as target.
func writeLink(target, location string) bool {
	return filepath.ToSlash(target) == target && os.Symlink(filepath.FromSlash(target), location) == nil
}

func (x *extraction) writeFile(entry treeEntry, blob gitprog.Object, location string) error {
	x.bytes += blob.Size
	if blob.Size > limit.CopiedBytes {
		return tooLarge("it has a file past the limit of %d MiB", limit.CopiedBytes>>20)
	}
	if x.bytes > treeBytes {
		return tooLarge("its files are past the limit of %d MiB in all", treeBytes>>20)
	}
	file, err := os.OpenFile(location, os.O_WRONLY|os.O_CREATE|os.O_EXCL, entry.fileMode().Perm()|0o444)
	if errors.Is(err, fs.ErrExist) { // names that differ only in case
		x.unwritable = append(x.unwritable, entry.path)
		return nil
	}
	if err != nil {
		return err
	}
	x.buffer.Reset(blob.Body)
	start, _ := x.buffer.Peek(len(lfsPointer)) // shorter, if the file is
	if blob.Size < 1024 && string(start) == lfsPointer {
		x.pointers = append(x.pointers, entry.path)
	}
	_, err = io.CopyN(file, x.buffer, blob.Size)
	closeErr := file.Close()
	if err == nil {
		err = closeErr
	}
	return err
}
