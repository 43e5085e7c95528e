// Package statcache remembers the result of a computation with the status of every file that it read,
// so that the next run can repeat the result after a stat of each instead of reading them.
//
// A file's status includes its change time, which no program can set back, and nothing is saved that
// depends on a file changed in or after the clock tick in which reading began. So it sees every change
// that moves that time. A write through a memory map need not move it, and then goes unseen.
package statcache

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"os"

	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/internal/disk"
)

// A cache file is the key, the result and the observations, each after its length, and then a checksum.
// It is written in place, so runs that overlap can only spoil it. The key covers the program, so it needs no version.

// Lookup returns the result saved at location under key, if every file that it depends on is as it was.
func Lookup(location, key string) ([]byte, bool) {
	if !supported {
		return nil, false
	}
	data, err := disk.ReadFile(disk.OS{}, location)
	if err != nil || len(data) < crc32.Size {
		return nil, false
	}
	data, checksum := data[:len(data)-crc32.Size], data[len(data)-crc32.Size:]
	if crc32.ChecksumIEEE(data) != binary.BigEndian.Uint32(checksum) {
		return nil, false
	}
	parts := splitParts(data)
	if len(parts) < 2 || string(parts[0]) != key {
		return nil, false
	}
	folders := parts[2:]
	return parts[1], parallel.Each(len(folders), func(i int) error { return verifyFolder(folders[i]) }) == nil
}

var errChanged = errors.New("changed")

// verifyFolder checks one run of observations in a folder: the folder's name, then a depth, a hash and a name for each.
func verifyFolder(data []byte) error {
	dir, data, _ := bytes.Cut(data, []byte{0})
	folder := openFolder(string(dir), len(data) > manyObservations)
	defer folder.close()
	for len(data) > 9 {
		seen := observation{depth(data[0]), binary.BigEndian.Uint64(data[1:])}
		var name []byte
		name, data, _ = bytes.Cut(data[9:], []byte{0})
		if folder.status(string(name)).observe(seen.depth) != seen {
			return errChanged
		}
	}
	return nil
}

// manyObservations is the size in bytes past which opening a folder costs less than walking its path for each file.
const manyObservations = 200

func appendPart(data, part []byte) []byte {
	return append(binary.AppendUvarint(data, uint64(len(part))), part...)
}

func splitParts(data []byte) [][]byte {
	var parts [][]byte
	for len(data) > 0 {
		size, n := binary.Uvarint(data)
		if n <= 0 || size > uint64(len(data)-n) {
			return nil
		}
		parts, data = append(parts, data[n:n+int(size)]), data[n+int(size):]
	}
	return parts
}

// Fingerprint identifies the present state of a file in a way that cannot be guessed on another machine.
// Links are followed.
func Fingerprint(location string) uint64 {
	info, err := os.Stat(location)
	return statusOf(info, err).observe(content).hash
}
