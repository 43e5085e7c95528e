package adapters

import (
	"path"
	"slices"

	"github.com/dotpack/dotpack/adapters/internal/plugin"
	"github.com/dotpack/dotpack/internal/guard/line"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// RulePlugin returns the plugin that dotpack writes to enforce the rule file of spec, on a host whose hooks are code.
// file is the plugin's real path from the project.
func (h *Host) RulePlugin(spec line.Spec, file string) []byte {
	event, _ := h.Hooks.Events.Native(spec.Event)
	groups := addHandler(nil, event, "", slices.Concat(h.Hooks.Fixed, h.lineFields(spec)), "")
	j := job{renderer: &renderer{Input: Input{Scope: schema.ScopeUser}}} // that scope needs no view of the disk
	config := j.pluginConfig(h.Hooks, file, groups)
	if !spec.User {
		config = config.With("project", value.String(relative(path.Dir(file), "")))
	}
	return plugin.Source(config, h.Hooks.Plugin, h.Hooks.BridgedPlugin)
}
