package statcache

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/disk"
)

// A cache file is the fields of a header and then runs of observations, each after its length, and last a checksum.
// It is written in place, so runs that overlap can only spoil it. The key covers the program, so it needs no version.

type header struct{ key, salt, result, notes []byte }

const headerFields = 4

func encode(h header, dependencies []dependency) []byte {
	var data []byte
	for _, field := range [headerFields][]byte{h.key, h.salt, h.result, h.notes} {
		data = appendField(data, field)
	}
	const perRun = 256 // enough to pay for opening the folder, and few enough to spread over the cores
	for run := range slices.Chunk(dependencies, perRun) {
		data = appendField(data, encodeRun(run))
	}
	return data
}

// encodeRun writes the folder that sorted dependencies have in common, and then each with its name from there.
func encodeRun(dependencies []dependency) []byte {
	dir := filepath.Dir(dependencies[0].location)
	for !strings.HasPrefix(dependencies[len(dependencies)-1].location, dir+"/") && dir != "/" {
		dir = filepath.Dir(dir)
	}
	data := append([]byte(dir), 0)
	for _, d := range dependencies {
		data = binary.BigEndian.AppendUint64(append(data, byte(d.depth)), d.hash)
		if d.depth.hasDetail() {
			data = binary.BigEndian.AppendUint64(data, d.detail)
		}
		data = append(append(data, strings.TrimPrefix(d.location[len(dir):], "/")...), 0)
	}
	return data
}

// stored is an observation in a cache file's data.
type stored struct {
	observation
	name      []byte
	hashBytes []byte // where its hash lies, to be renewed
}

// appendLocation joins the run's folder and the name. Both are clean, which spares the work of [filepath.Join].
func (s stored) appendLocation(to []byte, dir string) []byte {
	to = append(to, dir...)
	if len(s.name) > 0 && dir != "/" {
		to = append(to, '/')
	}
	return append(to, s.name...)
}

func decodeRun(data []byte) (dir string, observations iter.Seq[stored]) {
	folder, data, _ := bytes.Cut(data, []byte{0})
	return string(folder), func(yield func(stored) bool) {
		for rest := data; len(rest) > 0; {
			s := stored{observation: observation{depth: depth(rest[0])}}
			size := 9
			if s.depth.hasDetail() {
				size += 8
			}
			if len(rest) < size {
				return
			}
			s.hashBytes = rest[1:9]
			s.hash = binary.BigEndian.Uint64(s.hashBytes)
			if s.depth.hasDetail() {
				s.detail = binary.BigEndian.Uint64(rest[9:])
			}
			s.name, rest, _ = bytes.Cut(rest[size:], []byte{0})
			if !yield(s) {
				return
			}
		}
	}
}

// read returns a cache file's data without the checksum, and the header and the runs in that.
func read(location string) (data []byte, h header, runs [][]byte, ok bool) {
	data, err := disk.ReadFile(disk.OS{}, location)
	if err != nil || len(data) < crc32.Size {
		return nil, header{}, nil, false
	}
	data, checksum := data[:len(data)-crc32.Size], data[len(data)-crc32.Size:]
	fields := splitFields(data)
	if crc32.ChecksumIEEE(data) != binary.BigEndian.Uint32(checksum) || len(fields) < headerFields {
		return nil, header{}, nil, false
	}
	return data, header{fields[0], fields[1], fields[2], fields[3]}, fields[headerFields:], true
}

func appendField(data, field []byte) []byte {
	return append(binary.AppendUvarint(data, uint64(len(field))), field...)
}

func splitFields(data []byte) [][]byte {
	var fields [][]byte
	for len(data) > 0 {
		size, n := binary.Uvarint(data)
		if n <= 0 || size > uint64(len(data)-n) {
			return nil
		}
		fields, data = append(fields, data[n:n+int(size)]), data[n+int(size):]
	}
	return fields
}

// cacheFile is a cache file that is open for writing. What it held stays valid until then.
type cacheFile struct {
	file    *os.File
	started int64 // when it was opened, by the file system's clock
}

func openCacheFile(location string) (*cacheFile, bool) {
	if !supported {
		return nil, false
	}
	const private = 0o600
	file, err := os.OpenFile(location, os.O_WRONLY|os.O_CREATE|openFlags, private)
	if err != nil {
		return nil, false
	}
	// Setting the mode sets the change time. If that fails, the time is an earlier one, which trusts fewer files.
	_ = file.Chmod(private)
	return &cacheFile{file, statusOf(file.Stat()).changed}, true
}

func (c *cacheFile) write(data []byte) {
	data = binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
	_, _ = c.file.WriteAt(data, 0)
	_ = c.file.Truncate(int64(len(data)))
}

// Close ends the writing.
func (c *cacheFile) Close() { _ = c.file.Close() }
