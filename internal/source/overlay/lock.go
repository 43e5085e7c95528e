package overlay

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
)

// Lock is a line of a declared overlay's overlay.cue that keeps a declaration from weakening something.
type Lock struct {
	Overlay string
	rule    string // as it is written
	line    int

	pattern pattern // empty for a policy, which locks only its own file
	by      *loader
}

// Breach words an attempt on what the lock covers.
func (k *Lock) Breach(id schema.ID, at diag.Position, fix, format string, args ...any) diag.Problem {
	found := problem(at, fix, "%s is locked, but %s (overlay %s, %s:%d: %s)",
		id, fmt.Sprintf(format, args...), k.Overlay, cueFile, k.line, k.rule)
	found.Resource = string(id)
	return found
}

// Undo words the fix of a breach that a declaration makes, given what to change there.
func (k *Lock) Undo(change string) string {
	return change + ", or ask the owners of the overlay " + k.Overlay + " to unlock it"
}

// locking is what the locks mean for one overlay.
type locking struct {
	own      []*Lock
	covering []*Lock  // its own, and those of the overlays that depend on it
	due      []string // the hosts that it would get from those, if the declaration narrowed none
	locked   map[*schema.Resource]*Lock
	ids      map[schema.ID]*Lock // its guidance and plain files that are locked
	all      []*loader           // the overlays of its set
	breaches []diag.Problem
}

// ownLocks returns the locks that the overlay sets, that of its policy last.
func (l *loader) ownLocks() []*Lock {
	if l.CUE == nil || l.Via != "" {
		return nil
	}
	var locks []*Lock
	for i, glob := range l.CUE.Locked {
		locks = append(locks, &Lock{
			Overlay: l.Name, rule: "locked " + strconv.Quote(glob), line: l.CUE.Locate("locked", strconv.Itoa(i)).Line,
			pattern: pattern{glob: glob}, by: l,
		})
	}
	if name := l.CUE.Policy; name != "" {
		locks = append(locks, &Lock{
			Overlay: l.Name, rule: "policy " + strconv.Quote(name), line: l.CUE.Locate("policy").Line, by: l,
		})
	}
	return locks
}

// shareLocks gives each overlay its own locks, and those of the overlays that depend on it.
func shareLocks(all []*loader) {
	byName := map[string]*loader{}
	for _, l := range all {
		byName[l.Name] = l
		own := l.ownLocks()
		l.locks = locking{own: own, covering: slices.Clone(own), all: all}
	}
	for _, l := range all {
		if l.locks.own == nil {
			continue
		}
		reached := []*loader{l}
		for i := 0; i < len(reached); i++ {
			for _, name := range reached[i].Requires {
				if required := byName[name]; required != nil && !slices.Contains(reached, required) {
					reached = append(reached, required)
					required.locks.covering = append(required.locks.covering, l.locks.own...)
				}
			}
		}
		for _, k := range l.locks.own {
			k.followName(reached)
		}
		l.passDue(l.in.Hosts, byName)
	}
}

// passDue adds to the hosts that are due to the overlay, and to those that it pulls in.
func (l *loader) passDue(hosts []string, byName map[string]*loader) {
	if len(sets.Without(hosts, l.locks.due)) == 0 {
		return
	}
	l.locks.due = sets.Union(l.locks.due, hosts)
	entries := l.dependencies()
	for _, name := range l.Requires {
		passed := hosts
		i := slices.IndexFunc(entries, func(entry schema.Overlay) bool { return entry.Name == name })
		if i >= 0 && entries[i].Hosts != nil {
			passed = sets.Among(hosts, l.in.expand(entries[i].Hosts))
		}
		if required := byName[name]; required != nil {
			required.passDue(passed, byName)
		}
	}
}

// isAuthors reports whether the overlay is the one that sets a lock, or was chosen by that one's author.
// A declared overlay in the place of a dependency is the declaration's choice, and so is what it pulls in.
func (l *loader) isAuthors(k *Lock) bool {
	isStandIn := func(o *loader) bool {
		return o.Name == cmp.Or(l.Via, l.Name) && o != k.by && slices.Contains(o.locks.covering, k)
	}
	return slices.Contains(l.locks.covering, k) && !slices.ContainsFunc(l.locks.all, isStandIn)
}

// followName makes a glob such as permission/acme mean the overlay's own, whatever the declaration calls the overlay.
func (k *Lock) followName(reached []*loader) {
	id := schema.ID(k.pattern.glob)
	info := kind.Of(id.Kind())
	name, _, _ := strings.Cut(id.Name(), "/")
	isNamedByOverlay := id.Kind() == schema.KindOverlay || info.Shape != 0 && info.Folder == ""
	isKnown := slices.ContainsFunc(reached, func(l *loader) bool { return l.Name == name })
	if isNamedByOverlay && !isKnown && (&pattern{glob: name}).isExact() {
		k.pattern.glob = string(schema.NewID(id.Kind(), k.Overlay+strings.TrimPrefix(id.Name(), name)))
	}
}

// lockOn returns the first lock that covers a thing, given its ids without the declaration's prefix.
func (l *loader) lockOn(ids ...schema.ID) *Lock {
	var first *Lock // all are tried, since matching marks a lock as used
	for _, k := range l.locks.covering {
		if k.pattern.glob != "" && slices.ContainsFunc(ids, k.pattern.matches) && first == nil {
			first = k
		}
	}
	return first
}

func (l *loader) lockOnItem(it *item) *Lock {
	if l.locks.covering == nil || it.onlyProblems {
		return nil
	}
	return l.lockOn(it.unprefixedID(), it.ID())
}

// breach notes an attempt of the declaration's, which has no effect. change says how to take it back.
func (l *loader) breach(k *Lock, id schema.ID, at diag.Position, change, format string, args ...any) {
	if found := k.Breach(id, at, k.Undo(change), format, args...); !slices.Contains(l.locks.breaches, found) {
		l.locks.breaches = append(l.locks.breaches, found)
	}
}

// refuseIfLocked reports whether an item is locked. If so, it notes the attempt, such as "patch", as a breach.
// What a dependency's entry does to it is the choice of an overlay's author, not an attempt.
func (l *loader) refuseIfLocked(it *item, attempt string, at diag.Position) bool {
	k := l.locks.locked[it.Resource]
	if k == nil || l.Via != "" {
		return false
	}
	l.breach(k, l.idOf(it), at, "remove the "+attempt, "%s would change it", attempt)
	return true
}

// warnOfUnusedLocks must follow the placing of all overlays, since a lock covers those that its own depends on.
func (l *loader) warnOfUnusedLocks() {
	for i, k := range l.locks.own {
		isUnread := func(o *loader) bool { return o.Unavailable && slices.Contains(o.locks.covering, k) }
		if k.pattern.glob == "" || k.pattern.used || slices.ContainsFunc(l.locks.all, isUnread) {
			continue
		}
		glob := l.CUE.Locked[i]
		l.warn(l.CUE.Locate("locked", strconv.Itoa(i)),
			text.Suggest(glob, l.selection.offered, `match an id of the form kind/name, as in "hook/*", or remove the pattern`),
			"the locked pattern %q matches nothing in the overlay %q", glob, l.Name)
	}
}

// LockIn returns the first lock that an overlay sets, or else the one of which it is a part, whether it is enabled or
// not. It is nil if there is none. It reads only manifests.
func LockIn(in Input, declared schema.Overlay) *Lock {
	return cmp.Or(firstLock(in, declared), LockAbove(in, declared))
}

func firstLock(in Input, declared schema.Overlay) *Lock {
	loaders, err := gather(in.withOnly(declared))
	if err != nil {
		return nil
	}
	if locks := loaders[0].ownLocks(); locks != nil {
		return locks[0]
	}
	return nil
}

// LockAbove returns the first lock of an overlay of which the declared dir takes only a part, or nil.
func LockAbove(in Input, declared schema.Overlay) *Lock {
	source := in.Sources[declared.Name]
	has := func(dir, name string) bool { return source.has(in.FS, path.Join(dir, name)) }
	dir := path.Clean(declared.Dir)
	if source.Unavailable || dir == "." || path.IsAbs(dir) || strings.HasPrefix(dir+"/", "../") {
		return nil
	}
	// A folder with a manifest is an overlay of its own.
	for dir != "." && !has(dir, cueFile) && !has(dir, manifestFile) {
		dir = path.Dir(dir)
	}
	isDeclared := slices.ContainsFunc(in.Config.Overlays, func(o schema.Overlay) bool {
		return o.Source == declared.Source && path.Clean(o.Dir) == dir
	})
	if isDeclared || !has(dir, cueFile) {
		return nil
	}
	declared.Dir = dir
	return firstLock(in, declared)
}

// HasCUEFile reports whether a folder of a source has an overlay.cue.
func HasCUEFile(fsys disk.FS, source Source, dir string) bool {
	return source.has(fsys, path.Join(dir, cueFile))
}

func (s Source) has(fsys disk.FS, name string) bool {
	_, info, _ := disk.ResolveFrom(fsys, s.Dir, name)
	return info != nil
}
