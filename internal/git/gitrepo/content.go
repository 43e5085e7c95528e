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

// bufferedBytes is the size up to which a file of the work tree is read whole, so that it is read only once.
const bufferedBytes = 256 << 10

func (n *node) open() (fs.File, error) {
	if n.id == "" {
		return n.withData(nil), nil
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
	return n.withData(data), nil
}

// fromWorkTree opens the real file if it is what was staged, and otherwise returns nil.
// Most are, and hashing one is cheaper than asking git for it, and runs on every core.
func (n *node) fromWorkTree() (fs.File, error) {
	opened := n.openReal()
	if opened == nil {
		return nil, nil
	}
	defer opened.Close()
	data := make([]byte, min(opened.size, bufferedBytes))
	_, err := io.ReadFull(opened, data)
	var content io.Reader = bytes.NewReader(data)
	if opened.size > bufferedBytes {
		content = io.MultiReader(content, opened)
	}
	if err != nil || !gitprog.IsBlob(n.id, opened.size, content) {
		filtered, err := n.tree.filtered()
		if !filtered[n.location] {
			return nil, err
		}
	} else if opened.size <= bufferedBytes {
		return n.withData(data), nil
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
	if err == nil {
		return data, nil
	}
	from, fix := "git's index", "stage the file again; in a partial clone, check it out while the remote is in reach"
	if n.tree.commit != "" {
		from, fix = "commit "+n.tree.commit, "in a partial clone, run this again while the remote is in reach"
	}
	return nil, diag.Problem{
		Position: diag.Position{File: n.location},
		Message:  "cannot be read from " + from + ": " + text.Printable(err.Error()),
		Mend:     fix,
	}
}

// filteredAndUnchanged returns the files whose blob is the output of a filter, such as an LFS pointer,
// and that have not changed since they were staged.
func (r *Repo) filteredAndUnchanged() (map[string]bool, error) {
	lines, err := r.run(nil, "ls-files", "-z", "-t", "--cached", "--modified", "--", ":(exclude,attr:!filter)")
	unchanged := map[string]bool{}
	for _, line := range lines { // a changed file's "C" line follows its "H" line
		unchanged[r.location(line[2:])] = line[0] == 'H'
	}
	return unchanged, err
}
