package digest

import (
	"crypto/sha256"
	"encoding/hex"
)

// Prefixes returns the [Exact] hash of data up to each of the ends, which must rise. It reads data once.
func Prefixes(data []byte, ends []int) []string {
	hashes, hash, done := make([]string, len(ends)), sha256.New(), 0
	var sum [sha256.Size]byte
	for i, end := range ends {
		hash.Write(data[done:end])
		hashes[i], done = hex.EncodeToString(hash.Sum(sum[:0])[:keptBytes]), end
	}
	return hashes
}
