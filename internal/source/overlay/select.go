package overlay

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
)

// selection applies an overlay's include, exclude, except and prefix.
type selection struct {
	hosts                    []string // the overlay's
	include, exclude, except []*pattern
	offered                  []string // every resource id, for suggestions
	// An import writes an except for each id, so that those without wildcards are looked up, not tried in turn.
	exceptID    map[schema.ID]*pattern
	exceptGlobs []*pattern
}

// pattern is a glob over ids.
type pattern struct {
	glob  string
	field []string // where it is declared
	hosts []string // of an except
	used  bool
}

func (l *loader) newSelection() *selection {
	s := &selection{hosts: l.Hosts, exceptID: map[schema.ID]*pattern{}}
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

// matches lets * cross the slashes of a nested name. A pattern matches what is no resource, such as a plain file
// or a manifest's guidance, only if it spells out that kind, as "file/tests/**" does.
func (p *pattern) matches(id schema.ID) bool {
	if k := id.Kind(); schema.ID(p.glob).Kind() != k && kind.Of(k).Shape == 0 {
		return false
	}
	flat := func(text string) string { return strings.ReplaceAll(text, "/", "\x00") }
	matched := doublestar.MatchUnvalidated(p.glob, string(id)) ||
		doublestar.MatchUnvalidated(flat(p.glob), flat(string(id)))
	p.used = p.used || matched
	return matched
}

// matching returns the patterns that match any of a thing's ids.
func matching(patterns []*pattern, ids ...schema.ID) []*pattern {
	var matched []*pattern
	for _, p := range patterns {
		if slices.ContainsFunc(ids, p.matches) {
			matched = append(matched, p)
		}
	}
	return matched
}

// hostsFor returns the hosts that get a thing, which are none if it is excluded.
func (s *selection) hostsFor(ids ...schema.ID) []string {
	hosts := slices.Clip(s.hosts)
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

// selected returns the items to install, under their final names, and reports the problems of just those.
// A pattern may spell a name with or without what was put in front of it.
func (l *loader) selected(items []*item) []*item {
	s := l.selection
	var kept []*item
	for _, it := range items {
		name := l.declared.Prefix + it.given
		id := schema.NewID(it.Kind, name)
		ids := slices.Compact([]schema.ID{id, schema.NewID(it.Kind, it.given), it.ID()})
		s.offered = append(s.offered, string(id))
		included := matching(s.include, ids...) != nil || l.declared.Include == nil
		if it.Hosts = s.hostsFor(ids...); !included || len(it.Hosts) == 0 && !l.in.isSurvey {
			continue
		}
		l.warnings = append(l.warnings, it.warnings...)
		if it.broken == nil && !it.onlyProblems && name != it.Name {
			it.broken = diag.InFile(it.Source.File, resource.Rename(it.Resource, name))
		}
		l.reject(id, it.broken)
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
		if !p.used {
			fix := text.Suggest(p.glob, s.offered,
				`match an id of the form kind/name, as in "skill/*", or remove the pattern`)
			l.warn(l.at(p.field...), fix,
				"the %s pattern %q matches nothing in the overlay %q", p.field[0], p.glob, l.Name)
		}
	}
}
