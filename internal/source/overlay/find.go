package overlay

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/source/plugin"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
)

// site is a place that defines resources of one kind.
type site struct {
	kind   schema.Kind
	file   *entry         // nil for what is inline in a plugin's manifest
	inline *plugin.Inline // nil otherwise
	name   string         // its path below its kind's folder; for a skill or a spec, its folder's name
	plugin *plugin.Plugin // nil outside a plugin
	// numbered marks a plugin's hooks, each of which is a resource.
	numbered bool

	outcome
}

// finder collects the sites of one overlay.
type finder struct {
	*layer
	sites       []*site
	seen        map[siteKey]bool
	listedRules map[string]bool // the paths in the manifest's rules
}

type siteKey struct {
	kind           schema.Kind
	location, name string
}

func folderOf(kind schema.Kind) string {
	if kind == schema.KindMemory {
		return string(kind)
	}
	return string(kind) + "s"
}

func (l *layer) find() []*site {
	f := finder{layer: l, seen: map[siteKey]bool{}, listedRules: map[string]bool{}}
	for _, listed := range l.manifest.rules {
		f.listedRules[path.Clean(listed)] = true
	}
	plugins, warnings, err := plugin.Discover(pluginFiles{l.tree})
	l.warnings = append(l.warnings, warnings...)
	l.reject("", err)
	atRoot := false
	for _, p := range plugins {
		if atRoot = atRoot || p.Dir == "."; p.Dir == "." && len(plugins) == 1 && l.Description == "" {
			l.Description = p.Description
		}
	}
	// The folders inside a skill are its own, whatever they are called.
	oneSkill := l.manifest.location == "" && len(l.declared.Paths) == 0 && l.tree.find(plugin.Folder) == nil && f.isRootSkill(l.tree.root)
	for _, kind := range schema.Kinds() {
		if patterns, ok := l.declared.Paths[kind]; ok {
			f.declaredPaths(kind, patterns)
			continue
		}
		if oneSkill && kind != schema.KindSkill {
			continue
		}
		for _, p := range plugins {
			f.inPlugin(kind, p)
		}
		if !atRoot {
			f.usualPlace(kind, l.tree.root, nil)
		}
	}
	return f.sites
}

// pluginFiles shows an overlay to the plugin reader.
type pluginFiles struct{ *tree }

func (p pluginFiles) Locate(name string) string {
	// A project's own file of servers is a host's, and holds what dotpack put there.
	if e := p.find(name); e != nil && !p.own.shares(e) {
		return e.location
	}
	return ""
}

func (p pluginFiles) Read(name string) ([]byte, error) { return p.bytes(p.find(name)) }

func (f *finder) inPlugin(kind schema.Kind, p *plugin.Plugin) {
	if !p.Replaced[kind] {
		f.usualPlace(kind, f.tree.find(p.Dir), p)
	}
	for _, name := range p.Paths[kind] {
		if e := f.tree.find(name); kind == schema.KindHook && !e.dir {
			f.add(site{kind: kind, file: e, name: e.name(), plugin: p, numbered: !strings.HasSuffix(name, ".hook.json")})
		} else {
			f.named(kind, e, e.name(), p)
		}
	}
	for _, inline := range p.Inline {
		if inline.Kind == kind {
			f.sites = append(f.sites, &site{kind: kind, inline: &inline, name: p.Name, plugin: p, numbered: kind == schema.KindHook})
		}
	}
}

// usualPlace searches the kind's folder in root, else under the overlay's .agents.
func (f *finder) usualPlace(kind schema.Kind, root *entry, p *plugin.Plugin) {
	if kind == schema.KindSkill && f.isRootSkill(root) {
		f.skill(root, p)
		return
	}
	dir := f.tree.find(path.Join(root.path, folderOf(kind)))
	if (dir == nil || !dir.dir) && root == f.tree.root {
		dir = f.tree.find(".agents/" + folderOf(kind))
	}
	if dir != nil && dir.dir {
		f.folder(kind, dir, p)
	}
}

func (f *finder) isRootSkill(root *entry) bool {
	if f.tree.skillFile(root) == nil {
		return false
	}
	skills := f.tree.child(root, folderOf(schema.KindSkill))
	return skills == nil || !skills.dir || len(f.skillsBelow(skills)) == 0
}

func isJSON(kind schema.Kind) bool { return kind == schema.KindServer || kind == schema.KindHook }

// named takes a file or folder that the declaration or a plugin points at.
func (f *finder) named(kind schema.Kind, e *entry, name string, p *plugin.Plugin) {
	switch {
	case kind == schema.KindSkill && !e.dir:
		if e == f.tree.skillFile(e.parent) {
			f.skill(e.parent, p)
		}
	case kind == schema.KindSkill && f.tree.skillFile(e) != nil:
		f.skill(e, p)
	case e.dir:
		f.folder(kind, e, p)
	case kind == schema.KindAgent && isSpec(e):
		f.add(site{kind: kind, file: e, name: f.folderName(e.parent), plugin: p})
	default:
		f.add(site{kind: kind, file: e, name: name, plugin: p})
	}
}

func (f *finder) folder(kind schema.Kind, dir *entry, p *plugin.Plugin) {
	if kind == schema.KindSkill {
		for _, skill := range f.skillsBelow(dir) {
			f.skill(skill, p)
		}
		if stray := f.tree.skillFile(dir); stray != nil {
			f.warn(inFile(stray.location), "move it into a folder that has the skill's name", "lies directly in the folder of skills, so it is left out")
		}
		return
	}
	nests := kind == schema.KindAgent || kind == schema.KindRule || kind == schema.KindCommand
	var unread []string
	for _, e := range f.tree.walk(dir, func(e *entry) bool { return nests && (kind != schema.KindAgent || f.tree.spec(e) == nil) }) {
		_, usual := resource.NameOf(kind, e.path)
		switch {
		case e.dir && kind == schema.KindAgent && f.tree.spec(e) != nil:
			f.named(kind, f.tree.spec(e), "", p)
		case e.dir:
		case usual || kind == schema.KindAgent && e == f.tree.spec(dir):
			f.named(kind, e, e.below(dir), p)
		case nests && path.Ext(e.path) == ".toml" || kind == schema.KindServer && path.Ext(e.path) == ".json":
			unread = append(unread, e.below(dir))
		}
	}
	if unread != nil {
		f.warn(inFile(dir.location), "write agents, rules and commands as Markdown, and name a file of servers NAME.mcp.json",
			"these files have no form that dotpack reads: %s", plugin.Sample(unread))
	}
}

// skillsBelow returns the outermost folders below dir that are skills. One inside another stays a part of it.
func (f *finder) skillsBelow(dir *entry) []*entry {
	all := f.tree.walk(dir, func(e *entry) bool { return f.tree.skillFile(e) == nil })
	return slices.DeleteFunc(all, func(e *entry) bool { return f.tree.skillFile(e) == nil })
}

func (f *finder) skill(dir *entry, p *plugin.Plugin) {
	f.add(site{kind: schema.KindSkill, file: f.tree.skillFile(dir), name: f.folderName(dir), plugin: p})
}

// folderName is empty for the root of a clone or of the project, whose name differs between machines.
func (f *finder) folderName(dir *entry) string {
	switch {
	case dir != f.tree.root:
		return dir.name()
	case f.Remote && f.Dir == f.source || disk.Within(f.Dir, f.in.Root.Dir):
		return ""
	}
	return filepath.Base(f.Dir)
}

func (t *tree) skillFile(dir *entry) *entry {
	return t.firstFile(dir, resource.SkillFile, "skill.md", "Skill.md", "SKILL.MD")
}

func (t *tree) spec(dir *entry) *entry { return t.firstFile(dir, "spec.yaml", "spec.yml") }

func isSpec(e *entry) bool { return e.name() == "spec.yaml" || e.name() == "spec.yml" }

func (t *tree) firstFile(dir *entry, names ...string) *entry {
	for _, name := range names {
		if e := t.child(dir, name); e != nil && t.usable(e) && !e.dir {
			return e
		}
	}
	return nil
}

func (f *finder) add(s site) {
	key := siteKey{s.kind, s.file.location, path.Base(s.name)}
	if !f.seen[key] && !f.isSpokenFor(s) {
		f.seen[key], f.sites = true, append(f.sites, &s)
	}
}

// isSpokenFor reports whether a file is among the manifest's rules, or is where an apply would put its content.
func (f *finder) isSpokenFor(s site) bool {
	switch s.kind {
	case schema.KindRule:
		return f.listedRules[s.file.path]
	case schema.KindMemory, schema.KindServer:
		return s.file.parent.name() != folderOf(s.kind) && f.tree.own.shares(s.file)
	}
	return false
}
