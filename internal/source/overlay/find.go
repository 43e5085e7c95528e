package overlay

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/plugin"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
)

// candidate is a file, or a part of a plugin's manifest, that should define resources of one kind.
type candidate struct {
	kind     schema.Kind
	file     *entry // nil for what is inline in a plugin's manifest
	manifest *entry // nil otherwise
	name     string // its path below its kind's folder; for a skill or a spec, its folder's name

	plugin  *plugin.Plugin   // nil outside a plugin
	sharers []*plugin.Plugin // the others that have it too
	part    *plugin.Part     // nil in a plugin's usual folder
	// numbered marks a plugin's hooks, each of which is a resource with a name such as kit-Stop-1.
	numbered bool

	isStray    bool // it lies outside the usual places, and no manifest leads to it
	isOptional bool // it is installed only if include names it

	isEntry bool     // overlay.cue declares it
	hosts   []string // those that an entry names, expanded; nil for all

	read func([]byte) (*schema.Resource, error) // of a source in place that has its host's own form

	// What parsing gave. The problems wait until it is known whether the declaration selects it.
	resource.Parsed
	broken       error
	isInHostForm bool
}

// finder collects the candidates of one overlay.
type finder struct {
	*loader
	candidates  []*candidate
	seen        map[candidateKey]*candidate
	searched    map[string]bool // the folders of a kind, and those of skills
	listedRules map[string]bool // the paths in the manifest's rules
}

type candidateKey struct {
	kind           schema.Kind
	location, name string
}

func (l *loader) find() []*candidate {
	f := finder{
		loader: l, seen: map[candidateKey]*candidate{}, searched: map[string]bool{}, listedRules: map[string]bool{},
	}
	if l.InPlace != nil {
		f.findInPlace()
		return f.candidates
	}
	for _, listed := range l.manifest.rules {
		f.listedRules[path.Clean(listed)] = true
	}
	own, further := l.findPlugins()
	f.inUsualPlaces(own)
	isDefault := f.takesOtherLayouts()
	for _, p := range further {
		f.addFurther(p, isDefault && p.IsListed)
	}
	f.searchElsewhere()
	return f.candidates
}

// inUsualPlaces searches the declared paths, the kinds' folders, and what the plugins' manifests name.
func (f *finder) inUsualPlaces(plugins []*plugin.Plugin) {
	isPlugin := slices.ContainsFunc(plugins, func(p *plugin.Plugin) bool { return p.Dir == "." })
	isOneSkill := f.isOneSkill()
	for _, info := range kind.All() {
		patterns, isDeclared := f.declared.Paths[info.Kind]
		switch {
		case info.Folder == "":
		case isDeclared:
			f.declaredPaths(info, patterns)
		case isOneSkill && info.Shape != kind.Tree: // the folders inside a skill are its own, whatever their names
			for _, p := range plugins {
				f.inParts(info, p, func(part *plugin.Part) bool { return part.Format.Style != plugin.Canonical })
			}
		default:
			for _, p := range plugins {
				f.inPlugin(info, p)
			}
			if !isPlugin {
				f.usualPlace(info, f.tree.root, nil)
			}
		}
	}
}

// added returns the candidates that a search adds.
func (f *finder) added(search func()) []*candidate {
	before := len(f.candidates)
	search()
	return f.candidates[before:]
}

// usualPlace searches the kind's folder in root, else under the overlay's .agents.
func (f *finder) usualPlace(info kind.Info, root *entry, p *plugin.Plugin) {
	if info.Shape == kind.Tree && f.isRootSkill(root) {
		f.addSkill(root, p)
		return
	}
	dir := f.tree.find(path.Join(root.path, info.Folder))
	if (dir == nil || !dir.dir) && root == f.tree.root {
		dir = f.tree.find(".agents/" + info.Folder)
	}
	if dir != nil && dir.dir {
		f.inFolder(info, dir, p)
	}
}

// take adds a file, or searches a folder. name is the path that names a file's resource.
func (f *finder) take(info kind.Info, e *entry, name string, p *plugin.Plugin) {
	switch {
	case info.Shape == kind.Tree:
		f.takeSkills(e, p)
	case e.dir:
		f.inFolder(info, e, p)
	case isSpec(info.Kind, e):
		f.add(candidate{kind: info.Kind, file: e, name: f.folderName(e.parent), plugin: p})
	default:
		f.add(candidate{kind: info.Kind, file: e, name: name, plugin: p})
	}
}

// inFolder searches a folder of sources. Only pages may lie in its subfolders.
func (f *finder) inFolder(info kind.Info, dir *entry, p *plugin.Plugin) {
	if info.Shape == kind.Tree {
		f.addSkillsBelow(dir, p)
		return
	}
	f.searched[dir.path] = f.searched[dir.path] || dir != f.tree.root
	enters := func(e *entry) bool { return info.Shape == kind.Page && f.tree.spec(info.Kind, e) == nil }
	var unread []string
	for _, e := range f.tree.walk(dir, enters) {
		_, isSource := resource.NameOf(info.Kind, e.path)
		switch extension := path.Ext(e.path); {
		case e.dir:
			if spec := f.tree.spec(info.Kind, e); spec != nil {
				f.take(info, spec, "", p)
			}
		case isSource || e == f.tree.spec(info.Kind, dir):
			f.take(info, e, e.below(dir), p)
		case info.Kind == schema.KindCommand && extension == hostCommandSuffix && f.readsHostCommands(p):
		case info.Shape == kind.Page && extension == ".toml", info.Shape == kind.Entries && extension == ".json":
			unread = append(unread, e.below(dir))
		}
	}
	if unread != nil {
		f.note(info.Kind, p, problem(inFile(dir.location),
			"write agents, rules and commands as Markdown, and name a file of servers NAME.mcp.json",
			"these files have no form that dotpack reads: %s", some(unread)))
	}
}

// folderName is empty for the root of a clone or of the project, whose name differs between machines.
func (f *finder) folderName(dir *entry) string {
	switch {
	case dir != f.tree.root:
		return dir.name()
	case f.isTop():
		return ""
	}
	return filepath.Base(f.Dir)
}

func (f *finder) add(c candidate) {
	key := candidateKey{c.kind, c.file.location, path.Base(c.name)}
	isListedRule := c.kind == schema.KindRule && f.listedRules[c.file.path] // it is guidance instead
	switch known := f.seen[key]; {
	case known != nil:
		if c.plugin != nil && c.plugin != known.plugin {
			known.sharers = append(known.sharers, c.plugin)
		}
	case !isListedRule && !f.isManaged(c):
		f.seen[key], f.candidates = &c, append(f.candidates, &c)
	}
}

// isManaged reports whether a candidate is a file into which an apply would put its content, such as the
// project's AGENTS.md or .mcp.json.
func (f *finder) isManaged(c candidate) bool {
	info := kind.Of(c.kind)
	sharesFile := info.Shape == kind.Text || info.Shape == kind.Entries
	return sharesFile && c.file.parent.name() != info.Folder && f.tree.own.isEdited(c.file)
}
