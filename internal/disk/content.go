package disk

import (
	"sync"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/schema"
)

// streamAbove is the size past which a copied file is hashed, and then read again when it is written.
const streamAbove = 256 << 10

var scratch = sync.Pool{New: func() any { return new([streamAbove]byte) }}

// ReadContent hashes a regular file that will be copied, and holds its bytes if it is small.
// Errors are as from [ReadFile].
func ReadContent(fsys FS, location string) (schema.File, error) {
	content, _, err := Inspect(fsys, location)
	return content, err
}

// Inspect is [ReadContent] that also gives the exact hash, from the same reading.
func Inspect(fsys FS, location string) (content schema.File, exact string, err error) {
	return inspect(fsys, location, func(size int64) []byte { return make([]byte, size) })
}

// Hash is [Inspect] that holds no bytes.
func Hash(fsys FS, location string) (content schema.File, exact string, err error) {
	buffer := scratch.Get().(*[streamAbove]byte)
	defer scratch.Put(buffer)
	content, exact, err = inspect(fsys, location, func(size int64) []byte { return buffer[:size] })
	content.Data = nil
	return content, exact, err
}

// ExactHash returns the exact hash of a regular file, or "" if there is none.
func ExactHash(fsys FS, location string) (string, error) {
	_, exact, err := Hash(fsys, location)
	if IsAbsent(err) {
		return "", nil
	}
	return exact, err
}

func inspect(fsys FS, location string, room func(size int64) []byte) (content schema.File, exact string, err error) {
	file, info, err := open(fsys, location, limit.CopiedBytes)
	if err != nil {
		return schema.File{}, "", err
	}
	defer file.Close()
	content = schema.File{Source: location, Executable: info.Mode()&0o100 != 0}
	if info.Size() > streamAbove {
		content.Hash, exact, err = digest.Stream(file)
		return content, exact, Explain(location, err)
	}
	content.Data, err = fill(room(info.Size()), file, location)
	content.Hash, exact = digest.Both(content.Data)
	return content, exact, err
}

// ContentHash returns the hash of a file's content, which it may already carry. It is empty for no file.
func ContentHash(file *schema.File) string {
	switch {
	case file == nil:
		return ""
	case file.Hash != "":
		return file.Hash
	}
	return digest.Content(file.Data)
}
