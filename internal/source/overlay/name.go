package overlay

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/pick"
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
	isExcluded   bool
	runsOwnFiles bool // a command of it refers to the overlay's folder
	mayRefer     bool // its text may have a reference to something outside it
}

// name returns the candidates' resources, each with a name that no other of its kind has.
// What lies outside the usual places never changes the name of what lies in them.
func (l *loader) name(candidates []*candidate) []*item {
	if l.InPlace != nil {
		return l.firstOfEach(candidates)
	}
	var usual, further []*item
	for _, c := range candidates {
		if c.isFurther() {
			further = append(further, c.items()...)
		} else {
			usual = append(usual, c.items()...)
		}
	}
	refuseCopiesOfEntries(usual)
	taken := map[schema.ID][]*item{}
	further = l.withoutCopies(usual, further)
	nameApart(usual, taken)
	nameApart(further, taken)
	items := slices.Concat(usual, further)
	l.followPrefixedServers(items)
	return items
}

// nameApart qualifies the names that the items repeat, or that are taken.
func nameApart(items []*item, taken map[schema.ID][]*item) {
	var ids []schema.ID
	groups := map[schema.ID][]*item{}
	for _, it := range items {
		id := it.ID()
		if !it.onlyProblems {
			if taken[id] = append(taken[id], it); len(taken[id]) > 1 && (len(groups[id]) == 0 || len(taken[id]) == 2) {
				ids = append(ids, id)
			}
			groups[id] = append(groups[id], it)
		}
	}
	for _, id := range ids {
		first := taken[id][0]
		if !qualify(groups[id], taken) {
			for _, it := range taken[id][1:] {
				it.broken = errors.Join(it.broken, problem(it.Source, "rename or remove one of them",
					"%s is also defined by %s", id, path.Base(first.from.path())))
			}
		}
	}
}

// isFurther reports whether neither the usual places nor a manifest in canonical form lead to the candidate.
func (c *candidate) isFurther() bool {
	return c.isStray || c.part != nil && c.part.IsFurther || c.plugin != nil && c.plugin.IsFurther
}

// withoutCopies drops from further what only repeats an earlier resource, for another host or in another language.
func (l *loader) withoutCopies(usual, further []*item) []*item {
	if further == nil {
		return nil
	}
	earlier := map[schema.ID][]*item{}
	for _, it := range usual {
		earlier[it.statedID()] = append(earlier[it.statedID()], it)
	}
	var kept []*item
	var differing []string
	for _, it := range further {
		id := it.statedID()
		switch i := slices.IndexFunc(earlier[id], it.mayCopy); {
		case i < 0:
			kept, earlier[id] = append(kept, it), append(earlier[id], it)
		case it.from.isStray && it.Description != earlier[id][i].Description:
			differing = append(differing, it.from.path())
		}
	}
	if differing != nil {
		l.layout.unread = append(l.layout.unread, problem(inFile(l.Dir), "to install one, point dir or paths at it",
			"these have the name of another resource, and are taken for copies of it: %s", some(differing)))
	}
	return kept
}

// statedID is the item's id, but for a skill whose frontmatter names it otherwise than its folder does.
func (it *item) statedID() schema.ID {
	if name := pick.Text(it.Fields.Get("name")); it.Kind == schema.KindSkill && name != "" {
		return schema.NewID(it.Kind, name)
	}
	return it.ID()
}

// mayCopy reports whether the item lies where a second copy of another with its name would.
func (it *item) mayCopy(other *item) bool {
	c, first := it.from, other.from
	switch {
	case c.numbered || other.onlyProblems && !it.onlyProblems:
		return false
	case c.isStray:
		return path.Dir(c.path()) != path.Dir(first.path()) || c.path() == "."
	case c.plugin == first.plugin:
		return c.part != nil && c.part.IsFurther
	}
	return c.plugin.IsFurther && (!first.isFurther() || c.plugin.Name == first.pluginName())
}

func (c *candidate) pluginName() string {
	if c.plugin == nil {
		return ""
	}
	return c.plugin.Name
}

func (c *candidate) items() []*item {
	var items []*item
	for _, r := range c.Resources {
		items = append(items, &item{Resource: r, from: c, given: r.Name})
	}
	problems := func(name string, broken error, warnings ...diag.Problem) *item {
		return &item{
			Resource: &schema.Resource{Kind: c.kind, Name: name}, from: c, given: name,
			onlyProblems: true, broken: broken, warnings: warnings,
		}
	}
	var general []diag.Problem
	for _, warning := range c.Warnings {
		if warning.Resource == "" {
			general = append(general, warning)
		} else {
			items = append(items, problems(schema.ID(warning.Resource).Name(), nil, warning))
		}
	}
	if len(c.Resources) == 1 && c.broken == nil {
		items[0].warnings = general
	} else if c.broken != nil || general != nil {
		name := c.name
		if !c.isFolder() {
			name, _ = resource.NameOf(c.kind, name)
		}
		items = append(items, problems(cmp.Or(name, path.Base(c.path())), c.broken, general...))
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
	owner, dir := c.pluginName(), path.Dir(c.path())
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
