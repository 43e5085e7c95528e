package overlay

import (
	"maps"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
)

// A declaration's choices within an overlay stop at what is locked. A dependency's entry is written by an overlay's
// author, so its choices hold, and only the hosts that it inherits are the declaration's.

// keepLocked undoes what the declaration chose for an item, if that is locked. It reports whether the item is selected.
func (l *loader) keepLocked(it *item, ids []schema.ID, isIncluded bool) bool {
	k := l.lockOnItem(it)
	isOptIn := it.from.isOptional || it.from.isOffByDefault()
	if k == nil || !isIncluded && (isOptIn || l.Via != "") {
		return isIncluded && !it.isExcluded
	}
	it.Hosts = l.lockedHosts(k, it.limit, ids...)
	if it.isExcluded = len(it.Hosts) == 0; it.isExcluded {
		return false
	}
	if !isIncluded {
		l.breach(k, ids[0], l.at("include"), "add it to include", "include leaves it out")
	}
	if l.locks.locked == nil {
		l.locks.locked = map[*schema.Resource]*Lock{}
	}
	l.locks.locked[it.Resource] = k
	l.keepSkillWhole(k, it)
	return true
}

// refuseIfBroken notes a breach for a locked item that cannot be read, since nothing then guards in its place.
func (l *loader) refuseIfBroken(it *item) {
	if it.broken == nil {
		return
	}
	if k := l.lockOn(it.unprefixedID(), it.ID()); k != nil {
		l.breach(k, l.idOf(it), diag.All(it.broken)[0].Position, "have it corrected", "it cannot be read")
	}
}

// lockedHosts returns the hosts that get a locked thing, and notes each attempt to keep it from one.
// limit narrows hosts to those that the thing itself is for.
func (l *loader) lockedHosts(k *Lock, limit func([]string) []string, ids ...schema.ID) []string {
	s, declarer, due := l.selection, l, l.in.Hosts
	if l.Via != "" {
		declarer, due = k.by, s.narrow(sets.Union(l.Hosts, l.locks.due), ids...)
	}
	due = limit(slices.Clip(due))
	if lacking := sets.Without(due, l.Hosts); len(lacking) > 0 {
		l.breach(k, ids[0], declarer.at("hosts"), "remove the overlay's hosts", "hosts keeps it from %s", some(lacking))
	}
	if l.Via != "" || len(due) == 0 {
		return due
	}
	for _, p := range matching(s.exclude, ids...) {
		l.breach(k, ids[0], l.at(p.field...), "remove or narrow the pattern", "exclude %q leaves it out", p.glob)
	}
	for _, p := range matching(s.except, ids...) {
		if lacking := sets.Among(due, p.hosts); len(lacking) > 0 {
			l.breach(k, ids[0], l.at(p.field...), "remove or narrow the pattern",
				"except %q keeps it from %s", p.glob, some(lacking))
		}
	}
	return due
}

// keepSkillWhole keeps exclude from taking files out of a locked skill.
func (l *loader) keepSkillWhole(k *Lock, it *item) {
	if kind.Of(it.Kind).Shape != kind.Tree || l.Via != "" {
		return
	}
	for _, p := range l.selection.exclude {
		if schema.ID(p.glob).Kind() != schema.KindFile || p.coversSkill(it) {
			continue
		}
		p.spares = append(p.spares, it)
		files := l.tree.filesToCopy(it.from.file.parent)
		if i := slices.IndexFunc(files, func(e *entry) bool { return p.matches(fileID(e.path)) }); i >= 0 {
			l.breach(k, l.idOf(it), l.at(p.field...), "remove or narrow the pattern",
				"exclude %q leaves out its file %s", p.glob, files[i].path)
		}
	}
}

// withLockedPaths puts back the locked resources that the declaration's paths lead away from, or replace.
func (l *loader) withLockedPaths(items []*item) []*item {
	if l.locks.covering == nil || len(l.declared.Paths) == 0 || l.Via != "" {
		return items
	}
	usual := *l
	usual.declared.Paths, usual.warnings, usual.errs, usual.layout = nil, nil, nil, layout{}
	usual.selection = usual.newSelection()
	candidates := usual.find()
	usual.parse(candidates, l.locks.all)
	for _, it := range usual.name(candidates) {
		k := l.lockOnItem(it)
		isSource := func(other *item) bool { return other.ID() == it.ID() && other.Source == it.Source }
		isName := func(other *item) bool { return other.Kind == it.Kind && other.given == it.given }
		isFound := slices.ContainsFunc(items, func(other *item) bool {
			return isSource(other) && isName(other) && !other.from.isOptional
		})
		if k == nil || isFound || it.from.isOptional {
			continue
		}
		l.breach(k, l.idOf(it), l.at("paths", string(it.Kind)), "add "+it.from.path()+" to paths", "paths leaves it out")
		items = append(slices.DeleteFunc(slices.Clone(items), func(o *item) bool { return isSource(o) || isName(o) }), it)
	}
	return items
}

// StandIn is a declared overlay in the place of a dependency or a required folder that a lock may cover.
type StandIn struct {
	Declared, Asked schema.Overlay // Asked is zero for a folder with other content than the declared one
	Lock            *Lock
	// Omits is a field of Asked that selects something locked which the declared one lacks, or may lack.
	Omits string
}

// standIns returns those for the overlay's dependencies, once all overlays are read. What the one that was asked for
// holds is not known without fetching it, so any glob may cover it but the id of one of the locking overlay's own.
func (l *loader) standIns() []StandIn {
	mayCover := func(k *Lock) bool {
		isOwn := func(it *item) bool { return Matches(k.pattern.glob, it.unprefixedID()) }
		return k.pattern.glob != "" && (!k.pattern.isExact() || !slices.ContainsFunc(k.by.items, isOwn))
	}
	at := slices.IndexFunc(l.locks.covering, mayCover)
	if at < 0 {
		return nil
	}
	var found []StandIn
	for _, asked := range l.dependencies() {
		if i := slices.IndexFunc(l.locks.all, func(o *loader) bool { return o.Name == asked.Name && o.Via == "" }); i >= 0 {
			found = append(found, StandIn{l.locks.all[i].declared, asked, l.locks.covering[at], l.locks.all[i].omits(asked)})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(l.suppliers)) {
		if declared := l.suppliers[name]; l.differsFromSibling(declared, name) {
			found = append(found, StandIn{Declared: declared.declared, Lock: l.locks.covering[at]})
		}
	}
	return found
}

// omits returns the field by which a dependent's entry selects more than this declared overlay does, or "".
func (l *loader) omits(asked schema.Overlay) string {
	for k, paths := range asked.Paths {
		if len(sets.Without(paths, l.declared.Paths[k])) > 0 {
			return "paths"
		}
	}
	for _, glob := range asked.Include {
		id := schema.ID(glob)
		isIt := func(it *item) bool { return it.ID() == id || it.unprefixedID() == id }
		// What is installed only on request takes an exact id.
		if !l.Unavailable && slices.Contains(l.selection.offered, glob) && l.lockOn(id) != nil &&
			!slices.ContainsFunc(l.items, isIt) {
			return "include"
		}
	}
	return ""
}

// differsFromSibling reports whether a folder of some name lies beside the overlay, with other content than declared.
func (l *loader) differsFromSibling(declared *loader, name string) bool {
	dir, _ := l.sibling(name)
	if dir == "" || dir == declared.Dir || declared.Unavailable {
		return false
	}
	sibling, err := l.openSibling(name, dir)
	return err != nil || sibling.contentHash() != declared.contentHash()
}
