package disk

import (
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/schema"
)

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
