package overlay

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/schema"
)

// tree is an overlay's files. It lists each folder and reads each file once, and only when asked.
// It is safe for concurrent use.
type tree struct {
	fsys     disk.FS
	guard    *disk.ReadGuard // nil for a download, which has no git folder
	root     *entry
	source   string // links may lead anywhere inside it
	own      ownOutput
	count    atomic.Int64
	maxFiles int64
	links    sync.Map // location → linkTarget
	repeats  *repeats

	ignores      Ignores // nil where all is read
	keepsIgnored bool

	mu      sync.Mutex
	refused []*entry                  // the unusable entries that were asked for
	ignored map[*entry]*diag.Position // the ignored ones, with their rules
	reused  []string                  // the locations of the files whose content was asked for more than once
}

// entry is a file or folder, with any link resolved.
type entry struct {
	path     string // from the overlay's root, with slashes
	location string // without links
	dir      bool
	linked   bool // it is a link, or was reached through one
	depth    int
	parent   *entry
	unusable error // why it is skipped

	once     sync.Once
	children []*entry    // of a folder, by name
	content  schema.File // of a file
	err      error
}

func (e *entry) name() string { return path.Base(e.path) }

// below returns e's path from a folder that holds it.
func (e *entry) below(dir *entry) string {
	if dir.parent == nil {
		return e.path
	}
	return strings.TrimPrefix(e.path, dir.path+"/")
}

func newTree(l *loader) (*tree, error) {
	own, err := newOwnOutput(l)
	if err != nil {
		return nil, err
	}
	t := &tree{
		fsys:         l.in.FS,
		root:         &entry{path: ".", location: l.Dir, dir: true},
		source:       l.Root,
		own:          own,
		maxFiles:     limit.Files,
		repeats:      l.in.repeats,
		keepsIgnored: l.in.KeepIgnored,
		ignored:      map[*entry]*diag.Position{},
	}
	if !l.Remote {
		t.guard, t.ignores = disk.NewReadGuard(l.in.FS), l.in.Ignores
		if err := t.guard.OutsideGit(l.Dir); err != nil {
			return nil, err
		}
	}
	if l.InPlace != nil && l.in.Output.IsHome { // dotfiles may lie anywhere, and a home is too large to search
		t.source = filepath.VolumeName(l.Dir) + string(filepath.Separator)
		_, err = t.list(t.root)
		return t, err
	}
	_, err = t.list(t.root)
	if l.IgnoredBy = t.wholeRule(); l.IgnoredBy != nil {
		t.ignores = nil
	}
	return t, err
}

func isNeverRead(name string) bool {
	return disk.IsGitName(name) || disk.Fold(name) == ".dotpack" || name == "__pycache__"
}

func (t *tree) list(dir *entry) ([]*entry, error) {
	dir.once.Do(func() {
		if dir.depth > limit.Depth {
			dir.err = problem(inFile(dir.location), "flatten the folders",
				"lies deeper than the limit of %d folders", limit.Depth)
			return
		}
		if t.repeats.isExceeded() {
			return
		}
		listed, err := t.fsys.ReadDir(dir.location)
		t.count.Add(int64(len(listed)))
		t.repeats.countFolder(dir, listed)
		if dir.err = disk.Explain(dir.location, err); dir.err != nil || disk.IsGitFolder(disk.Lists(listed)) {
			return
		}
		if t.isOwnPack(dir, listed) {
			return
		}
		t.consultGit(dir, listed)
		for _, item := range listed {
			if e := t.enter(dir, item); e != nil {
				dir.children = append(dir.children, e)
			}
		}
	})
	return dir.children, dir.err
}

// enter returns nil for what is never a source.
func (t *tree) enter(dir *entry, item fs.DirEntry) *entry {
	name, mode := item.Name(), item.Type()
	e := &entry{
		path: name, location: filepath.Join(dir.location, name), dir: mode.IsDir(),
		linked: dir.linked, depth: dir.depth + 1, parent: dir,
	}
	if dir.parent != nil {
		e.path = dir.path + "/" + name
	}
	if isNeverRead(name) || t.own.holds(e) || t.own.inPlace && isPrivateName(name) {
		return nil
	}
	if mode&fs.ModeSymlink != 0 {
		if mode, e.unusable = t.follow(e); e.unusable == nil && t.own.holds(e) {
			return nil
		}
	}
	if !utf8.ValidString(name) {
		e.unusable = problem(inFile(e.location), "rename it", "has a name that is not UTF-8")
	}
	if e.unusable == nil && !mode.IsDir() && !mode.IsRegular() {
		e.unusable = problem(inFile(e.location), "remove it, or replace it with a file", "is a FIFO, socket or device")
	}
	return e
}

// usable reports whether an entry can be read, and notes one that has to be skipped.
func (t *tree) usable(e *entry) bool {
	if e.unusable != nil {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.refused = append(t.refused, e)
	}
	return e.unusable == nil
}

// skipped returns a warning for each entry that was asked for and could not be used.
func (t *tree) skipped() []diag.Problem {
	slices.SortFunc(t.refused, byPath)
	var warnings []diag.Problem
	for _, e := range slices.Compact(t.refused) {
		for _, found := range diag.All(e.unusable) {
			found.Message += ", so it is left out"
			warnings = append(warnings, found)
		}
	}
	return warnings
}

func byPath(a, b *entry) int { return strings.Compare(a.path, b.path) }

// child returns what dir has under a name, usable or not, unless git ignores it.
func (t *tree) child(dir *entry, name string) *entry {
	if e := t.listed(dir, name); e != nil && t.admits(e) {
		return e
	}
	return nil
}

// listed is [tree.child] whatever git ignores.
func (t *tree) listed(dir *entry, name string) *entry {
	if !dir.dir {
		return nil
	}
	children, _ := t.list(dir) // failures keeps the error
	byName := func(e *entry, name string) int { return strings.Compare(e.name(), name) }
	if i, ok := slices.BinarySearchFunc(children, name, byName); ok {
		return children[i]
	}
	return nil
}

// find returns the entry at a path, or nil.
func (t *tree) find(name string) *entry {
	e := t.root
	if name = path.Clean(name); name == "." {
		return e
	}
	for segment := range strings.SplitSeq(name, "/") {
		if e = t.child(e, segment); e == nil || !t.usable(e) {
			return nil
		}
	}
	return e
}

// firstFile returns the first of the files with these names that dir has, or nil.
func (t *tree) firstFile(dir *entry, names []string) *entry {
	for _, name := range names {
		if e := t.child(dir, name); e != nil && t.usable(e) && !e.dir {
			return e
		}
	}
	return nil
}

// failures returns the errors of the folders that could not be listed. They are kept until the
// end, so that no search has to carry them, and an unreadable folder never passes for an empty one.
func (t *tree) failures(dir *entry) error {
	errs := []error{dir.err}
	for _, e := range dir.children {
		if e.dir {
			errs = append(errs, t.failures(e))
		}
	}
	if dir == t.root && t.count.Load() > t.maxFiles {
		errs = append(errs, problem(inFile(dir.location), "narrow the overlay with dir, or move files out of it",
			"has more than the limit of %d files", t.maxFiles))
	}
	return errors.Join(errs...)
}

// walk returns the files and folders below dir, by path, listing each level in parallel.
// It enters a folder only if enters, which may be nil, allows that.
func (t *tree) walk(dir *entry, enters func(*entry) bool) []*entry {
	var all []*entry
	for level := []*entry{dir}; len(level) > 0; {
		listed := make([][]*entry, len(level))
		parallel.Do(len(level), func(i int) {
			if t.count.Load() <= t.maxFiles && (level[i] == dir || enters == nil || enters(level[i])) {
				listed[i], _ = t.list(level[i]) // failures keeps the error
			}
		})
		level = nil
		for _, e := range slices.Concat(listed...) {
			if !t.admits(e) || !t.usable(e) {
				continue
			}
			all = append(all, e)
			if e.dir {
				level = append(level, e)
			}
		}
	}
	slices.SortFunc(all, byPath)
	return all
}

// filesToCopy returns the files below dir that may be copied, by path.
func (t *tree) filesToCopy(dir *entry) []*entry {
	isEdited := func(e *entry) bool { return dir == t.root && t.own.isEdited(e) }
	all := t.walk(dir, func(e *entry) bool { return !isEdited(e) })
	return slices.DeleteFunc(all, func(e *entry) bool { return e.dir || isEdited(e) })
}

// content returns a file that is to be copied.
func (t *tree) content(e *entry) (schema.File, error) {
	isFirst := false
	e.once.Do(func() {
		isFirst = true
		t.repeats.countFile(t.fsys, e)
		if !t.repeats.isExceeded() {
			e.content, e.err = disk.ReadContent(t.fsys, e.location)
		}
	})
	if !isFirst {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.reused = append(t.reused, e.location)
	}
	return e.content, e.err
}

// bytes returns a file that is to be parsed.
func (t *tree) bytes(e *entry) ([]byte, error) {
	t.repeats.countFile(t.fsys, e)
	if t.repeats.isExceeded() {
		return nil, nil
	}
	return disk.ReadFile(t.fsys, e.location)
}

// look is [tree.find] for a path that some text only mentions, so it notes nothing as skipped or ignored.
// isBarred tells what may be there but is never copied, such as an ignored file, from what is not there.
func (t *tree) look(name string) (e *entry, isBarred bool) {
	e = t.root
	if name == "." {
		return e, false
	}
	for segment := range strings.SplitSeq(name, "/") {
		if e = t.listed(e, segment); e == nil {
			return nil, false
		}
		if t.bars(e) {
			return nil, true
		}
	}
	return e, false
}

func (t *tree) bars(e *entry) bool { return e.unusable != nil || t.rule(e) != nil || t.own.isEdited(e) }
