package gitprog

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
)

// Matches reports whether the object's kind, size and body give its id.
func (o Object) Matches() bool {
	hash := sha1.New()
	if len(o.ID) == 2*sha256.Size {
		hash = sha256.New()
	}
	fmt.Fprintf(hash, "%s %d\x00", o.Kind, o.Size)
	_, err := io.Copy(hash, o.Body)
	return err == nil && hex.EncodeToString(hash.Sum(nil)) == o.ID
}

// IsBlob reports whether id is that of a file with the given size and content.
func IsBlob(id string, size int64, content io.Reader) bool {
	return Object{ID: id, Kind: "blob", Size: size, Body: content}.Matches()
}
