// Package statcache remembers the result of a computation with the status of every file that it read,
// so that the next run can repeat the result after a stat of each instead of reading them.
// Where only the files of some parts have changed, it says which, and the caller may repeat just those.
//
// A file's status includes its change time, which no program can set back, and nothing is trusted that
// changed in or after the clock tick in which reading began. So it sees every change
// that moves that time. A write through a memory map need not move it, and then goes unseen.
package statcache

import (
	"encoding/binary"
	"errors"
	"os"
	"slices"

	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/internal/disk"
)

// Saved is a result for which no file has changed, but for those of some parts.
type Saved struct {
	Result []byte
	// Changed has the notes of those parts.
	Changed [][]byte

	files
	location string
	data     []byte
	runs     [][]byte   // in data
	parts    []int      // the numbers of Changed
	outdated []outdated // what has another status now
}

type outdated struct {
	location string
	stored
}

// Lookup returns the result saved at location under key, if every file and folder that it depends on has its status.
func Lookup(location, key string) ([]byte, bool) {
	saved, ok := Find(location, key, nil)
	if !ok || len(saved.outdated) > 0 {
		return nil, false
	}
	return saved.Result, true
}

// Find returns what is saved at location under key. It was read from index, or if that is nil from the disk.
func Find(location, key string, index Index) (*Saved, bool) {
	if !supported {
		return nil, false
	}
	data, h, runs, ok := read(location)
	if !ok || string(h.key) != key {
		return nil, false
	}
	s := &Saved{Result: h.result, files: files{index, string(h.salt)}, location: location, data: data, runs: runs}
	found := make([][]outdated, len(runs))
	if parallel.Each(len(runs), func(i int) (err error) {
		found[i], err = s.verify(runs[i])
		return err
	}) != nil {
		return nil, false
	}
	s.outdated = slices.Concat(found...)
	for _, o := range s.outdated {
		if o.depth == partContent {
			s.parts = append(s.parts, o.part())
		}
	}
	if s.parts = slices.Compact(slices.Sorted(slices.Values(s.parts))); len(s.parts) > 0 {
		notes := splitFields(h.notes)
		for _, part := range s.parts {
			s.Changed = append(s.Changed, notes[part])
		}
	}
	return s, true
}

var errChanged = errors.New("changed")

// manyObservations is the size in bytes past which opening a folder costs less than walking its path for each file.
const manyObservations = 200

// verify returns the observations of a run whose status has changed, and fails if one of them voids the result.
func (s *Saved) verify(run []byte) (found []outdated, err error) {
	dir, observations := decodeRun(run)
	folder := openFolder(dir, len(run) > manyObservations && s.index == nil)
	defer folder.close()
	var buffer []byte
	for seen := range observations {
		buffer = seen.appendLocation(buffer[:0], dir)
		now, isIndexed := status{}, false
		if s.index != nil {
			now, isIndexed = s.indexed(string(buffer))
		}
		if !isIndexed {
			now = folder.status(string(seen.name))
		}
		switch isSame := now.observe(seen.depth).hash == seen.hash; {
		case isIndexed && now.isDir && seen.depth == listing: // there a folder's status says nothing of its entries
			if !s.hasListing(string(buffer), seen.observation) {
				return nil, errChanged
			}
		case isSame:
		case s.keepsShape(string(buffer), now, seen.observation):
			found = append(found, outdated{string(buffer), seen})
		default:
			return nil, errChanged
		}
	}
	return found, nil
}

// keepsShape reports whether a new status means at most new content in a part's file.
func (s *Saved) keepsShape(location string, now status, seen observation) bool {
	if seen.depth == listing {
		return now.isDir && s.hasListing(location, seen)
	}
	return seen.depth == partContent && seen.detail == partDetail(seen.part(), now)
}

// Renew calls check, which may read the changed parts again. It saves the new status of the folders,
// and of the files of those parts that check finds done, by their place in [Saved.Changed].
// None counts as done if check has looked at a location that is not watched, as a new link in a text may make it.
func (s *Saved) Renew(check func(disk.FS) (isDone []bool)) {
	if len(s.outdated) == 0 {
		return
	}
	file, ok := openCacheFile(s.location)
	if !ok {
		check(s.fs())
		return
	}
	defer file.Close()
	// The status is taken first, so that a change during the check shows in the next run.
	statuses := make([]status, len(s.outdated))
	for i, o := range s.outdated {
		now, isIndexed := s.indexed(o.location)
		if !isIndexed {
			now = statusOf(os.Lstat(o.location))
		}
		now.failed = now.failed || !s.keepsShape(o.location, now, o.observation)
		statuses[i] = now
	}
	recorder := &Recorder{files: s.files, cacheFile: file}
	isDone, isRenewed := check(recorder), false
	if slices.Contains(isDone, true) && !s.watches(recorder.seen) {
		isDone = nil
	}
	for i, o := range s.outdated {
		place, _ := slices.BinarySearch(s.parts, o.part())
		if statuses[i].isSettled(file.started) && (o.depth == listing || place < len(isDone) && isDone[place]) {
			binary.BigEndian.PutUint64(o.hashBytes, statuses[i].observe(o.depth).hash)
			isRenewed = true
		}
	}
	if isRenewed {
		file.write(s.data)
	}
}

// watches reports whether the saved result depends on all of these too.
func (s *Saved) watches(dependencies []dependency) bool {
	// By location, and apart for listings, since a folder that is watched as present may still gain a file.
	missing := map[bool]map[string]bool{false: {}, true: {}}
	for _, d := range dependencies {
		missing[d.depth == listing][d.location] = true
	}
	var location []byte
	for _, run := range s.runs {
		dir, observations := decodeRun(run)
		for seen := range observations {
			location = seen.appendLocation(location[:0], dir)
			if among := missing[seen.depth == listing]; among[string(location)] {
				delete(among, string(location))
			}
		}
	}
	return len(missing[false])+len(missing[true]) == 0
}

// Fingerprint identifies the present state of a file in a way that cannot be guessed on another machine.
// Links are followed.
func Fingerprint(location string) uint64 {
	info, err := os.Stat(location)
	return statusOf(info, err).observe(content).hash
}
