package overlay

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
)

// selection applies an overlay's include, exclude, except and prefix.
type selection struct {
	of                       *loader
	hosts                    []string // the overlay's
	include, exclude, except []*pattern
	offered                  []string // every resource id, for suggestions
	// An import writes an except for each id, so that those without wildcards are looked up, not tried in turn.
	exceptID    map[schema.ID]*pattern
	exceptGlobs []*pattern
}

func (l *loader) newSelection() *selection {
	s := &selection{of: l, hosts: l.Hosts, exceptID: map[schema.ID]*pattern{}}
	for i, glob := range l.declared.Include {
		s.include = append(s.include, &pattern{glob: glob, field: []string{"include", strconv.Itoa(i)}})
	}
	for i, glob := range l.declared.Exclude {
		s.exclude = append(s.exclude, &pattern{glob: glob, field: []string{"exclude", strconv.Itoa(i)}})
	}
	for _, glob := range slices.Sorted(maps.Keys(l.declared.Except)) {
		p := &pattern{glob: glob, field: []string{"except", glob}, hosts: l.in.expand(l.declared.Except[glob])}
		s.except = append(s.except, p)
		if strings.ContainsAny(glob, `*?[{\`) {
			s.exceptGlobs = append(s.exceptGlobs, p)
		} else {
			s.exceptID[schema.ID(glob)] = p
		}
	}
	for _, p := range slices.Concat(s.include, s.exclude, s.except) {
		if !doublestar.ValidatePattern(p.glob) {
			l.fail(problem(l.at(p.field...), "close each [ and {", "%q is not a valid pattern", p.glob))
			p.used = true
		}
	}
	return s
}

// hostsFor returns the hosts that get a thing, which are none if it is excluded.
func (s *selection) hostsFor(ids ...schema.ID) []string {
	if k := s.of.lockOn(ids...); k != nil {
		s.of.lockID(ids[0], k)
		return s.of.lockedHosts(k, slices.Clip, ids...)
	}
	return s.narrow(s.hosts, ids...)
}

// narrow returns what except and exclude leave of some hosts for a thing.
func (s *selection) narrow(hosts []string, ids ...schema.ID) []string {
	hosts = slices.Clip(hosts)
	excepts := matching(s.exceptGlobs, ids...)
	for _, id := range ids {
		if p := s.exceptID[id]; p != nil {
			p.used, excepts = true, append(excepts, p)
		}
	}
	for _, p := range excepts {
		hosts = sets.Without(hosts, p.hosts)
	}
	if matching(s.exclude, ids...) != nil {
		return nil
	}
	return hosts
}

// namesOthersThan reports whether a pattern spells out an id that may be of none of the candidates.
func (s *selection) namesOthersThan(candidates []*candidate, prefix string) bool {
	named := map[schema.ID]bool{}
	for _, p := range slices.Concat(s.include, s.exclude) {
		if id := schema.ID(p.glob); p.isExact() && kind.Of(id.Kind()).Shape != 0 {
			named[id] = true
		}
	}
	for i := 0; i < len(candidates) && len(named) > 0; i++ {
		c, name := candidates[i], candidates[i].name
		if !c.isFolder() {
			name, _ = resource.NameOf(c.kind, name)
		}
		delete(named, schema.NewID(c.kind, name))
		delete(named, schema.NewID(c.kind, prefix+name))
	}
	return len(named) > 0
}

// mayWantMore reports whether include could match a resource of a kind that was not found. An empty kind is any.
func (s *selection) mayWantMore(k schema.Kind) bool {
	return slices.ContainsFunc(s.include, func(p *pattern) bool {
		own := schema.ID(p.glob).Kind()
		return (!p.used || !p.isExact()) && (k == "" || own == k || kind.Of(own).Shape == 0)
	})
}

// unprefixedID returns the item's id without the declaration's prefix, by which a pattern may name it too.
func (it *item) unprefixedID() schema.ID { return schema.NewID(it.Kind, it.given) }

// idOf returns the id that an item is installed under.
func (l *loader) idOf(it *item) schema.ID {
	return schema.NewID(it.Kind, it.prefixed(l.declared.Prefix))
}

// chooses reports whether the declaration selects an item, and gives it its hosts.
// A pattern may spell a name with or without what was put in front of it.
func (l *loader) chooses(it *item) bool {
	s, include := l.selection, l.selection.include
	ids := []schema.ID{l.idOf(it), it.unprefixedID()}
	if !it.from.isOptional { // its first name may be that of another, which alone is meant
		ids = append(ids, it.ID())
	}
	ids = slices.Compact(ids)
	s.offered = append(s.offered, string(ids[0]))
	if it.from.isOptional {
		include = slices.DeleteFunc(slices.Clone(include), func(p *pattern) bool { return !p.isExact() })
	}
	isDefault := l.declared.Include == nil && !it.from.isOptional && !it.from.isOffByDefault()
	isIncluded := matching(include, ids...) != nil || isDefault
	it.Hosts = it.limit(s.narrow(s.hosts, ids...))
	it.isExcluded = len(it.Hosts) == 0
	return l.keepLocked(it, ids, isIncluded) || l.in.isSurvey
}

// selected returns the items to install, under their final names, and reports the problems of just those.
func (l *loader) selected(items []*item) []*item {
	var chosen, passedOver, kept []*item
	for _, it := range l.withLockedPaths(items) {
		if l.chooses(it) {
			chosen = append(chosen, it)
		} else {
			passedOver = append(passedOver, it)
		}
	}
	isUsual := func(it *item) bool { return !it.from.isOptional }
	if l.Files == "" && chosen == nil && passedOver != nil && !slices.ContainsFunc(passedOver, isUsual) {
		l.Files = schema.FilesDir // what nobody asked for must not keep a folder of plain files from being copied
	}
	l.reportLayout(chosen, passedOver)
	l.warnOfHostHooks(chosen)
	for _, it := range chosen {
		id := l.idOf(it)
		name := id.Name()
		if it.onlyProblems {
			l.layout.unread = append(l.layout.unread, it.warnings...)
		}
		l.warnings = append(l.warnings, it.warnings...)
		if it.broken == nil && !it.onlyProblems && name != it.Name {
			it.broken = diag.InFile(it.Source.File, resource.Rename(it.Resource, name))
		}
		if l.InPlace != nil {
			l.noteInPlace(id, it)
		} else {
			l.reject(id, it.broken)
		}
		l.refuseIfBroken(it)
		l.layout.unread = append(l.layout.unread, diag.All(it.broken)...)
		if it.broken == nil && !it.onlyProblems {
			kept = append(kept, it)
		}
	}
	return kept
}

// warnOfUnusedPatterns must follow the plain files, which an exclude may be meant for.
func (l *loader) warnOfUnusedPatterns() {
	s := l.selection
	for _, p := range slices.Concat(s.include, s.exclude, s.except) {
		// What add wrote for the whole copy stays, for when a resource needs that again.
		isForAbsentCopy := l.Files == schema.FilesNone && strings.HasPrefix(p.glob, copyGlob(l.Name))
		if !p.used && !isForAbsentCopy {
			fix := text.Suggest(p.glob, s.offered,
				`match an id of the form kind/name, as in "skill/*", or remove the pattern`)
			if p.field[0] == "include" && l.Remote && p.isExact() && kind.Of(schema.ID(p.glob).Kind()).Shape != 0 {
				fix = "if the source has dropped it, run `dotpack remove " + shell.Word(p.glob) + "`; otherwise, " + fix
			}
			l.warn(l.at(p.field...), fix,
				"the %s pattern %q matches nothing in the overlay %q", p.field[0], p.glob, l.Name)
		}
	}
}
