package adapters

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/adapters/internal/plugin"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/guard/line"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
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
	runs           []string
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

// placeGroups gives the draft its wants. The names are for a host that keeps them in an entry, or in a file.
func (j *job) placeGroups(d *draft, name, fileName string, groups []group) error {
	table, location := d.Hooks, d.Locations[schema.KindHook]
	want := state.Want{Claim: state.Claim{Path: d.place.Path}}
	want.Private = j.Scope == schema.ScopeUser && table.Suffix == ""
	for _, g := range groups {
		want.Runs = append(want.Runs, g.runs...)
	}
	want.Runs = sets.Unique(want.Runs)
	switch ownsFile := table.Suffix != "" && len(d.place.Key) <= len(location.Key); {
	case ownsFile:
		return j.hookFile(d, want, fileName, groups)
	case table.Named:
		want.Form, want.Key, want.Value = state.FormEntry, under(location.Key, name), table.byEvent(groups)
		if d.imported && len(d.place.Key) >= len(want.Key) {
			want.Key = d.place.Key[:len(want.Key)]
		}
		d.wants = []state.Want{want}
		return nil
	}
	want.Form, want.Positional = state.FormElement, table.Positional
	for _, g := range groups {
		want.Key, want.Runs = under(location.Key, g.event), g.runs
		if d.imported && len(groups) == 1 && len(d.place.Key) == len(want.Key) {
			want.Key = d.place.Key
		}
		for _, want.Value = range table.elements(g) {
			d.wants = append(d.wants, want)
		}
	}
	for _, field := range table.Top {
		if !d.imported {
			claim := hostClaim(d.target, state.FormEntry, Place{d.place.Path, value.Path{field.Key}})
			d.wants = slices.Insert(d.wants, 0, state.Want{Claim: claim, Value: field.Value})
		}
	}
	return nil
}

// canShareHooks accepts any copy that fires on the draft's host at all, since with a second one it would fire twice.
func (j *job) canShareHooks(c *installed, d *draft) bool {
	if slices.Contains(c.skip.hosts, d.Name) {
		return false
	}
	if d.callsBridge {
		d.loseGuard("the bridge, since it runs the hook from the file of " + c.Name)
	}
	some, all := d.missesMatchers(j.Resource)
	if some && !all {
		d.lose(LossFeature, "a matcher for MCP tools, in a hook that also matches other things")
	}
	return !all
}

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

// ignoresReusedHooks reports whether the canonical host gets a hook for which t ignores that host's whole file.
func (r *renderer) ignoresReusedHooks(t *target) bool {
	at := slices.IndexFunc(r.targets, func(other *target) bool { return other.Canonical })
	return at >= 0 && t.Hooks.Types != nil && slices.ContainsFunc(r.Resources, func(resource *schema.Resource) bool {
		return slices.Contains(resource.Hosts, r.targets[at].Name) &&
			slices.ContainsFunc(resource.Hooks, func(hook schema.Hook) bool { return t.Hooks.refuses(hook.Extra) })
	})
}

// hookFile makes the draft a file of its own: a plugin, or a document.
func (j *job) hookFile(d *draft, want state.Want, name string, groups []group) (err error) {
	table := d.Hooks
	want.Form = state.FormFile
	if !d.imported {
		want.Path += "/" + name + table.Suffix
	}
	if table.Plugin != "" {
		want.File.Data = plugin.Source(j.pluginConfig(table, want.Path, groups), table.Plugin, table.BridgedPlugin)
	} else {
		document := table.byEvent(groups)
		for _, key := range slices.Backward(d.Locations[schema.KindHook].Key) {
			document = value.Map{{Key: key, Value: document}}
		}
		want.File.Data, err = j.encode(d, want.Path, withAll(table.Top, document))
	}
	d.wants = []state.Want{want}
	return err
}

func (j *job) pluginConfig(table Hooks, file string, groups []group) value.Map {
	var hooks, tools value.List
	for _, g := range groups {
		trigger := value.Map{pick.TextField("event", g.event), pick.TextField("matcher", g.matcher)}
		for _, handler := range g.handlers {
			hooks = append(hooks, withAll(trigger, handler))
		}
	}
	for _, pair := range table.Tools {
		tools = append(tools, value.Strings(pair[:]...))
	}
	var project value.Value = value.Null{}
	if j.Scope != schema.ScopeUser {
		project = value.String(relative(path.Dir(j.view.real(file)), ""))
	}
	return value.Map{{Key: "hooks", Value: hooks}, {Key: "tools", Value: tools}, {Key: "project", Value: project}}
}

// elements returns what a group adds to its event's list.
func (h Hooks) elements(g group) value.List {
	var matcher value.Map
	if g.matcher != "" {
		matcher = value.Map{pick.TextField("matcher", g.matcher)}
	}
	var list value.List
	isFlat := h.Flat || slices.Contains(h.FlatEvents, g.event)
	for _, handler := range g.handlers {
		if isFlat {
			handler = withAll(handler, matcher)
		}
		list = append(list, handler)
	}
	if isFlat {
		return list
	}
	return value.List{matcher.With("hooks", list)}
}

func (h Hooks) byEvent(groups []group) value.Map {
	var events value.Map
	for _, g := range groups {
		list, _ := events.Get(g.event).(value.List)
		events = events.With(g.event, append(list, h.elements(g)...))
	}
	return events
}

// refuses reports whether a handler has a type that the host does not know.
func (h Hooks) refuses(handler value.Map) bool {
	form, _ := handler.Get("type").(value.String)
	return h.Types != nil && form != "" && !slices.Contains(h.Types, string(form))
}

// refusesAny reports whether it refuses a handler among events in the canonical form.
func (h Hooks) refusesAny(events value.Value) bool {
	switch v := events.(type) {
	case value.List:
		return slices.ContainsFunc(v, h.refusesAny)
	case value.Map:
		return h.refuses(v) || slices.ContainsFunc(v, func(f value.Field) bool { return h.refusesAny(f.Value) })
	}
	return false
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
		if d.bridges(j.Resource, hook) {
			groups = j.addBridged(d, groups, event, hook)
			continue
		}
		handler, command := j.handler(d, hook)
		for _, matcher := range d.matchers(hook) {
			groups = addHandler(groups, event, matcher, handler, command)
			j.loseBridge(d, hook)
		}
	}
	return groups
}

// addHandler adds a handler to the group of its event and matcher. The command is what a plan shows for it.
func addHandler(groups []group, event, matcher string, handler value.Map, command string) []group {
	at := slices.IndexFunc(groups, func(g group) bool { return g.event == event && g.matcher == matcher })
	if at < 0 {
		at, groups = len(groups), append(groups, group{event: event, matcher: matcher})
	}
	groups[at].handlers = append(groups[at].handlers, handler)
	if command != "" {
		groups[at].runs = append(groups[at].runs, command)
	}
	return groups
}

// handler returns a hook in the form that gets the host's own input.
func (j *job) handler(d *draft, hook schema.Hook) (handler value.Map, command string) {
	handler, extra := slices.Clone(d.Hooks.Fixed), hook.Extra
	if hook.Command != "" {
		command = d.Hooks.inShell(d.unbridged(j.hookSpec(d, hook)))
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
	return j.withHostFields(d, withAll(handler, d.keep(nil, extra, d.Hooks.Fields)))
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
