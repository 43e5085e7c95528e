package overlay

import (
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/dotpack/dotpack/diag"
)

// Ignores tells what git ignores. It is called concurrently.
type Ignores interface {
	// NoteEntries is given each folder's entries before any of them is asked about.
	NoteEntries(dir string, entries []fs.DirEntry)
	// Rule returns the line by which git ignores a location, or nil.
	Rule(location string, isDir bool) *diag.Position
	IsAbsentSubmodule(dir string, entries []fs.DirEntry) bool
}

// consultGit passes on a folder's entries, and notes a submodule that only looks empty.
func (t *tree) consultGit(dir *entry, entries []fs.DirEntry) {
	if t.ignores == nil {
		return
	}
	t.ignores.NoteEntries(dir.location, entries)
	if t.ignores.IsAbsentSubmodule(dir.location, entries) {
		cause := problem(inFile(dir.location), "run `git submodule update --init`", "is a submodule that is not checked out")
		t.usable(&entry{path: dir.path, unusable: cause})
	}
}

// anyName is a name that no rule spells out, so only a rule that covers a whole folder matches it.
const anyName = "\x01"

// wholeRule returns the line by which git ignores all of the overlay, as `kit/` or `kit/*` does, or nil.
func (t *tree) wholeRule() *diag.Position {
	if t.ignores == nil {
		return nil
	}
	rule := t.ignores.Rule(filepath.Join(t.root.location, anyName), false)
	if rule == nil || t.hasUnignored() {
		return nil
	}
	return rule
}

// hasUnignored reports whether git would take any file of the overlay. Rules that list
// what to keep, as in a home that is a repository, leave every folder open with `!*/`.
func (t *tree) hasUnignored() bool {
	for queue := []*entry{t.root}; len(queue) > 0; queue = queue[1:] {
		dir := queue[0]
		// Not t.list, which would count it. Reading the overlay reports a failure.
		listed, _ := t.fsys.ReadDir(dir.location)
		t.ignores.NoteEntries(dir.location, listed)
		for _, item := range listed {
			switch e := t.enter(dir, item); {
			case e == nil || e.name() == ".gitignore" || t.ignores.Rule(e.linkLocation(), item.IsDir()) != nil:
			case item.IsDir():
				queue = append(queue, e)
			default:
				return true
			}
		}
	}
	return false
}

// linkLocation returns the location of the entry itself, and not of what it links to.
func (e *entry) linkLocation() string { return filepath.Join(e.parent.location, e.name()) }

// rule returns the line by which git ignores e, or for a link either of its ends.
func (t *tree) rule(e *entry) *diag.Position {
	if t.ignores == nil {
		return nil
	}
	if e.linked && e.linkLocation() != e.location {
		if rule := t.ignores.Rule(e.linkLocation(), false); rule != nil {
			return rule
		}
	}
	return t.ignores.Rule(e.location, e.dir)
}

// admits reports whether an entry that was asked for may be read, and notes one that git ignores.
func (t *tree) admits(e *entry) bool {
	rule := t.rule(e)
	if rule != nil {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.ignored[e] = rule
	}
	return rule == nil || t.keepsIgnored
}

// ignoredEntries returns what was asked for and is ignored, by path.
func (t *tree) ignoredEntries() []*entry {
	var all []*entry
	for e := range t.ignored {
		if !t.own.isEdited(e) {
			all = append(all, e)
		}
	}
	slices.SortFunc(all, byPath)
	return all
}

func (l *loader) noteIgnored() {
	for _, e := range l.tree.ignoredEntries() {
		location := e.linkLocation()
		if l.tree.keepsIgnored {
			location = e.location // as a resource or a file names its source
		}
		l.Ignored = append(l.Ignored, Ignored{Path: e.path, Location: location, IsDir: e.dir})
	}
}

// ignoredFiles returns the files that are left out because git ignores them, each with its rule.
// It enters ignored folders, which may be huge, so it is only for an overlay that runs something.
func (p *placer) ignoredFiles() map[*entry]*diag.Position {
	t := p.tree
	if t.keepsIgnored || len(t.ignored) == 0 || !slices.ContainsFunc(p.resources, runs) {
		return nil
	}
	files := map[*entry]*diag.Position{}
	// A tree of its own, since what is wrong in there is no fault of the overlay.
	apart := &tree{fsys: t.fsys, guard: t.guard, source: t.source, own: t.own, repeats: &repeats{}, maxFiles: t.maxFiles}
	for _, e := range t.ignoredEntries() {
		if !e.dir {
			files[e] = t.ignored[e]
			continue
		}
		dir := &entry{path: e.path, location: e.location, dir: true, depth: e.depth, parent: e.parent}
		for _, below := range apart.walk(dir, nil) {
			if !below.dir {
				files[below] = t.ignored[e]
			}
		}
	}
	return files
}
