package doctor

import (
	"cmp"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/schema"
)

const skillFile = "SKILL.md"

// node is a file or folder below a spot.
type node struct {
	name     string // from the spot, with slashes
	location string // without links
	isDir    bool
	isLink   bool
}

// children lists a folder. A link that leads nowhere is nothing to a host.
func (e *exam) children(parent node) []node {
	entries, _ := e.files.fsys.ReadDir(parent.location)
	nodes := make([]node, 0, len(entries))
	for _, entry := range entries {
		child := node{path.Join(parent.name, entry.Name()), filepath.Join(parent.location, entry.Name()), entry.IsDir(), entry.Type()&fs.ModeSymlink != 0}
		if child.isLink {
			location, info, _ := disk.ResolveFrom(e.files.fsys, parent.location, entry.Name())
			if info == nil {
				continue
			}
			child.location, child.isDir = location, info.IsDir()
		}
		nodes = append(nodes, child)
	}
	return nodes
}

// walk calls visit with the children of each folder below a spot, each real folder once, until it returns false for one.
func (e *exam) walk(from spot, dotted bool, visit func(children []node) bool) {
	location, _ := from.site.resolve(from.Path)
	seen := map[string]bool{location: true}
	for queue := []node{{location: location}}; len(queue) > 0; queue = queue[1:] {
		children := e.children(queue[0])
		if !visit(children) {
			continue
		}
		for _, child := range children {
			if base := path.Base(child.name); child.isDir && !seen[child.location] && (base[0] != '.' || dotted && base != ".git") {
				seen[child.location], queue = true, append(queue, child)
			}
		}
	}
}

// pages returns the skills, agents, rules or commands that the host takes.
func (e *exam) pages(kind schema.Kind) []*sighting {
	var found []*sighting
	skillPlaces := map[string]bool{}
	for _, s := range e.sites {
		for _, place := range e.Reads(schema.KindSkill, s.w.Scope, s.w.Root) {
			skillPlaces[place.Path] = true
		}
	}
	for _, from := range e.spots(kind) {
		switch {
		case kind == schema.KindSkill:
			found = append(found, e.skills(from)...)
		case !skillPlaces[from.Path]: // a command that is a skill is listed as one
			found = append(found, e.pagesIn(kind, from)...)
		}
	}
	return found
}

func (e *exam) skills(from spot) []*sighting {
	var found []*sighting
	reading := e.Checks.Reading[schema.KindSkill]
	e.walk(from, reading.Dotted, func(children []node) bool {
		at := slices.IndexFunc(children, func(n node) bool { return path.Base(n.name) == skillFile })
		if at < 0 {
			at = slices.IndexFunc(children, func(n node) bool { return strings.EqualFold(path.Base(n.name), skillFile) })
		}
		if at < 0 || children[at].isDir || !strings.Contains(children[at].name, "/") {
			return true
		}
		page := children[at]
		f, folder := e.files.at(page.location, page.name), path.Base(path.Dir(page.name))
		s := e.sight(schema.KindSkill, folder, from, from.Path+"/"+page.name, page.location)
		if !e.Canonical {
			s.Name = cmp.Or(textAt(f.fields, "name"), folder)
		}
		s.identity, s.content = s.Name, f.bodyHash
		if e.accepts(s, e.skillFaults(page, f)) {
			found = append(found, s)
		}
		return false
	})
	return found
}

func formatOf(host *adapters.Host, kind schema.Kind) adapters.Format {
	switch kind {
	case schema.KindAgent:
		return host.Agents.Format
	case schema.KindRule:
		return host.Rules.Format
	case schema.KindHook:
		return adapters.Format{Suffix: host.Hooks.Suffix}
	}
	return host.Commands.Format
}

// filesIn calls take for each file below a spot that has one of the host's endings, and reports those that it passes over.
func (e *exam) filesIn(kind schema.Kind, from spot, take func(s *sighting, page node)) {
	owner := cmp.Or(from.lender, e.Host)
	format, reading := formatOf(owner, kind), owner.Checks.Reading[kind]
	suffixes := append([]string{format.Suffix}, reading.Suffixes...)
	var unread, nested []string
	e.walk(from, false, func(children []node) bool {
		for _, page := range children {
			at := slices.IndexFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(page.name, suffix) })
			switch {
			case page.isDir || strings.EqualFold(path.Base(page.name), "README.md") && kind == schema.KindAgent:
			case at < 0 && slices.Contains(markdown, path.Ext(page.name)) && kind != schema.KindHook:
				unread = append(unread, page.name)
			case at < 0:
			case strings.Contains(page.name, "/") && !format.Nested && !reading.Deep:
				nested = append(nested, page.name)
			default:
				take(e.sight(kind, strings.TrimSuffix(page.name, suffixes[at]), from, from.Path+"/"+page.name, page.location), page)
			}
		}
		return kind != schema.KindHook
	})
	if from.lender == nil {
		e.passedOver(from, unread, "only files that end in "+format.Suffix, "convert them, or let dotpack install them from an overlay")
		e.passedOver(from, nested, "no subfolders", "move them up into "+e.w.Display(from.site.at(from.Path).File))
	}
}

func (e *exam) pagesIn(kind schema.Kind, from spot) []*sighting {
	var found []*sighting
	e.filesIn(kind, from, func(s *sighting, page node) {
		f := e.files.at(page.location, page.name)
		if kind == schema.KindAgent {
			s.Name = cmp.Or(textAt(f.fields, "name"), s.Name)
		}
		s.identity, s.content, s.sha256 = s.Name, f.bodyHash, f.sha256
		if kind == schema.KindRule { // a rule's name means nothing to a host
			s.identity = f.bodyHash
		}
		if e.accepts(s, e.pageFaults(s, page, f)) {
			e.ignored(s, f.fields)
			found = append(found, s)
		}
	})
	return found
}
