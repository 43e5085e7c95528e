package resource

import (
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/decode"
	"github.com/dotpack/dotpack/internal/base/expansion"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

var knownEvents = sync.OnceValue(schema.Events)

// parseHook reads a file of hooks as one resource, or as none if the file holds no hook.
func parseHook(reader Reader, file string, data []byte) (Parsed, error) {
	root, err := decode.JSONC(data)
	if err != nil {
		return Parsed{}, err
	}
	parsed, err := parseEachHook(reader, file, root)
	each, warnings := parsed.Resources, parsed.Warnings
	if len(each) == 0 {
		return Parsed{Warnings: warnings}, err
	}
	name, _ := NameOf(schema.KindHook, file)
	r := &schema.Resource{Kind: schema.KindHook, Name: name, HostFields: each[0].HostFields}
	r.Description = root.Get("description").Text()
	for _, one := range each {
		if !reflect.DeepEqual(one.HostFields, r.HostFields) {
			return Parsed{Warnings: warnings}, problem(one.Source.Line, "move this hook to a file of its own",
				"the hooks of one file must have the same fields for hosts")
		}
		r.Hooks = append(r.Hooks, one.Hooks...)
	}
	return Parsed{Resources: []*schema.Resource{r}, Warnings: warnings, Slips: parsed.Slips}, nil
}

// parseEachHook reads hooks as one resource each, without a name. They may be listed by event, wrapped
// in "hooks" or bare, with or without matcher groups; or be flat entries that name their event.
// An event with no canonical name is left out with a warning, or is an error if no other remains.
func parseEachHook(reader Reader, _ string, root decode.Node) (Parsed, error) {
	if err := checkWidth(root.Value, root.Line); err != nil {
		return Parsed{}, err
	}
	h := hookReader{Reader: reader, room: limit.Expanded(len(value.JSON(root.Value)))}
	switch wrapped := root.Get("hooks"); {
	case !root.IsMap() || root.Get("event").Value != nil || root.Get("command").Value != nil:
		h.flat(root)
	case wrapped.IsMap():
		h.byEvent(wrapped)
		h.besideWrapper(root)
	case wrapped.Value != nil:
		h.flat(wrapped)
	default:
		h.byEvent(root)
	}
	for _, unknown := range h.unknown {
		if h.found == nil {
			h.errs = append(h.errs, unknown)
		} else {
			unknown.Message += ", so its hooks are left out"
			h.warnings = append(h.warnings, unknown)
		}
	}
	if h.errs != nil {
		return Parsed{}, errors.Join(h.errs...)
	}
	return Parsed{h.found, h.warnings, h.slips}, nil
}

type hookReader struct {
	Reader
	checker
	found             []*schema.Resource
	unknown, warnings []diag.Problem
	slips             []diag.Problem
	room              int // the bytes left for copies of shared fields
}

// besideWrapper reads the maps that stand next to "hooks".
func (h *hookReader) besideWrapper(root decode.Node) {
	for key, field := range root.Fields() {
		block, isMap := field.Value.(value.Map)
		switch {
		case !isMap || key == "hooks":
		case field.Get("hooks").Value != nil:
			const fix = "move them to a hook file of their own, and choose its hosts with except"
			h.warnings = append(h.warnings, problem(field.Line, fix, "the hooks under %q are left out", key))
		case slices.Contains(h.HostNames, key):
			shared := value.Map{{Key: key, Value: block}}
			for _, r := range h.found {
				if r.HostFields[key] == nil && h.share(shared, field.Line) {
					h.takeHostFields(r, shared)
				}
			}
		}
	}
}

// share counts fields that one more hook copies from around it, and reports whether there is still room for them.
func (h *hookReader) share(fields value.Map, line int) bool {
	if h.room < 0 {
		return false
	}
	if h.room -= len(value.JSON(fields)); h.room < 0 {
		h.fail(line, "shorten those fields, or have one script run the commands",
			"the fields that these hooks share expand to more than %d times the size of the file", limit.Growth)
	}
	return h.room >= 0
}

func (h *hookReader) flat(entries decode.Node) {
	for _, entry := range entries.Items() {
		if event := entry.Get("event").Text(); event != "" {
			h.event(event, entry)
		} else {
			h.fail(entry.Line, `write it as {"event": "PreToolUse", "command": "…"}`, "the hook names no event")
		}
	}
}

func (h *hookReader) byEvent(events decode.Node) {
	for event, groups := range events.Fields() {
		if event != "description" && event != "version" && !strings.HasPrefix(event, "$") {
			h.event(event, groups)
		}
	}
}

func (h *hookReader) event(event string, groups decode.Node) {
	if event = text.SpelledAs(event, knownEvents()); !slices.Contains(knownEvents(), event) {
		fix := text.Suggest(event, knownEvents(), "use an event such as SessionStart, PreToolUse, PostToolUse or Stop")
		h.unknown = append(h.unknown, problem(groups.Line, fix, "%q is not a known event", event))
		return
	}
	for _, group := range groups.Items() {
		h.slips = append(h.slips, h.slipsInJSON(schema.KindHook, group)...)
		if group.Get("hooks").Value == nil {
			h.entry(event, decode.Node{}, group)
		}
		shared := pick.Map(group.Value).Without("hooks")
		for _, entry := range group.Get("hooks").Items() {
			if h.share(shared, group.Line) {
				h.slips = append(h.slips, h.slipsInJSON(schema.KindHook, entry)...)
				h.entry(event, group, entry)
			}
		}
	}
}

// entry reads one hook, which takes from its group the fields that it lacks.
func (h *hookReader) entry(event string, group, entry decode.Node) {
	fields, ok := entry.Value.(value.Map)
	if !ok {
		h.mistyped(entry, "a hook", `a map such as {"command": "…"}`)
		return
	}
	get := func(key string) decode.Node {
		if own := entry.Get(key); own.Value != nil {
			return own
		}
		return group.Get(key)
	}
	for key, field := range group.Fields() {
		if key != "hooks" && entry.Get(key).Value == nil {
			fields = append(slices.Clip(fields), value.Field{Key: key, Value: field.Value})
		}
	}
	hook := schema.Hook{
		Event:   event,
		Matcher: h.text(get("matcher"), "matcher"),
		Command: h.command(entry),
		Timeout: h.seconds(get("timeout")),
		Bridge:  h.bridge(get("bridge")),
	}
	if condition := h.text(get("if"), "if"); condition != "" {
		if _, err := permission.Parse(condition); err != nil {
			h.fail(get("if").Line, `write one rule, such as "Bash(git push *)"`, "if is not a permission rule: %v", err)
		}
	}
	if hook.Matcher == "*" {
		hook.Matcher = ""
	} else if found, ok := expansion.Matcher(hook.Matcher); !ok {
		h.fail(get("matcher").Line, found.Mend, "%s", found.Message)
	}
	extra := fields.Without("event", "matcher", "command", "args", "timeout", "description", "bridge")
	if form := h.text(entry.Get("type"), "type"); form == "" || form == "command" {
		extra = extra.Without("type")
		if strings.TrimSpace(hook.Command) == "" && len(h.errs) == 0 {
			h.fail(entry.Line, `add "command"`, "the %s hook has no command", event)
		}
	}
	r := &schema.Resource{Kind: schema.KindHook, Description: get("description").Text()}
	r.Source.Line = entry.Line
	if extra = h.takeHostFields(r, extra); len(extra) > 0 {
		hook.Extra = extra
	}
	r.Hooks = []schema.Hook{hook}
	h.found = append(h.found, r)
}

// command returns a shell command. A program with separate args is spelled as one, which every host can run.
func (h *hookReader) command(entry decode.Node) string {
	command := h.text(entry.Get("command"), "command")
	if command == "" || entry.Get("args").Value == nil {
		return command
	}
	words := []string{shellWord(command)}
	for _, arg := range h.texts(entry.Get("args"), "args") {
		words = append(words, shellWord(arg))
	}
	return strings.Join(words, " ")
}

// shellWord quotes word so that only the references to folders expand.
func shellWord(word string) string {
	return shell.QuoteExpanding(word, kind.PluginVariable, kind.ProjectVariable, kind.OverlayVariable)
}

func (h *hookReader) bridge(n decode.Node) schema.Bridge {
	mode := schema.Bridge(h.text(n, "bridge"))
	if !IsBridgeMode(mode) {
		h.fail(n.Line, `write "auto", "required" or "off"`, "%q is not a mode of the bridge", mode)
	}
	return mode
}

// IsBridgeMode reports whether a hook may have a mode, which includes none.
func IsBridgeMode(mode schema.Bridge) bool {
	return slices.Contains([]schema.Bridge{"", schema.BridgeAuto, schema.BridgeRequired, schema.BridgeOff}, mode)
}

func (h *hookReader) seconds(n decode.Node) float64 {
	content := h.text(n, "timeout")
	if content == "" {
		return 0
	}
	const year = 365 * 24 * 60 * 60
	seconds, err := strconv.ParseFloat(content, 64)
	if err == nil && seconds >= 0 && seconds <= year {
		return seconds
	}
	h.fail(n.Line, "write a number of seconds, such as 30", "timeout is not a number of seconds up to a year")
	return 0
}

func encodeHook(r *schema.Resource) ([]byte, error) {
	var events, document value.Map
	for _, hook := range r.Hooks {
		groups, _ := events.Get(hook.Event).(value.List)
		var group value.Map
		if hook.Matcher != "" {
			group = value.Map{pick.TextField("matcher", hook.Matcher)}
		}
		if last := len(groups) - 1; last >= 0 && pick.Text(groups[last].(value.Map).Get("matcher")) == hook.Matcher {
			group, groups = groups[last].(value.Map), groups[:last]
		}
		handlers, _ := group.Get("hooks").(value.List)
		handlers = append(handlers, withHostFields(handlerFields(hook), r))
		events = events.With(hook.Event, append(groups, group.With("hooks", handlers)))
	}
	if r.Description != "" {
		document = value.Map{pick.TextField("description", r.Description)}
	}
	return encodeAs(".json", document.With("hooks", events))
}

func handlerFields(hook schema.Hook) value.Map {
	handler := value.Map{pick.TextField("type", "command")}
	if hook.Command != "" {
		handler = append(handler, pick.TextField("command", hook.Command))
	}
	if hook.Timeout > 0 {
		handler = handler.With("timeout", value.Number(strconv.FormatFloat(hook.Timeout, 'f', -1, 64)))
	}
	if hook.Bridge != "" {
		handler = append(handler, pick.TextField("bridge", string(hook.Bridge)))
	}
	for _, field := range hook.Extra {
		handler = handler.With(field.Key, field.Value)
	}
	return handler
}

func mapHookStrings(r *schema.Resource, rewrite func(string) string) {
	for i := range r.Hooks {
		hook := &r.Hooks[i]
		hook.Command, hook.Extra = rewrite(hook.Command), mapFields(hook.Extra, rewrite)
	}
	mapHostFields(r, rewrite)
}

func hookParts(r *schema.Resource) Parts {
	var parts Parts
	for _, hook := range r.Hooks {
		fields := withText(handlerFields(hook).With("event", value.String(hook.Event)), "matcher", hook.Matcher)
		parts.Entries = append(parts.Entries, withHostFields(withText(fields, "description", r.Description), r))
	}
	return parts
}

func rebuildHooks(reader Reader, r *schema.Resource, _ string, parts Parts) error {
	var hooks []schema.Hook
	var last *schema.Resource
	for i, fields := range parts.Entries {
		if fields.Get("hooks") != nil {
			return problem(0, "set the hook's own fields, such as command or timeout", "a hook cannot hold further hooks")
		}
		// overlay.cue may name an event that is newer than this dotpack, which a file may not.
		event := pick.Text(fields.Get("event"))
		isKept := event == r.Hooks[i].Event
		if isKept {
			fields = fields.With("event", value.String(knownEvents()[0]))
		}
		parsed, err := parseHook(reader, "", value.JSON(value.List{fields}))
		if err != nil {
			return err
		}
		last = parsed.Resources[0]
		if isKept {
			last.Hooks[0].Event = event
		}
		hooks = append(hooks, last.Hooks[0])
	}
	r.Hooks, r.HostFields, r.Description = hooks, last.HostFields, pick.Text(parts.Entries[0].Get("description"))
	return nil
}
