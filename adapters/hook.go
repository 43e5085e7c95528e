package adapters

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/guard/line"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

var hookCodec = codec{
	render:   (*job).draftHooks,
	validate: func(h *Host) bool { return len(h.Hooks.Events) > 0 },
	canShare: (*job).canShareHooks,
	ignores:  (*Host).ignoresHooks,
	format:   func(h *Host) Format { return Format{Suffix: h.Hooks.Suffix} },
}

// group is the handlers of one event and matcher, in a host's own words.
type group struct {
	event, matcher string
	handlers       []value.Map
	runs, authored []string
}

func (j *job) draftHooks(d *draft) error {
	j.skipOn(d, func(reader *target) bool { return j.mustSkip(d, reader) })
	groups := j.hookGroups(d)
	if len(groups) == 0 && !d.isRefused() {
		var causes []string
		for _, l := range d.losses {
			causes = append(causes, l.what)
		}
		d.refuse(LossFeature, cmp.Or(strings.Join(causes, "; "), "a hook with nothing to run"))
	}
	if d.isRefused() {
		return nil
	}
	return j.placeGroups(d, j.Resource.Name, j.names[j.Resource.ID()], groups)
}

// canShareHooks accepts any copy that fires on the draft's host at all, since with a second one it would fire twice.
func (j *job) canShareHooks(c *installed, d *draft) bool {
	if slices.Contains(c.skip.hosts, d.Name) {
		return false
	}
	switch cause := ", since it runs the hook from the file of " + c.Name; {
	case !d.callsBridge:
	case !j.keepsImportedHandler(c.draft, d.target):
		d.loseGuard("the bridge" + cause)
	case j.Resource.Hooks[0].Condition() != "":
		d.loseGuard("the bridge and the field if" + cause + untilOwnMode)
	default:
		d.loseGuard("the bridge" + cause + untilOwnMode)
	}
	some, all := d.missesMatchers(j.Resource)
	if some && !all {
		d.lose(LossFeature, "a matcher for MCP tools, in a hook that also matches other things")
	}
	return !all
}

const untilOwnMode = ` until its entry says bridge: "auto"`

// ignoresHooks reports whether none of a resource's hooks would fire from another host's file.
func (h *Host) ignoresHooks(r *schema.Resource) bool {
	_, missesAll := h.missesMatchers(r)
	return missesAll || !slices.ContainsFunc(r.Hooks, h.hasEvent)
}

// dropIgnoredHookFiles stops a target from reusing a hooks file that it would ignore as a whole.
func (r *renderer) dropIgnoredHookFiles() {
	for _, t := range r.targets {
		if r.ignoresReusedHooks(t) {
			l := t.resolved[schema.KindHook]
			l.reads, l.reuses = sets.Without(l.reads, l.reuses), nil
			t.resolved[schema.KindHook] = l
		}
	}
}

// ignoresReusedHooks reports whether t ignores the canonical host's whole file, for a hook that this host gets or
// that lies beside an imported entry.
func (r *renderer) ignoresReusedHooks(t *target) bool {
	at := slices.IndexFunc(r.targets, func(other *target) bool { return other.Canonical })
	return at >= 0 && t.Hooks.Types != nil && slices.ContainsFunc(r.Resources, func(resource *schema.Resource) bool {
		place, isImported := r.Imported[resource.ID()][r.targets[at].Name]
		if isImported && resource.Overlay == "" && resource.Hooks != nil {
			return t.HookRejection(place.Path, r.view.document(place.Path), true).Type
		}
		return slices.Contains(resource.Hosts, r.targets[at].Name) &&
			slices.ContainsFunc(resource.Hooks, func(hook schema.Hook) bool { return t.Hooks.refuses(hook.Extra) })
	})
}

// refuses reports whether a handler has a type that the host does not know.
func (h Hooks) refuses(handler value.Map) bool {
	form, _ := handler.Get("type").(value.String)
	return h.Types != nil && form != "" && !slices.Contains(h.Types, string(form))
}

// refusesAny reports whether it refuses a handler among events in the canonical form.
func (h Hooks) refusesAny(events value.Value) bool {
	return pick.Any(events, func(v value.Value) bool { return h.refuses(pick.Map(v)) })
}

func (h *Host) hasEvent(hook schema.Hook) bool {
	_, ok := h.Hooks.Events.Native(hook.Event)
	return ok
}

func (j *job) hookGroups(d *draft) []group {
	var groups []group
	for _, hook := range j.Resource.Hooks {
		event, ok := d.Hooks.Events.Native(hook.Event)
		if !ok {
			d.lose(LossFeature, "event "+hook.Event)
			continue
		}
		if form, _ := hook.Extra.Get("type").(value.String); form != "" && form != "command" && !d.Canonical {
			d.lose(LossFeature, "hook type "+string(form))
			continue
		}
		d.loseReach(hook)
		if d.bridges(j.Resource, hook) {
			groups = j.addBridged(d, groups, event, hook)
			continue
		}
		handler, command := j.handler(d, hook)
		for _, matcher := range d.matchers(hook) {
			groups = addHandler(groups, event, matcher, handler, command, j.authoredHook(d, hook, handler)...)
			j.loseBridge(d, hook)
		}
	}
	return groups
}

// loseReach reports the calls that a hook would miss on the host, and those that it would wrongly fire for.
func (d *draft) loseReach(hook schema.Hook) {
	if d.Hooks.SkipsSubagents && hook.Event == beforeTool && !d.imported {
		d.loseGuard(unseenSubagents)
	}
	const oneServer = `^\^?mcp__[a-zA-Z0-9-]+(_[a-zA-Z0-9-]+)*(__\.\*)?\$?$`
	if d.ServerTool != "" && !strings.Contains(d.ServerTool, "{server}") && !d.imported &&
		slices.ContainsFunc(alternatives(hook.Matcher), pattern(oneServer).MatchString) {
		d.widen(loss{LossFeature, "a matcher for one server, since it would fire for every server's tools"})
	}
}

const unseenSubagents = "the tool calls of subagents, for which it fires no hook"

// addHandler adds a handler to the group of its event and matcher. It runs the command, for which a plan shows
// the authored ones.
func addHandler(groups []group, event, matcher string, handler value.Map, command string, authored ...string) []group {
	at := slices.IndexFunc(groups, func(g group) bool { return g.event == event && g.matcher == matcher })
	if at < 0 {
		at, groups = len(groups), append(groups, group{event: event, matcher: matcher})
	}
	groups[at].handlers = append(groups[at].handlers, handler)
	groups[at].authored = append(groups[at].authored, authored...)
	if command != "" {
		groups[at].runs = append(groups[at].runs, command)
	}
	return groups
}

// relativePath finds a word such as ./guard.sh or scripts/lint.py.
const relativePath = `(^|\s)["']?[\w.]+[\w.-]*/`

// handler returns a hook in the form that gets the host's own input.
func (j *job) handler(d *draft, hook schema.Hook) (handler value.Map, command string) {
	handler, extra := slices.Clone(d.Hooks.Fixed), hook.Extra
	if hook.Command != "" {
		command = d.unbridged(j.hookSpec(d, hook))
		startsAside := d.Hooks.UserStartsAside && j.Scope == schema.ScopeUser && !d.imported
		if startsAside && !strings.HasPrefix(command, "cd ") && pattern(relativePath).MatchString(command) {
			command = `cd "` + projectReference + `"; ` + command
		}
		command = d.Hooks.inShell(command)
		handler = append(handler, pick.TextField("command", line.Skipping(d.skip.variables, d.Hooks.Variable, command)))
		extra = withAll(extra, d.skip.fields)
	}
	if hook.Timeout > 0 {
		handler = append(handler, d.timeout(hook.Timeout)...)
	}
	if !d.Canonical && hook.Condition() != "" {
		extra = extra.Without("if")
	}
	return j.withOtherFields(d, handler, extra), command
}

// timeout returns the field of a handler that may take so long.
func (d *draft) timeout(seconds float64) value.Map {
	table := d.Hooks
	if table.MaxTimeout > 0 && seconds > table.MaxTimeout {
		seconds = table.MaxTimeout
		d.lose(LossFeature, "a timeout above "+strconv.Itoa(int(seconds))+" seconds")
	}
	if table.Milliseconds {
		seconds = math.Round(seconds * 1000)
	}
	if !d.Canonical {
		seconds = max(math.Ceil(seconds), 1)
	}
	return value.Map{{Key: table.TimeoutKey, Value: value.Number(strconv.FormatFloat(seconds, 'f', -1, 64))}}
}

// withOtherFields adds to a handler the further fields of its source that the host takes.
func (j *job) withOtherFields(d *draft, handler, extra value.Map) value.Map {
	if !d.Canonical { // a switch that is off says nothing
		isOff := func(f value.Field) bool { return f.Value == value.Bool(false) }
		extra = slices.DeleteFunc(extra.Without("type"), isOff)
	}
	return j.anchorHookFields(d, j.withHostFields(d, withAll(handler, d.keep(nil, extra, d.Hooks.Fields))))
}

// hookSpec returns what a hook runs, with its overlay's folders spelled out. Other commands stay as written.
func (j *job) hookSpec(d *draft, hook schema.Hook) line.Spec {
	written := hook.Command
	variables := []shell.Variable{{Name: projectVariable, Expansion: projectReference}}
	for _, name := range []string{overlayVariable, pluginVariable} {
		if folder := j.folderOf(name); folder != "" {
			expansion := j.expansion(folder, projectReference)
			variables = append(variables, shell.Variable{Name: name, Expansion: expansion, Textual: true})
		} else if strings.Contains(written, "${"+name+"}") || strings.Contains(written, "$"+name) {
			d.refuse(LossFeature, notInstalled)
		}
	}
	// Some hosts replace the bare spelling with a quoted path, which breaks between quotes.
	command := shell.Replace(written, variables...)
	unbraced := func(text string) string { return strings.ReplaceAll(text, projectReference, "$"+projectVariable) }
	if d.Canonical && unbraced(command) == unbraced(written) {
		command = written
	}
	return j.inScope(d.target, line.Spec{Event: hook.Event, Run: command, PluginRoot: j.readable(j.Resource.PluginRoot)})
}
