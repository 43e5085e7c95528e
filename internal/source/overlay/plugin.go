package overlay

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dotpack/dotpack/diag"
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

// findPlugins returns the overlay's plugins. An overlay that is one plugin takes its description.
func (l *loader) findPlugins() []*plugin.Plugin {
	plugins, remote, warnings, err := plugin.Discover(pluginFiles{l.tree})
	l.layout.plugins, l.layout.remote, l.layout.unread = plugins, remote, diag.All(err)
	l.warnings = append(l.warnings, warnings...)
	l.reject("", err)
	if len(plugins) == 1 && plugins[0].Dir == "." {
		l.Description = cmp.Or(l.Description, plugins[0].Description)
	}
	return plugins
}

func (f *finder) inPlugin(info kind.Info, p *plugin.Plugin) {
	if !p.Replaced[info.Kind] {
		f.usualPlace(info, f.tree.find(p.Dir), p)
	}
	isUnnamed := info.Shape == kind.Elements
	for _, name := range p.Paths[info.Kind] {
		if e := f.tree.find(name); isUnnamed && !e.dir {
			numbered := !strings.HasSuffix(name, info.Suffix())
			f.add(candidate{kind: info.Kind, file: e, name: e.name(), plugin: p, numbered: numbered})
		} else {
			f.take(info, e, e.name(), p)
		}
	}
	for _, inline := range p.Inline {
		if inline.Kind == info.Kind {
			c := &candidate{kind: info.Kind, inline: &inline, name: p.Name, plugin: p, numbered: isUnnamed}
			f.candidates = append(f.candidates, c)
		}
	}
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
		if !c.numbered {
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

// needsPluginSystem warns of a hook or server that cannot run outside a host's own plugin system.
func (l *loader) needsPluginSystem(it *item) bool {
	for _, text := range commandStrings(it.Resource) {
		if reference := plugin.Unavailable(text); reference != "" {
			const fix = "declare it yourself with an environment variable in that place, and exclude this one"
			l.warnings = append(l.warnings, problemWith(it.Resource, fix,
				"%s is left out, since only a plugin system supplies %s", it.ID(), reference))
			return true
		}
	}
	return false
}
