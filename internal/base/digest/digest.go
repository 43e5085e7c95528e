// Package digest computes the hashes that the ledger and plans hold: SHA-256, cut to 128 bits.
package digest

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"io"

	"github.com/dotpack/dotpack/value"
)

const (
	keptBytes = 16
	// sniffBytes is how far git looks for a NUL before it calls a file text.
	sniffBytes = 8000
)

// Exact hashes data as it is.
func Exact(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:keptBytes])
}

// Content hashes text without regard to line endings, and binary data exactly.
func Content(data []byte) string {
	if bytes.IndexByte(data, '\r') >= 0 && !IsBinary(data) {
		data = withoutCR(data)
	}
	return Exact(data)
}

// Value hashes the meaning of v, which is the same in every format.
func Value(v value.Value) string { return Exact(value.Canonical(v)) }

// IsBinary reports whether data is not text.
func IsBinary(data []byte) bool {
	return bytes.IndexByte(data[:min(len(data), sniffBytes)], 0) >= 0
}

// Stream returns the [Content] and [Exact] hashes of r, without holding it in memory.
func Stream(r io.Reader) (content, exact string, err error) {
	contentHash, exactHash := sha256.New(), sha256.New()
	buffer, carried := make([]byte, 256<<10), 0
	for first, binary := true, false; ; first = false {
		n, err := io.ReadFull(r, buffer[carried:])
		last := err == io.EOF || err == io.ErrUnexpectedEOF
		if err != nil && !last {
			return "", "", err
		}
		chunk := buffer[:carried+n]
		if first {
			binary = IsBinary(chunk)
		}
		// A CR at the end of a chunk may be the first half of a CRLF.
		carried = 0
		if !last && chunk[len(chunk)-1] == '\r' {
			chunk, carried = chunk[:len(chunk)-1], 1
		}
		exactHash.Write(chunk)
		if !binary {
			chunk = withoutCR(chunk)
		}
		contentHash.Write(chunk)
		if last {
			return hex.EncodeToString(contentHash.Sum(nil)[:keptBytes]), hex.EncodeToString(exactHash.Sum(nil)[:keptBytes]), nil
		}
		buffer[0] = '\r'
	}
}

func withoutCR(data []byte) []byte { return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")) }

// Both returns the hashes of [Content] and [Exact], which are one for most files.
func Both(data []byte) (content, exact string) {
	content = Content(data)
	if bytes.IndexByte(data, '\r') < 0 {
		return content, content
	}
	return content, Exact(data)
}
