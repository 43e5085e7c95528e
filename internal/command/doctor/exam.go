package doctor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// named is how many things a message names before it counts the rest.
const named = 4

// nowhere is the position of a finding that is about no one file.
var nowhere diag.Position

// exam is the examination of one host.
type exam struct {
	*adapters.Host
	w        *workspace.Workspace
	sites    []*site // the project's first
	files    *files
	findings []Finding
}

// spot is a place from which the host loads a kind.
type spot struct {
	adapters.Place
	site *site
	// lender is the host whose place it is, if that is another.
	lender *adapters.Host
}

// sighting is one copy of something that the host finds.
type sighting struct {
	Item
	spot
	file     string // in the form of a claim's path
	location string // the real file
	identity string // equal for copies of one thing
	content  string // equal for equal copies
	sha256   string
	entry    value.Map // of a server

	event        string // of a hook, with its place in the event's list
	group, index int
}

func (e *exam) run() []Item {
	var found []*sighting
	for _, kind := range schema.Kinds() {
		switch kind {
		case schema.KindMemory:
			found = append(found, e.memory()...)
		case schema.KindServer:
			found = append(found, e.servers()...)
		case schema.KindHook:
			found = append(found, e.distinct(kind, e.hooks())...)
		default:
			found = append(found, e.distinct(kind, e.switchedOn(kind, e.pages(kind)))...)
		}
	}
	e.trust(found)
	items := make([]Item, len(found))
	for i, s := range found {
		items[i] = s.Item
	}
	return items
}

// spots returns the places of a kind that exist, each real one once.
func (e *exam) spots(kind schema.Kind) []spot {
	var spots []spot
	seen := map[string]bool{}
	for _, s := range e.sites {
		first := ""
		for _, place := range e.Reads(kind, s.w.Scope, s.w.Root) {
			location, info := s.resolve(place.Path)
			if info == nil || seen[location] {
				continue
			}
			seen[location] = true
			if e.Locations[kind].Exclusive && slices.Contains(e.Locations[kind].Project, place.Path) {
				if first = cmp.Or(first, place.Path); first != place.Path {
					e.report(Error, checkHidden, s.at(place.Path), "move its entries into "+first, "is not read, since %s is there", first)
					continue
				}
			}
			spots = append(spots, spot{place, s, e.lender(kind, s, place.Path)})
		}
	}
	return spots
}

func (e *exam) lender(kind schema.Kind, s *site, path string) *adapters.Host {
	writes := func(host *adapters.Host) bool {
		scope := schema.ScopeLocal // which has the project's places too
		if s.w.Root.User {
			scope = schema.ScopeUser
		}
		return slices.ContainsFunc(host.Writes(kind, scope, s.w.Root), func(p adapters.Place) bool { return p.Path == path })
	}
	hosts := e.w.Registry.Hosts()
	if at := slices.IndexFunc(hosts, writes); at >= 0 && !writes(e.Host) {
		return hosts[at]
	}
	return nil
}

// at returns the position of a file of the site.
func (s *site) at(path string) diag.Position { return diag.Position{File: s.w.Root.Abs(path)} }

func (e *exam) sight(kind schema.Kind, name string, from spot, path, location string) *sighting {
	return &sighting{
		Item: Item{
			Kind: kind, Name: name, Scope: from.site.w.Scope,
			Path: e.w.Display(from.site.w.Root.Abs(path)), Resource: from.site.owner(location, nil, ""),
		},
		spot: from, file: path, location: location, identity: name,
	}
}

func (s *sighting) at() diag.Position { return s.site.at(s.file) }

func (e *exam) report(severity Severity, check string, at diag.Position, fix, format string, args ...any) {
	e.findings = append(e.findings, Finding{severity, check, e.Name, diag.Problem{Position: at, Message: fmt.Sprintf(format, args...), Mend: fix}})
}

// unreadable reports a file that does not parse.
func (e *exam) unreadable(at diag.Position, err error) {
	for _, problem := range diag.All(err) {
		at.Line, at.Column = problem.Line, problem.Column
		e.report(Error, checkRejected, at, cmp.Or(problem.Mend, "fix the file, or remove it"), "cannot be read: %s", problem.Message)
	}
}

// document returns a shared file as the host reads it, which is not at all if it rejects it.
func (e *exam) document(s *site, path string) (_ value.Map, location string) {
	location, info := s.resolve(path)
	if info == nil {
		return nil, ""
	}
	f := e.files.at(location, path)
	if f.err != nil {
		e.unreadable(s.at(path), f.err)
		return nil, ""
	}
	if cause, fix := e.Rejection(path, f.data); cause != "" {
		e.report(Error, checkRejected, s.at(path), fix, "%s, for which %s rejects the whole file", cause, e.Name)
		return nil, ""
	}
	return f.fields, location
}

// switchedOn drops what one of the host's settings turns off.
func (e *exam) switchedOn(kind schema.Kind, found []*sighting) []*sighting {
	off := e.Locations[kind].Off
	if off == nil || e.w.Root.User {
		return found
	}
	for _, path := range off.Files {
		settings, _ := e.document(e.sites[0], path)
		found = slices.DeleteFunc(found, func(s *sighting) bool {
			fill := strings.NewReplacer("{name}", s.Name)
			setting := settings.At(filled(off.Key, fill))
			if off.Element != "" {
				return slices.Contains(textsIn(setting), fill.Replace(off.Element))
			}
			return setting != nil && value.Equal(setting, off.Value)
		})
	}
	return found
}

func filled(key value.Path, fill *strings.Replacer) value.Path {
	path := make(value.Path, len(key))
	for i, segment := range key {
		path[i] = fill.Replace(segment)
	}
	return path
}
