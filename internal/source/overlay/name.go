package overlay

import (
	"cmp"
	"errors"
	"path"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
)

// item is one resource on its way to being selected.
type item struct {
	*schema.Resource
	from  *candidate
	given string // the name to install it under, before the overlay's prefix
	// onlyProblems marks an item that is no resource. It gives a candidate's problems an id that exclude can match.
	onlyProblems bool
	broken       error
	warnings     []diag.Problem
	runsOwnFiles bool // a command of it refers to the overlay's folder
}

// name returns the candidates' resources, each with a name that no other of its kind has.
func (l *loader) name(candidates []*candidate) []*item {
	var items []*item
	var ids []schema.ID
	byID := map[schema.ID][]*item{}
	for _, c := range candidates {
		for _, it := range c.items() {
			items = append(items, it)
			if it.onlyProblems {
				continue
			}
			id := it.ID()
			if byID[id] = append(byID[id], it); len(byID[id]) == 2 {
				ids = append(ids, id)
			}
		}
	}
	for _, id := range ids {
		if group := byID[id]; !qualify(group, byID) {
			for _, it := range group[1:] {
				it.broken = errors.Join(it.broken, problem(it.Source, "rename or remove one of them",
					"%s is also defined by %s", id, path.Base(group[0].from.path())))
			}
		}
	}
	return items
}

func (c *candidate) items() []*item {
	var items []*item
	for _, r := range c.Resources {
		items = append(items, &item{Resource: r, from: c, given: r.Name})
	}
	if len(items) == 1 && c.broken == nil {
		items[0].warnings = c.Warnings
	} else if c.broken != nil || c.Warnings != nil {
		name := c.name
		if !c.isFolder() {
			name, _ = resource.NameOf(c.kind, name)
		}
		name = cmp.Or(name, path.Base(c.path()))
		items = append(items, &item{
			Resource: &schema.Resource{Kind: c.kind, Name: name}, from: c, given: name,
			onlyProblems: true, broken: c.broken, warnings: c.Warnings,
		})
	}
	return items
}

// isFolder reports whether the candidate is a skill or a spec, which its folder names.
func (c *candidate) isFolder() bool {
	return kind.Of(c.kind).Shape == kind.Tree || isSpec(c.kind, c.file)
}

// path returns where the candidate lies in its overlay.
func (c *candidate) path() string {
	switch {
	case c.file == nil:
		return path.Join(c.plugin.Dir, "plugin.json")
	case c.isFolder():
		return c.file.parent.path
	}
	return c.file.path
}

// qualifiers returns what could go in front of a repeated name, the best first.
func (c *candidate) qualifiers() [5]string {
	owner, dir := "", path.Dir(c.path())
	if c.plugin != nil {
		owner = c.plugin.Name
	}
	folder := path.Base(dir)
	above := folder
	if folder == kind.Of(c.kind).Folder {
		above = path.Base(path.Dir(dir))
	}
	stem, _ := resource.NameOf(c.kind, path.Base(c.path()))
	return [...]string{owner, cmp.Or(strings.Trim(above, "."), folder), owner + "/" + folder, dir, stem}
}

// qualify puts in front of each name of group the first qualifier that tells them all apart.
func qualify(group []*item, taken map[schema.ID][]*item) bool {
	for level := range len(group[0].from.qualifiers()) {
		named := map[schema.ID]*item{}
		for _, it := range group {
			front := resource.SafeName(strings.ReplaceAll(it.from.qualifiers()[level], "/.", "/"))
			if id := schema.NewID(it.Kind, front+"-"+it.Name); front != "" && taken[id] == nil {
				named[id] = it
			}
		}
		if len(named) == len(group) {
			for id, it := range named {
				it.given, taken[id] = id.Name(), []*item{it}
			}
			return true
		}
	}
	return false
}
