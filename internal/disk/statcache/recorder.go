package statcache

import (
	"cmp"
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/dotpack/dotpack/internal/disk"
)

// Recorder is the real file system or an [Index], noting the status of all that is read through it.
type Recorder struct {
	files
	*cacheFile

	mu        sync.Mutex
	seen      []dependency
	unsettled bool // a file was named by a relative path, or has no status
}

// dependency is a file that was read, and its status then.
type dependency struct {
	location string
	observation
	mode      uint32
	opens     uint16
	isSettled bool
}

// Part is a share of a computation that can be repeated by itself.
type Part struct {
	// Inputs and Outputs are the locations of its files. Not counting [Recorder.Comparing], an input is opened once
	// and an output never. A file that was opened more often is taken to matter outside the part too.
	// A second use of bytes that are held in memory cannot be seen here, so the caller must leave such a file out.
	Inputs, Outputs []string
	// Note is what [Saved.Changed] gives for it.
	Note []byte
	// IsPending makes it count as changed from the start.
	IsPending bool
}

// Record starts to record what is read from the real file system, for the cache file at location.
// It fails where there can be no cache.
func Record(location string) (*Recorder, bool) { return RecordIndex(location, nil) }

// RecordIndex is [Record] for an index, if that is not nil.
func RecordIndex(location string, index Index) (*Recorder, bool) {
	file, ok := openCacheFile(location)
	if !ok {
		return nil, false
	}
	return &Recorder{files: files{index, rand.Text()}, cacheFile: file}, true
}

// Unrecorded returns the files for a read on which the saved result will not depend.
func (r *Recorder) Unrecorded() disk.FS { return r.fs() }

// Lstat describes a file without following a final link.
func (r *Recorder) Lstat(location string) (fs.FileInfo, error) {
	info, err := r.fs().Lstat(location)
	s := r.status(location, func() (fs.FileInfo, error) { return info, err })
	if s.isDir {
		r.note(location, s, s.observe(presence), 0)
	} else {
		r.note(location, s, s.observe(content), 0)
	}
	return info, err
}

// ReadDir lists a folder.
func (r *Recorder) ReadDir(location string) ([]fs.DirEntry, error) {
	s := r.status(location, func() (fs.FileInfo, error) { return os.Stat(location) })
	entries, err := r.fs().ReadDir(location)
	seen := s.observe(listing)
	seen.detail = r.hashListing(entries, err)
	r.note(location, s, seen, 0)
	return entries, err
}

// Readlink returns the target of a link.
func (r *Recorder) Readlink(location string) (string, error) {
	s := r.status(location, func() (fs.FileInfo, error) { return os.Lstat(location) })
	r.note(location, s, s.observe(content), 0)
	return r.fs().Readlink(location)
}

// Open opens a file for reading.
func (r *Recorder) Open(location string) (fs.File, error) { return r.open(location, 1) }

// Comparing returns the recorder for a reader that opens a part's files only for that part's sake.
func (r *Recorder) Comparing() disk.FS { return comparing{r} }

type comparing struct{ *Recorder }

func (c comparing) Open(location string) (fs.File, error) { return c.open(location, 0) }

func (r *Recorder) open(location string, count uint16) (fs.File, error) {
	file, err := r.fs().Open(location)
	s := r.status(location, func() (fs.FileInfo, error) {
		if err != nil {
			return nil, err
		}
		return file.Stat()
	})
	r.note(location, s, s.observe(content), count)
	return file, err
}

// status calls stat unless the index answers for the location.
func (r *Recorder) status(location string, stat func() (fs.FileInfo, error)) status {
	if s, isIndexed := r.indexed(location); isIndexed {
		return s
	}
	return statusOf(stat())
}

func (r *Recorder) note(location string, s status, seen observation, opens uint16) {
	isSettled := seen.depth == presence || s.isSettled(r.started)
	if !isSettled && seen.depth == listing {
		seen.hash, isSettled = ^seen.hash, true // the next run lists it again
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.seen = append(r.seen, dependency{location, seen, s.mode, opens, isSettled})
	r.unsettled = r.unsettled || !filepath.IsAbs(location) || s.failed
}

// Save stores result under key, unless a file that lies in no part was changing while it was read.
// The cache is disposable, so a failure is not reported.
func (r *Recorder) Save(key string, result []byte, parts ...Part) {
	r.mu.Lock()
	defer r.mu.Unlock()
	dependencies := r.merged()
	var notes []byte
	for i, part := range parts {
		notes = appendField(notes, part.Note)
		hasInputs, hasOutputs := part.take(dependencies, i, part.Inputs, 1), part.take(dependencies, i, part.Outputs, 0)
		if part.IsPending && !hasInputs && !hasOutputs {
			return
		}
	}
	isUnreliable := func(d dependency) bool {
		return !d.isSettled || d.depth != presence && r.index != nil && r.index.IsFiltered(d.location)
	}
	if !r.unsettled && !slices.ContainsFunc(dependencies, isUnreliable) {
		r.write(encode(header{[]byte(key), []byte(r.salt), result, notes}, dependencies))
	}
}

// merged returns the dependencies by location, with those that are equal as one.
func (r *Recorder) merged() []dependency {
	slices.SortFunc(r.seen, func(a, b dependency) int {
		if order := strings.Compare(a.location, b.location); order != 0 {
			return order
		}
		return cmp.Compare(a.depth, b.depth)
	})
	merged := r.seen[:0]
	for _, d := range r.seen {
		if n := len(merged) - 1; n >= 0 && merged[n].location == d.location && merged[n].observation == d.observation {
			merged[n].opens = min(merged[n].opens+d.opens, 2)
		} else {
			merged = append(merged, d)
		}
	}
	return merged
}

// take gives the part those of the files that were opened as often as expected, and reports whether there were any.
func (p Part) take(dependencies []dependency, number int, locations []string, opens uint16) (hasFiles bool) {
	for _, location := range locations {
		i, found := slices.BinarySearchFunc(dependencies, location, func(d dependency, location string) int {
			return strings.Compare(d.location, location)
		})
		// A second entry means that the file changed between two looks at it.
		isAlone := found && (i+1 == len(dependencies) || dependencies[i+1].location != location)
		if !isAlone || dependencies[i].depth != content || dependencies[i].opens != opens {
			continue
		}
		d := &dependencies[i]
		d.depth, d.detail, hasFiles = partContent, partDetail(number, status{mode: d.mode}), true
		if p.IsPending || !d.isSettled {
			d.hash, d.isSettled = ^d.hash, true // the next run looks at the part again
		}
	}
	return hasFiles
}
