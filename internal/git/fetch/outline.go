package fetch

import (
	"bytes"
	"io"

	"github.com/dotpack/dotpack/internal/git/gitprog"
)

// outline is a commit and its trees, by id. Each object is held to its id when it is read,
// so an outline proves what a commit holds, wherever it came from.
type outline map[string][]byte

func (o outline) Read(id string, use func(gitprog.Object) error) error {
	for _, kind := range []string{"tree", "commit"} {
		object := gitprog.Object{ID: id, Kind: kind, Size: int64(len(o[id])), Body: bytes.NewReader(o[id])}
		if object.Matches() {
			object.Body = bytes.NewReader(o[id])
			return use(object)
		}
	}
	return gitprog.ErrNoObject
}

func (outline) Close() {}

// outlining is a repository that copies the commits and trees which are read from it.
type outlining struct {
	objects
	outline outline
}

func (o outlining) Read(name string, use func(gitprog.Object) error) error {
	return o.objects.Read(name, func(object gitprog.Object) error {
		if object.Kind != "tree" && object.Kind != "commit" {
			return use(object)
		}
		var read bytes.Buffer
		object.Body = io.TeeReader(object.Body, &read)
		err := use(object)
		o.outline[object.ID] = read.Bytes()
		return err
	})
}
