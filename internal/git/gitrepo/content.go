package gitrepo

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/git/gitprog"
)

// holdUpTo is the size up to which a file of the work tree is read whole, to be hashed and then served.
const holdUpTo = 256 << 10

func (n *node) open() (fs.File, error) {
	if n.id == "" {
		return n.holding(nil), nil
	}
	if n.mode.IsRegular() {
		if opened, err := n.fromWorkTree(); opened != nil || err != nil {
			return opened, err
		}
	}
	data, err := n.blob()
	if err != nil {
		return nil, err
	}
	return n.holding(data), nil
}

// fromWorkTree opens the real file if it is what was staged, and otherwise returns nil.
// Most are, and hashing one is cheaper than asking git for it, and runs on every core.
func (n *node) fromWorkTree() (fs.File, error) {
	opened := n.openReal()
	if opened == nil {
		return nil, nil
	}
	defer opened.Close()
	data := make([]byte, min(opened.size, holdUpTo))
	_, err := io.ReadFull(opened, data)
	blob := gitprog.Object{ID: n.id, Kind: "blob", Size: opened.size, Body: bytes.NewReader(data)}
	if opened.size > holdUpTo {
		blob.Body = io.MultiReader(blob.Body, opened)
	}
	if err != nil || !blob.Matches() {
		if filtered, err := n.tree.filtered(); !filtered[n.location] {
			return nil, err
		}
	} else if opened.size <= holdUpTo {
		return n.holding(data), nil
	}
	if again := n.openReal(); again != nil {
		return again, nil
	}
	return nil, nil
}

func (n *node) openReal() *file {
	opened, err := disk.OS{}.Open(n.location)
	if err != nil {
		return nil
	}
	info, err := opened.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Size() > limit.CopiedBytes {
		opened.Close()
		return nil
	}
	return &file{node: n, ReadCloser: opened, size: info.Size()}
}

func (n *node) blob() ([]byte, error) {
	var data []byte
	err := n.tree.repo.objects.Read(n.id, func(object gitprog.Object) error {
		if object.Size > limit.CopiedBytes {
			return fmt.Errorf("it has %d bytes, past the limit of %d MiB", object.Size, limit.CopiedBytes>>20)
		}
		data = make([]byte, object.Size)
		_, err := io.ReadFull(object.Body, data)
		return err
	})
	if err != nil {
		return nil, diag.Problem{Position: diag.Position{File: n.location},
			Message: "cannot be read from git's index: " + text.Printable(err.Error()),
			Mend:    "stage the file again; in a partial clone, check it out while the remote is in reach"}
	}
	return data, nil
}

// filteredAndUnchanged returns the files whose blob is only a stand-in, such as an LFS pointer,
// for what the work tree holds.
func (r *Repo) filteredAndUnchanged() (map[string]bool, error) {
	lines, err := r.run(nil, "ls-files", "-z", "-t", "--cached", "--modified", "--", ":(exclude,attr:!filter)")
	unchanged := map[string]bool{}
	for _, line := range lines { // a changed file's "C" line follows its "H" line
		unchanged[r.location(line[2:])] = line[0] == 'H'
	}
	return unchanged, err
}
