package overlay

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/disk"
)

// linkTarget is where a link in a source leads.
type linkTarget struct {
	location string
	mode     fs.FileMode
	refusal  error
}

// follow moves e to the end of its link.
func (t *tree) follow(e *entry) (fs.FileMode, error) {
	known, ok := t.links.Load(e.location)
	if !ok {
		known, _ = t.links.LoadOrStore(e.location, t.resolve(e.location))
	}
	end := known.(linkTarget)
	if end.refusal != nil {
		return 0, end.refusal
	}
	for above := e.parent; above != nil; above = above.parent {
		if disk.Within(end.location, above.location) {
			return 0, badLink(e.location, "is a link to a folder that holds it")
		}
	}
	e.location, e.dir, e.linked = end.location, end.mode.IsDir(), true
	return end.mode, nil
}

func (t *tree) resolve(link string) linkTarget {
	target, info, err := disk.ResolveFrom(t.fsys, filepath.Dir(link), filepath.Base(link))
	switch {
	case err != nil:
	case !disk.Within(t.source, target):
		err = badLink(link, "is a link that leads out of the overlay's source")
	case info == nil:
		err = badLink(link, "is a link to nothing")
	case slices.ContainsFunc(strings.Split(filepath.ToSlash(target[len(t.source):]), "/"), isNeverRead),
		t.guard != nil && t.guard.OutsideGit(target) != nil:
		err = badLink(link, "is a link into a folder that is never installed")
	default:
		return linkTarget{location: target, mode: info.Mode()}
	}
	return linkTarget{refusal: err}
}

func badLink(link, cause string) error {
	return problem(inFile(link), "remove the link, or replace it with a copy of what it is to hold", "%s", cause)
}

// repeats counts the files that links reach more than once: a few links between folders give one file countless paths.
// All the overlays of a declaration share it, as they can share a source. It is safe for concurrent use.
type repeats struct {
	first        sync.Map // location → the entry by which a link first led there
	files, bytes atomic.Int64
}

// isRepeat reports whether a link has led to e's location before.
func (r *repeats) isRepeat(e *entry) bool {
	if !e.linked {
		return false
	}
	first, _ := r.first.LoadOrStore(e.location, e)
	return first != e
}

func (r *repeats) countFolder(dir *entry, listed []fs.DirEntry) {
	if r.isRepeat(dir) {
		r.files.Add(int64(len(listed)))
		r.bytes.Add(int64(len(listed)) * int64(len(dir.path)))
	}
}

func (r *repeats) countFile(fsys disk.FS, file *entry) {
	if !r.isRepeat(file) {
		return
	}
	if info, err := fsys.Lstat(file.location); err == nil { // reading it reports a failure
		r.bytes.Add(info.Size())
	}
}

func (r *repeats) isExceeded() bool {
	return r.files.Load() > limit.RepeatedFiles || r.bytes.Load() > limit.RepeatedBytes
}

// checkRepeats fails once links have exceeded the limit. Reading stopped there, so no other result can be trusted.
func (l *loader) checkRepeats() error {
	if !l.in.repeats.isExceeded() {
		return nil
	}
	return problem(inFile(l.Dir), "remove links that lead to the same files or folders",
		"has links that repeat more than the limit of %d files or %d MiB", limit.RepeatedFiles, limit.RepeatedBytes>>20)
}
