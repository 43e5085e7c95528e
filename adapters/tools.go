package adapters

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/guard/rulefile"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// limitTools returns the fields that keep an agent to its tools.
func (j *job) limitTools(d *draft) value.Map {
	r, table := j.Resource, d.Agents
	switch {
	case r.Tools == nil && len(r.DisallowedTools) == 0 && table.ToolStyle != FullToolList:
		return nil
	case r.HostFields[d.Name].Get("tools") != nil:
		return nil
	case table.ToolStyle == ToolText:
		return d.toolText(r)
	case table.ToolStyle == ToolSwitches:
		return value.Map{{Key: "tools", Value: d.toolSwitches(r)}}
	case table.ToolStyle == NoToolList:
		return j.limitWithoutList(d)
	}
	tools := d.allowedTools(r)
	if len(tools) == 0 { // hosts take an empty list for no limit
		d.widens = append(d.widens, lostField("tools"))
		return nil
	}
	if r.Tools == nil {
		d.lose(LossFeature, "tools other than the built-in ones")
	}
	return value.Map{{Key: "tools", Value: value.Strings(tools...)}}
}

func (d *draft) toolText(r *schema.Resource) value.Map {
	tools := slices.DeleteFunc(slices.Clone(r.Tools), func(tool string) bool {
		_, isEditors := kind.EditorTool(tool)
		if isEditors {
			d.lose(LossFeature, "tool "+tool)
		}
		return isEditors
	})
	var fields value.Map
	if len(tools) > 0 {
		fields = append(fields, pick.TextField("tools", strings.Join(tools, ", ")))
	} else if tools != nil {
		fields = append(fields, value.Field{Key: "tools", Value: value.List{}})
	}
	if len(r.DisallowedTools) > 0 {
		fields = append(fields, pick.TextField("disallowedTools", strings.Join(r.DisallowedTools, ", ")))
	}
	return fields
}

// limitWithoutList limits an agent on a host without tool lists: as read-only if it just reads, or by the bridge.
func (j *job) limitWithoutList(d *draft) value.Map {
	r := j.Resource
	reading := []string{"Read", "Grep", "Glob", "LS", "NotebookRead", "TodoRead", "TodoWrite", "WebFetch", "WebSearch"}
	onlyReads := r.Tools != nil && len(sets.Without(r.Tools, reading)) == 0
	if onlyReads && d.Agents.ReadOnlyHolds {
		d.lose(LossField, "field tools, held only as read-only")
		return d.Agents.ReadOnly
	}
	switch lost := lostField("tools"); {
	case !d.Agents.NamedToHooks || r.Bridge == schema.BridgeOff || d.imported: // an import adds no hook
		d.widens = append(d.widens, lost)
	case r.Bridge == "":
		d.widens = append(d.widens, loss{lost.code, lost.what + `, which needs bridge: "auto" in dotpack.cue`})
	default:
		j.limitByBridge(d)
	}
	writes := slices.Contains(r.Tools, "Write") || slices.Contains(r.Tools, "Edit") || slices.Contains(r.Tools, "Bash")
	deniesWriting := slices.Contains(r.DisallowedTools, "Write") && slices.Contains(r.DisallowedTools, "Edit")
	if r.Tools != nil && !writes || deniesWriting {
		return d.Agents.ReadOnly
	}
	return nil
}

// limitByBridge has the bridge refuse an agent's calls of other tools than its own.
func (j *job) limitByBridge(d *draft) {
	r := j.Resource
	limit := rulefile.Agent{Tools: r.Tools, DisallowedTools: r.DisallowedTools}
	if !j.limitAgent(d, d.agentName(r, j.names[r.ID()]), limit) {
		d.widens = append(d.widens, loss{LossField, "field tools, since the bridge has no private place for its hook"})
		return
	}
	for _, tool := range d.Agents.Unhooked {
		lost := "its limit on " + tool + ", which no hook sees"
		// Few lists name such a tool, so to leave out each agent whose list lacks it would leave out nearly all.
		if slices.Contains(r.DisallowedTools, tool) {
			d.widens = append(d.widens, loss{LossGuard, lost})
		} else if r.Tools != nil && !slices.Contains(r.Tools, tool) {
			d.loseGuard(lost)
		}
	}
	if len(d.widens) == 0 || j.Lossy == schema.LossyAllow {
		text := "approve dotpack's hook; until then, subagents have every tool"
		if r.Bridge != schema.BridgeRequired {
			text += ", as they do where dotpack is not on PATH"
		}
		j.ownSteps = append(j.ownSteps, Step{d.Name, r.Kind, text})
	}
}

// allowedTools returns the host's names for the tools that an agent may use. What has none is left out,
// which narrows the agent; so is a tool that is allowed only in part, as in Bash(git:*).
func (d *draft) allowedTools(r *schema.Resource) []string {
	var allowed []string
	for _, pair := range d.Agents.Tools {
		first, _ := d.Agents.Tools.Native(pair[0])
		if r.Tools == nil && first == pair[1] {
			allowed = append(allowed, pair[1])
		}
	}
	for _, tool := range r.Tools {
		if native, ok := d.agentTool(tool); ok {
			allowed = append(allowed, native)
		} else {
			d.lose(LossFeature, "tool "+tool)
		}
	}
	denied := d.deniedTools(r)
	return slices.DeleteFunc(sets.Unique(allowed), func(tool string) bool {
		return slices.ContainsFunc(denied, func(other string) bool { return covers(other, tool) || covers(tool, other) })
	})
}

// covers reports whether wildcard, such as wiki_*, includes tool.
func covers(wildcard, tool string) bool {
	prefix, isWildcard := strings.CutSuffix(wildcard, "*")
	return tool == wildcard || isWildcard && strings.HasPrefix(tool, prefix)
}

func (d *draft) deniedTools(r *schema.Resource) []string {
	var denied []string
	for _, tool := range r.DisallowedTools {
		whole, _, _ := strings.Cut(tool, "(")
		if native, ok := d.agentTool(whole); ok {
			denied = append(denied, native)
		}
	}
	return denied
}

// toolSwitches only switches built-in tools off: switching one on would lift the user's own rules for it.
func (d *draft) toolSwitches(r *schema.Resource) value.Map {
	written, _ := r.Fields.Get("tools").(value.Map)
	isSwitch := func(f value.Field) bool { _, ok := f.Value.(value.Bool); return ok }
	var switches value.Map
	switch {
	case len(written) > 0 && !slices.ContainsFunc(written, func(f value.Field) bool { return !isSwitch(f) }):
		isSet := func(key string) bool { return r.Fields.Get(key) != nil }
		if !slices.ContainsFunc(kind.Spellings("disallowedTools"), isSet) {
			return written
		}
		switches = written
	case r.Tools != nil:
		allowed := d.allowedTools(r)
		for _, pair := range d.Agents.Tools {
			if !slices.Contains(allowed, pair[1]) {
				switches = switches.With(pair[1], value.Bool(false))
			}
		}
		switches = switches.With(d.Agents.OtherTools, value.Bool(false))
		for _, tool := range allowed {
			if _, isBuiltIn := d.Agents.Tools.Canonical(tool); !isBuiltIn {
				switches = switches.With(tool, value.Bool(true))
			}
		}
	}
	for _, tool := range d.deniedTools(r) {
		switches = switches.With(tool, value.Bool(false))
	}
	return switches
}

func (d *draft) agentTool(tool string) (string, bool) {
	if native, ok := d.Agents.Tools.Native(tool); ok {
		return native, true
	}
	if _, isNative := d.Agents.Tools.Canonical(tool); isNative {
		return tool, true
	}
	if _, isEditors := kind.EditorTool(tool); isEditors && d.Agents.EditorTools {
		return tool, true
	}
	if !pattern(`^[\w-]+\*?$`).MatchString(tool) {
		return "", false
	}
	return serverTool(cmp.Or(d.Agents.ServerTool, d.ServerTool), tool, "*")
}

// serverTool spells mcp__server__tool by a host's template. Without a tool, all of the server's are meant.
func serverTool(template, canonical, all string) (string, bool) {
	rest, ok := strings.CutPrefix(canonical, "mcp__")
	if !ok || template == "" {
		return "", false
	}
	server, tool, _ := strings.Cut(rest, "__")
	return fillServerTool(template, server, cmp.Or(tool, all)), true
}

// fillServerTool fills in a template such as "mcp__{server}__{tool}".
func fillServerTool(template, server, tool string) string {
	return strings.NewReplacer("{server}", server, "{tool}", tool).Replace(template)
}
