package statcache

import "time"

// status is what a stat says about a file. The zero value is an absent one.
type status struct {
	mode              uint32
	size              int64
	modified, changed int64 // in nanoseconds
	inode             uint64
	isDir             bool
	failed            bool // the stat failed, and not because the file is absent
}

// depth is how much of a file a computation depends on.
type depth byte

const (
	// presence is enough for a folder that was only passed through, whatever else comes and goes in it.
	presence depth = iota
	content
	// listing is the names and types in a folder. Its status changes more often, as when a file is saved by a rename.
	listing
	// partContent is the content of a file that only one [Part] depends on.
	partContent
)

type observation struct {
	depth depth
	hash  uint64
	// detail is, for a listing, the hash of its entries. For a part's file it is the part's number and the file's mode.
	detail uint64
}

func (d depth) hasDetail() bool { return d == listing || d == partContent }

func partDetail(part int, s status) uint64 { return uint64(part)<<32 | uint64(s.mode) }

func (o observation) part() int { return int(o.detail >> 32) }

func (s status) observe(d depth) observation {
	fields := []uint64{uint64(s.mode), uint64(s.size), uint64(s.modified), uint64(s.changed), s.inode}
	if d == presence {
		fields = fields[:1]
	}
	hash := uint64(1)
	for _, field := range fields {
		hash = (hash ^ field) * 0x9e3779b97f4a7c15
		hash ^= hash >> 29
	}
	if s.failed {
		hash = 0
	}
	return observation{depth: d, hash: hash}
}

// coarseTick covers file systems that keep times in steps of up to two seconds.
const coarseTick = 2 * time.Second

// isSettled reports whether any change from now on must show in the status, given the file system's own clock.
func (s status) isSettled(now int64) bool {
	if s.changed%int64(time.Second) == 0 {
		now -= int64(coarseTick)
	}
	return !s.failed && s.changed < now
}
