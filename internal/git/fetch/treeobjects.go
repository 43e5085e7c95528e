package fetch

import (
	"bytes"
	"io"

	"github.com/dotpack/dotpack/internal/git/gitprog"
)

// treeObjects is a commit and its trees, by id, as the cache stores them beside the files. Each is hashed when
// it is read, so they prove what a commit holds even in a cache that was restored from elsewhere.
type treeObjects map[string][]byte

func (o treeObjects) Read(id string, use func(gitprog.Object) error) error {
	for _, kind := range []string{"tree", "commit"} {
		object := gitprog.Object{ID: id, Kind: kind, Size: int64(len(o[id])), Body: bytes.NewReader(o[id])}
		if object.Matches() {
			object.Body = bytes.NewReader(o[id])
			return use(object)
		}
	}
	return gitprog.ErrNoObject
}

func (treeObjects) Close() {}

// recordingStore is a repository that copies the commits and trees which are read from it.
type recordingStore struct {
	objects
	recorded treeObjects
}

func (o recordingStore) Read(name string, use func(gitprog.Object) error) error {
	return o.objects.Read(name, func(object gitprog.Object) error {
		if object.Kind != "tree" && object.Kind != "commit" {
			return use(object)
		}
		var read bytes.Buffer
		object.Body = io.TeeReader(object.Body, &read)
		err := use(object)
		o.recorded[object.ID] = read.Bytes()
		return err
	})
}
