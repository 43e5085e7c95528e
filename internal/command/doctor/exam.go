package doctor

import (
	"fmt"
	"slices"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// maxNamed is how many things a message names before it counts the rest.
const maxNamed = 4

// nowhere is the position of a finding that is about no one file.
var nowhere diag.Position

// exam is the examination of one host.
type exam struct {
	*adapters.Host
	w        *workspace.Workspace
	roots    []*rootState // the project's first
	files    *scan.Files
	memory   handWritten
	findings []Finding
}

// loaded is a line of the report, with what the checks need to know of it. A hook has one for each handler.
type loaded struct {
	Item
	found    *scan.Item
	root     *rootState
	identity string    // equal for copies of one thing
	content  string    // equal for equal copies
	entry    value.Map // of a server

	event        string // of a handler, with its group's index in the event's list, and its own in the group
	group, index int
	bridge       schema.Bridge // of a handler that calls the bridge
}

func (e *exam) run() []Item {
	var all []*loaded
	for _, info := range kind.All() {
		if scan.IsItemized(info.Kind) {
			all = append(all, e.itemized(info.Kind)...)
			continue
		}
		var found []*loaded
		for _, listing := range scan.Kind(e.files, e.Host, info.Kind) {
			found = append(found, e.review(listing)...)
		}
		if info.Kind == schema.KindServer {
			all = append(all, e.servers(found)...)
		} else {
			all = append(all, e.distinct(info.Kind, switchedOn(found))...)
		}
	}
	e.reportMissedMemory(all)
	e.findBridge(all)
	e.trust(all)
	e.reportUndone()
	e.reportRootOnly()
	items := make([]Item, len(all))
	for i, l := range all {
		items[i] = l.Item
	}
	return items
}

// review reports the faults of one place, and returns what the host loads from it.
func (e *exam) review(listing *scan.Listing) []*loaded {
	if at := slices.IndexFunc(listing.Faults, func(f scan.FileFault) bool { return f.Code == scan.Hidden }); at >= 0 {
		e.reportFiles(listing.Place, listing.Faults[at]) // nothing else about the file matters
		return nil
	}
	var found []*loaded
	for _, item := range listing.Items {
		l := e.describe(item)
		switch {
		case item.Has(scan.Hidden):
			e.hiddenMemory(l, item.Refused[0].Other)
		case item.Groups != nil:
			found = append(found, e.handlers(l)...)
		case !item.Loads():
			e.reportInvalid(l, item.Refused)
		case item.Kind != schema.KindHook || e.Hooks.Plugin != "": // not a file of no hooks
			e.reportIgnored(l)
			e.reportDeviations(l)
			found = append(found, l)
		}
	}
	e.reportFiles(listing.Place, slices.DeleteFunc(listing.Faults, func(f scan.FileFault) bool {
		// Of the hooks that dotpack manages, the host has its own copy.
		return f.Code == scan.UnknownType && !slices.ContainsFunc(listing.Items, e.isByHand)
	})...)
	e.reportUnopened(listing)
	e.reportInner(listing)
	return found
}

func (e *exam) describe(item *scan.Item) *loaded {
	s, hash := e.stateOf(item.Place.Root), ""
	if item.Groups == nil {
		hash = item.ElementHash()
	}
	return &loaded{
		Item: Item{
			Kind:     item.Kind,
			Name:     item.Called,
			Scope:    s.w.Scope,
			Path:     e.display(item.Place.Root, item.Path),
			Resource: s.owner(item.Location, item.Key, hash),
		},
		found: item, root: s, identity: item.Identity, content: item.Content, entry: item.Fields(),
	}
}

// isByHand reports whether an element of a list has no claim.
func (e *exam) isByHand(item *scan.Item) bool {
	return e.stateOf(item.Place.Root).owner(item.Location, item.Key, digest.Value(item.Value)) == ""
}

func switchedOn(found []*loaded) []*loaded {
	return slices.DeleteFunc(found, func(l *loaded) bool { return l.found.Off })
}

func (e *exam) stateOf(root state.Root) *rootState {
	if root.User {
		return e.roots[len(e.roots)-1]
	}
	return e.roots[0]
}

// top returns the root of the project's repository, or "".
func (e *exam) top() string {
	if e.w.Repo == nil {
		return ""
	}
	return e.w.Repo.Root()
}

// display returns a path under a root as the user would name it.
func (e *exam) display(root state.Root, path string) string { return e.w.Display(root.Abs(path)) }

func (l *loaded) at() diag.Position { return diag.Position{File: l.root.w.Root.Abs(l.found.Path)} }

func (e *exam) report(severity Severity, check string, at diag.Position, fix, format string, args ...any) {
	problem := diag.Problem{Position: at, Message: fmt.Sprintf(format, args...), Mend: fix}
	e.findings = append(e.findings, Finding{severity, check, e.Name, problem})
}
