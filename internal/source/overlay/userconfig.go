package overlay

import (
	"slices"

	"github.com/dotpack/dotpack/internal/source/plugin"
)

// takesPluginInputs reports whether a plugin of the overlay has a userConfig. It may be called before reading.
func (l *loader) takesPluginInputs() bool {
	return len(optionsOf(plugin.Discover(pluginFiles{l.tree}, l.in.HostNames).Plugins)) > 0
}

// pluginOptions returns the options of the plugins that the selected resources belong to, each key once.
func (l *loader) pluginOptions() []plugin.Option {
	var plugins []*plugin.Plugin
	for _, it := range l.items {
		if p := it.from.plugin; p != nil && p.Options != nil && !slices.Contains(plugins, p) {
			plugins = append(plugins, p)
		}
	}
	return optionsOf(plugins)
}

func optionsOf(plugins []*plugin.Plugin) []plugin.Option {
	var all []plugin.Option
	seen := map[string]bool{}
	for _, p := range plugins {
		for _, o := range p.Options {
			if !seen[o.Key] {
				seen[o.Key], all = true, append(all, o)
			}
		}
	}
	return all
}
