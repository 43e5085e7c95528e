package overlay

import (
	"path"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/claims/script"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

func (l *loader) lockID(id schema.ID, k *Lock) {
	if l.locks.ids == nil {
		l.locks.ids = map[schema.ID]*Lock{}
	}
	l.locks.ids[id] = k
}

// locksFiles reports whether one of the overlay's own globs is for plain files.
func (l *loader) locksFiles() bool {
	isForFiles := func(k *Lock) bool { return schema.ID(k.pattern.glob).Kind() == schema.KindFile }
	return slices.ContainsFunc(l.locks.own, isForFiles)
}

// keepLockedFiles overrules files: "none" if something that is locked needs the overlay's files.
func (p *placer) keepLockedFiles(needFiles []*schema.Resource) {
	if p.Files != schema.FilesNone || p.Via != "" && p.declared.Files != "" || p.isSource(p.installDir()) {
		return
	}
	refuse := func(k *Lock, id schema.ID) {
		at := p.at("files")
		if p.Via != "" {
			at = k.by.at("files")
		}
		p.breach(k, id, at, "remove files", `files: "none" leaves out what it needs`)
		p.Files = schema.FilesDir
	}
	for _, r := range needFiles {
		if k := p.locks.locked[r]; k != nil {
			refuse(k, r.ID())
		}
	}
	for _, k := range p.locks.own {
		if id := schema.ID(k.pattern.glob); id.Kind() == schema.KindFile {
			refuse(k, id)
		}
	}
}

// lockFiles locks the plain files that a glob names or a locked resource may run, and the installed copies of what
// sets the locks. It puts back what exclude took of the first two.
func (p *placer) lockFiles() {
	if p.locks.covering == nil {
		return
	}
	wants, byPath := slices.Clone(p.plain), map[string]state.Want{}
	for _, file := range p.leftOut {
		wants = append(wants, file.Want)
	}
	for _, want := range wants {
		byPath[want.Path] = want
		if k := p.lockOn(want.Resource, fileID(want.File.Path)); k != nil {
			p.lockID(want.Resource, k)
			p.restore(k, want.Resource, want, "it")
		} else if k := p.lockSetBy(want.File.Path); k != nil {
			p.lockID(want.Resource, k)
		}
	}
	var runners []*schema.Resource
	byID := map[schema.ID]*Lock{}
	for _, r := range p.resources {
		if k := p.locks.locked[r]; k != nil {
			runners, byID[r.ID()] = append(runners, r), k
		}
	}
	for _, group := range script.Find(p.in.FS, Runners(runners), wants) {
		id := group.RunBy[0].ID
		for _, name := range group.Paths {
			want := byPath[name]
			if p.locks.ids[want.Resource] == nil {
				p.lockID(want.Resource, byID[id])
			}
			if group.Named {
				p.restore(byID[id], id, want, "its script "+want.File.Path)
			}
		}
	}
}

// lockSetBy returns a lock that a file of the overlay sets, or nil.
func (p *placer) lockSetBy(name string) *Lock {
	switch own := p.locks.own; {
	case own == nil:
		return nil
	case name == cueFile:
		return own[0]
	case p.CUE.Policy != "" && name == path.Clean(p.CUE.Policy):
		return own[len(own)-1]
	}
	return nil
}

// restore installs a file that the declaration's exclude leaves out, although the locked id needs it.
func (p *placer) restore(k *Lock, id schema.ID, want state.Want, what string) {
	at := slices.IndexFunc(p.leftOut, func(file leftOut) bool { return file.Path == want.Path })
	patterns := matching(p.selection.exclude, want.Resource, fileID(want.File.Path))
	e := p.tree.find(want.File.Path)
	if at < 0 || patterns == nil || e == nil || p.Via != "" {
		return
	}
	for _, excluding := range patterns {
		p.breach(k, id, p.at(excluding.field...), "remove or narrow the pattern",
			"exclude %q leaves out %s", excluding.glob, what)
	}
	content, err := p.tree.content(e)
	p.fail(err)
	want.File, want.File.Path = content, e.path
	p.plain, p.leftOut = append(p.plain, want), slices.Delete(p.leftOut, at, at+1)
}

// rival is a resource or a plain file of which another has the id. by is nil for an entry of the declaration.
type rival struct {
	by   *placer
	lock *Lock
}

// isAttempt reports whether r would take the place of a locked one, by its priority or by a lock of its own.
// What the locking overlay and its dependencies do among themselves is their author's choice.
func (r rival) isAttempt(locked rival) bool {
	switch {
	case r.by == nil:
		return true
	case r.by.isAuthors(locked.lock):
		return false
	case r.lock != nil && r.by.Remote != locked.by.Remote:
		return !r.by.Remote // a git source's lock beats a local one
	case r.lock != nil:
		return r.by.Rank.Compare(locked.by.Rank) < 0
	}
	return r.by.Rank.Priority >= locked.by.Rank.Priority
}

func (r rival) describe(source diag.Position) (at diag.Position, who string) {
	if r.by == nil {
		return source, "the declaration"
	}
	return r.by.at(), "the overlay " + r.by.Name
}

// refuseShadows keeps every other resource from the hosts that get a locked one with its id.
// It returns what is left of the declaration's entries.
func refuseShadows(declared []*schema.Resource, placers []*placer) []*schema.Resource {
	for _, p := range placers {
		for _, r := range p.resources {
			k := p.locks.locked[r]
			if k == nil {
				continue
			}
			declared = p.withoutRivals(r, k, nil, declared)
			for _, other := range placers {
				if other != p {
					other.resources = p.withoutRivals(r, k, other, other.resources)
				}
			}
		}
	}
	return declared
}

// withoutRivals returns what is left of the resources of by, or of the declaration, beside the locked r.
func (p *placer) withoutRivals(
	r *schema.Resource, k *Lock, by *placer, others []*schema.Resource,
) []*schema.Resource {
	for i, other := range others {
		if other.Kind != r.Kind || other.Name != r.Name || len(sets.Among(other.Hosts, r.Hosts)) == 0 {
			continue
		}
		attempt := rival{by: by}
		if by != nil {
			attempt.lock = by.locks.locked[other]
		}
		if !attempt.isAttempt(rival{p, k}) {
			continue
		}
		if !identical(r, other) {
			at, who := attempt.describe(other.Source)
			p.breach(k, r.ID(), at, "rename or remove that one", "%s has another with its id", who)
		}
		if other.Hosts = sets.Without(other.Hosts, r.Hosts); len(other.Hosts) == 0 {
			return slices.Delete(slices.Clone(others), i, i+1)
		}
	}
	return others
}

// refuseFileShadows keeps every other plain file from the path of a locked one.
func refuseFileShadows(placers []*placer) {
	for _, p := range placers {
		for _, other := range placers {
			if other == p || p.locks.ids == nil {
				continue
			}
			other.plain = slices.DeleteFunc(other.plain, func(want state.Want) bool {
				k := p.locks.ids[want.Resource]
				if k == nil || !(rival{other, other.locks.ids[want.Resource]}).isAttempt(rival{p, k}) {
					return false
				}
				at := slices.IndexFunc(p.plain, func(own state.Want) bool { return own.Path == want.Path })
				if at >= 0 && !sameFile(&p.plain[at].File, &want.File) {
					p.breach(k, want.Resource, other.at(), "rename or remove that one",
						"the overlay %s has another at its path", other.Name)
				}
				return at >= 0
			})
		}
	}
}

// addLocks records what is locked, and the attempts on that.
func (s *Set) addLocks(placers []*placer) {
	s.Covered = map[string]*Lock{}
	add := func(id schema.ID, k *Lock) {
		if s.Locks == nil {
			s.Locks = map[schema.ID]*Lock{}
		}
		s.Locks[id] = k
	}
	for _, p := range placers {
		for _, r := range p.resources {
			if k := p.locks.locked[r]; k != nil {
				add(r.ID(), k)
			}
		}
		for id, k := range p.locks.ids {
			add(id, k)
		}
		if p.locks.covering != nil {
			s.Covered[p.Name] = p.locks.covering[0]
		}
		s.Breaches = append(s.Breaches, p.locks.breaches...)
	}
}
