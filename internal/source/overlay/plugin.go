package overlay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/plugin"
	"github.com/dotpack/dotpack/schema"
)

// pluginFiles shows an overlay to the plugin reader.
type pluginFiles struct{ *tree }

func (p pluginFiles) Locate(name string) string {
	// A project's own file of servers is a host's, and holds what dotpack put there.
	if e := p.find(name); e != nil && !p.own.isEdited(e) {
		return e.location
	}
	return ""
}

func (p pluginFiles) Read(name string) ([]byte, error) { return p.bytes(p.find(name)) }

func (p pluginFiles) List(dir string) []string {
	var names []string
	if e := p.find(dir); e != nil && e.dir {
		children, _ := p.list(e) // failures keeps the error
		for _, child := range children {
			names = append(names, child.name())
		}
	}
	return names
}

// findPlugins returns the overlay's own plugins, and those that only another marketplace lists.
// An overlay that is one plugin takes its description.
func (l *loader) findPlugins() (own, further []*plugin.Plugin) {
	l.layout.Discovery = plugin.Discover(pluginFiles{l.tree}, l.in.HostNames)
	for _, p := range l.layout.Plugins {
		if p.IsFurther {
			further = append(further, p)
		} else {
			own = append(own, p)
		}
	}
	if len(own) == 1 && own[0].Dir == "." {
		l.Description = cmp.Or(l.Description, own[0].Description)
	}
	return own, further
}

func (f *finder) inPlugin(info kind.Info, p *plugin.Plugin) {
	if !p.Replaced[info.Kind] {
		f.usualPlace(info, f.tree.find(p.Dir), p)
	}
	f.inParts(info, p, func(*plugin.Part) bool { return true })
}

// inParts adds what the parts of a plugin hold of a kind.
func (f *finder) inParts(info kind.Info, p *plugin.Plugin, counts func(*plugin.Part) bool) {
	for _, part := range p.Parts {
		if part.Kind != info.Kind || !counts(part) {
			continue
		}
		for _, c := range f.added(func() { f.inPart(info, p, part) }) {
			c.part = part
			c.isOptional = part.IsFurther && (p.IsCanonical || f.manifest.location != "" || f.tree.own.holdsRoot)
		}
	}
}

func (f *finder) inPart(info kind.Info, p *plugin.Plugin, part *plugin.Part) {
	c := candidate{kind: info.Kind, name: p.Name, plugin: p, numbered: info.Shape == kind.Elements}
	if part.Name != "" {
		c.name = part.Name + info.Suffix()
	}
	if part.IsGlob {
		f.glob(info, part.Path, p)
		return
	}
	switch e := f.tree.find(part.Path); {
	case part.IsInline():
		c.manifest = e
		f.candidates = append(f.candidates, &c)
	case isInHostForm(part) && e.dir:
		f.addHostCommands(e, p)
	case part.Name != "" && !e.dir:
		c.file = e
		f.add(c)
	case c.numbered && !e.dir:
		c.file, c.name, c.numbered = e, e.name(), !strings.HasSuffix(part.Path, info.Suffix())
		f.add(c)
	default:
		f.take(info, e, e.name(), p)
	}
}

// plugins returns those that the candidate belongs to. Entries of a marketplace may share a file.
func (c *candidate) plugins() []*plugin.Plugin {
	if c.plugin == nil {
		return c.sharers
	}
	return slices.Concat([]*plugin.Plugin{c.plugin}, c.sharers)
}

// isOffByDefault reports whether the candidate belongs only to plugins that stay off until they are chosen.
func (c *candidate) isOffByDefault() bool {
	isOn := func(p *plugin.Plugin) bool { return !p.IsOffByDefault && !p.IsFurther }
	return c.plugin != nil && c.plugin.IsOffByDefault && !slices.ContainsFunc(c.sharers, isOn)
}

// pluginDir returns the folder that a candidate's references mean: its plugin's, else the overlay's root.
func (c *candidate) pluginDir() string {
	if c.plugin == nil {
		return "."
	}
	return c.plugin.Dir
}

// numberHooks names each hook of a plugin after the overlay, its event, and its position among that event's.
func (l *loader) numberHooks(candidates []*candidate) {
	type list struct{ dir, plugin, event string }
	counts := map[list]int{}
	for _, c := range candidates {
		if !c.numbered || c.namePackedHooks() {
			continue
		}
		for _, r := range c.Resources {
			key := list{c.plugin.Dir, c.plugin.Name, r.Hooks[0].Event}
			counts[key]++
			r.Name = fmt.Sprintf("%s-%s-%d", l.Name, key.event, counts[key])
		}
	}
}

// confinePluginAgents removes the fields that a plugin's agent may not set, which would take effect outside it.
func (l *loader) confinePluginAgents() {
	for _, it := range l.items {
		if it.Kind != schema.KindAgent || it.from.plugin == nil {
			continue
		}
		if removed := plugin.Confine(it.Resource); removed != nil {
			warning := problemWith(it.Resource, "to use them, copy the agent into an overlay of your own",
				"a plugin's agent may not set %s, so %s is installed without that", strings.Join(removed, " or "), it.ID())
			l.warnings = append(l.warnings, warning)
		}
	}
}
