package tree

import (
	"crypto/sha256"
	"encoding/hex"

	"github.com/dotpack/dotpack/value"
)

// Focus names the fields of a map that are decoded, each with its own focus. A nil Focus takes in everything.
type Focus map[string]Focus

// Focused returns the format for a caller that looks only at the keys, and below them.
func (f Format) Focused(keys []value.Path) Format {
	if f.ParseFocused == nil {
		return f
	}
	focus := Focus{}
	for _, key := range keys {
		focus = focus.with(key)
	}
	f.Parse = func(src string) (Document, error) { return f.ParseFocused(src, focus) }
	return f
}

func (f Focus) with(key value.Path) Focus {
	if f == nil || len(key) == 0 {
		return nil
	}
	inner, isKnown := f[key[0]]
	if !isKnown {
		inner = Focus{}
	}
	f[key[0]] = inner.with(key[1:])
	return f
}

// Unread stands for a value outside the focus. It is equal only to one with the very same text.
func Unread(source string) value.Opaque {
	var buffer [1024]byte // a hash takes only bytes, and a copy of the whole would be large
	hash := sha256.New()
	for source != "" {
		n := copy(buffer[:], source)
		hash.Write(buffer[:n])
		source = source[n:]
	}
	return value.Opaque{What: "a value that was not read", Text: hex.EncodeToString(hash.Sum(nil))}
}
