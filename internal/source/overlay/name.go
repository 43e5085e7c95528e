package overlay

import (
	"cmp"
	"errors"
	"path"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
)

// item is one resource with its site, or stands for a site's problems so that exclude can silence them.
type item struct {
	*schema.Resource
	site     *site
	given    string // the name to install it under, before the overlay's prefix
	stands   bool   // it is no resource
	broken   error
	warnings []diag.Problem
}

// name returns the sites' resources, each with a name that no other of its kind has.
func (l *layer) name(sites []*site) []*item {
	var items []*item
	var ids []schema.ID
	byID := map[schema.ID][]*item{}
	for _, s := range sites {
		for _, it := range s.items() {
			if items = append(items, it); it.stands {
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
					"%s is also defined by %s", id, path.Base(group[0].site.path())))
			}
		}
	}
	return items
}

func (s *site) items() []*item {
	var items []*item
	for _, r := range s.found {
		items = append(items, &item{Resource: r, site: s, given: r.Name})
	}
	if len(items) == 1 && s.broken == nil {
		items[0].warnings = s.warnings
	} else if s.broken != nil || s.warnings != nil {
		name := s.name
		if s.kind != schema.KindSkill && (s.file == nil || !isSpec(s.file)) {
			name, _ = resource.NameOf(s.kind, name)
		}
		name = cmp.Or(name, path.Base(s.path()))
		items = append(items, &item{Resource: &schema.Resource{Kind: s.kind, Name: name}, site: s, given: name, stands: true, broken: s.broken, warnings: s.warnings})
	}
	return items
}

// path is where the site lies in its overlay: for a skill or a spec, its folder.
func (s *site) path() string {
	switch {
	case s.file == nil:
		return path.Join(s.plugin.Dir, "plugin.json")
	case s.kind == schema.KindSkill || isSpec(s.file):
		return s.file.parent.path
	}
	return s.file.path
}

// qualifiers returns what could go in front of a repeated name, the best first.
func (s *site) qualifiers() [5]string {
	owner, dir := "", path.Dir(s.path())
	if s.plugin != nil {
		owner = s.plugin.Name
	}
	folder := path.Base(dir)
	above := folder
	if folder == folderOf(s.kind) {
		above = path.Base(path.Dir(dir))
	}
	stem, _ := resource.NameOf(s.kind, path.Base(s.path()))
	return [...]string{owner, cmp.Or(strings.Trim(above, "."), folder), owner + "/" + folder, dir, stem}
}

// qualify puts in front of each name of group the first qualifier that tells them all apart.
func qualify(group []*item, taken map[schema.ID][]*item) bool {
	for level := range len(group[0].site.qualifiers()) {
		named := map[schema.ID]*item{}
		for _, it := range group {
			front := resource.SafeName(strings.ReplaceAll(it.site.qualifiers()[level], "/.", "/"))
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
