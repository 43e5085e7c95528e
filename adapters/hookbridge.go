package adapters

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/guard/line"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// modeOf returns the bridge mode of one of a resource's hooks. It is empty if nothing sets one.
func modeOf(r *schema.Resource, hook schema.Hook) schema.Bridge {
	mode := cmp.Or(hook.Bridge, r.Bridge)
	if mode == "" && hook.Condition() != "" {
		return schema.BridgeAuto
	}
	return mode
}

func isOn(mode schema.Bridge) bool { return mode == schema.BridgeAuto || mode == schema.BridgeRequired }

// needsBridge reports whether a hook is written for Claude Code, and the host is another. It is not if it has
// an event of the host's own, or a command for that host alone.
func (h *Host) needsBridge(r *schema.Resource, hook schema.Hook) bool {
	isCommand := func(f value.Field) bool { return f.Key == "command" || slices.Contains(h.Hooks.PreferredKeys, f.Key) }
	return !h.Canonical && hook.Command != "" && !slices.ContainsFunc(r.HostFields[h.Name], isCommand) &&
		h.hasEvent(hook) && slices.Contains(schema.Events(), hook.Event)
}

// bridges reports whether a hook goes through the bridge on the host.
func (h *Host) bridges(r *schema.Resource, hook schema.Hook) bool {
	return isOn(modeOf(r, hook)) && h.Hooks.Bridge.Name != "" && h.needsBridge(r, hook)
}

func (h *Host) bridgesAny(r *schema.Resource) bool {
	return slices.ContainsFunc(r.Hooks, func(hook schema.Hook) bool { return h.bridges(r, hook) })
}

// isGuardEvent reports whether a hook on the event is commonly there to stop something.
func isGuardEvent(event string) bool { return slices.Contains(kind.GuardEvents, event) }

// inScope completes a call of the bridge with its host and scope.
func (r *renderer) inScope(t *target, spec line.Spec) line.Spec {
	spec.Host, spec.User = t.Hooks.Bridge.Name, r.Scope == schema.ScopeUser
	if !spec.User {
		spec.Subdir = r.Subdir
	}
	return spec
}

// addBridged adds the handlers by which a hook goes through the bridge.
func (j *job) addBridged(d *draft, groups []group, event string, hook schema.Hook) []group {
	spec := j.hookSpec(d, hook)
	spec.Matcher, spec.If = hook.Matcher, hook.Condition()
	spec.Required = modeOf(j.Resource, hook) == schema.BridgeRequired
	if hook.Timeout > 0 {
		spec.Timeout = strconv.FormatFloat(hook.Timeout, 'f', -1, 64)
	}
	add := func(matcher string) {
		handler := slices.Concat(d.Hooks.Fixed, d.lineFields(spec), d.bridgedTimeout(hook.Timeout))
		handler = j.withOtherFields(d, handler, hook.Extra.Without("if"))
		groups = addHandler(groups, event, matcher, handler, spec.Run, j.authoredHook(d, hook, handler)...)
	}
	direct, indirect := d.bridgedMatchers(hook)
	for _, matcher := range direct {
		add(matcher)
	}
	if indirect != "" {
		spec.Indirect = true
		add(indirect)
	}
	if direct != nil || indirect != "" {
		d.callsBridge = true
		d.loseAnswers(hook)
	}
	return groups
}

// loseAnswers reports what a bridged hook cannot say to the host.
func (d *draft) loseAnswers(hook schema.Hook) {
	table, event := d.Hooks.Bridge, hook.Event
	cannotGuard := isGuardEvent(event) && table.Say(event, AnswerBlock, "") == nil
	for i, what := range table.Lacks(event) {
		if i == 0 && cannotGuard { // blocking is named first
			d.loseGuard(what)
		} else {
			d.lose(LossAnswer, what)
		}
	}
	if most := d.Hooks.MaxTimeout; d.Hooks.Plugin != "" && most > 0 && (hook.Timeout == 0 || hook.Timeout > most) {
		d.lose(LossAnswer, fmt.Sprintf("any answer that takes more than %v seconds", most))
	}
	if event == beforeTool && table.form(event, AnswerRewrite) != nil && d.matchesPatches(hook.Matcher) {
		d.lose(LossAnswer, "updatedInput for a patch (the call is refused)")
	}
}

// matchesPatches reports whether a matcher picks a tool with which the host applies patches.
func (d *draft) matchesPatches(matcher string) bool {
	return slices.ContainsFunc(d.Hooks.Bridge.Tools, func(tool BridgeTool) bool {
		picks := func(choice string) bool {
			direct, indirect := d.bridgedTools(choice)
			return slices.Contains(direct, tool.Name) || slices.Contains(indirect, tool.Name)
		}
		return tool.Split == SplitPatch && (matchesAll(matcher) || slices.ContainsFunc(alternatives(matcher), picks))
	})
}

// loseBridge reports what is lost of a hook that does not go through the bridge.
func (j *job) loseBridge(d *draft, hook schema.Hook) {
	if hook.Condition() != "" && !d.Canonical {
		d.widen(lostField("if"))
	}
	if slices.Contains(d.Hooks.UnmatchedEvents, hook.Event) && !matchesAll(hook.Matcher) && !d.imported {
		d.widen(loss{LossFeature, "a matcher on event " + hook.Event + `, which needs bridge: "auto" in dotpack.cue`})
	}
	switch mode := modeOf(j.Resource, hook); {
	case mode == schema.BridgeOff || !d.needsBridge(j.Resource, hook):
	case mode == "":
		d.mayFailOpen = d.mayFailOpen || isGuardEvent(hook.Event) && d.Hooks.Bridge.Name != ""
	case isGuardEvent(hook.Event):
		d.loseGuard("the bridge, so a hook gets the host's own input and may not block")
	default:
		d.lose(LossFeature, "the bridge, so a hook gets the host's own input")
	}
}

// readers returns the other declared hosts that also run the hooks in a draft's file.
func (r *renderer) readers(d *draft) []*target {
	var readers []*target
	for _, t := range r.targets {
		at := t.resolved[schema.KindHook]
		if at.real != d.realPlace && slices.Contains(at.reads, d.realPlace) && t != d.target {
			readers = append(readers, t)
		}
	}
	return readers
}

// mustSkip reports whether a reader of the draft's file must pass over the resource's handlers there: it gets
// a copy of its own, or would run them without their condition.
func (j *job) mustSkip(d *draft, reader *target) bool {
	r := j.Resource
	reuses := slices.Contains(reader.resolved[schema.KindHook].reuses, d.realPlace)
	if reuses && j.keepsImportedHandler(d, reader) {
		return false
	}
	if !j.isFor(reader) || reuses && !reader.bridgesAny(r) {
		return slices.ContainsFunc(r.Hooks, func(hook schema.Hook) bool {
			mayWiden := modeOf(r, hook) == schema.BridgeOff && (d.imported || j.Lossy == schema.LossyAllow)
			return hook.Condition() != "" && !mayWiden
		})
	}
	own := j.newDraft(reader, schema.KindHook)
	hasOwn := own.place.Path != "" && own.realPlace != d.realPlace && j.draftHooks(own) == nil &&
		!own.isRefused() && !j.widensTooMuch(own) && (j.Scope != schema.ScopeLocal || !j.touchesShared(own))
	return hasOwn || slices.ContainsFunc(r.Hooks, func(hook schema.Hook) bool { return hook.Condition() != "" })
}

// keepsImportedHandler reports whether a reader goes on running an entry's imported handler as it is. A destroy leaves
// that handler, so one that made the reader pass would then never run there. An entry's own mode asks for the bridge.
func (j *job) keepsImportedHandler(d *draft, reader *target) bool {
	r := j.Resource
	_, hasCopy := j.importedPlace(reader)
	return d.imported && r.Overlay == "" && !hasCopy && r.HostFields[reader.Name] == nil &&
		!slices.ContainsFunc(r.Hooks, func(hook schema.Hook) bool { return isOn(hook.Bridge) })
}

// importedPlace returns where a target has an imported copy. For an entry that it would bridge, another host's file
// does not count: [job.keepsImportedHandler] decides anew whether it shares that.
func (j *job) importedPlace(t *target) (Place, bool) {
	place, ok := j.Imported[j.Resource.ID()][t.Name]
	if !ok || j.Resource.Overlay != "" || !t.bridgesAny(j.Resource) {
		return place, ok
	}
	isIt := func(name string) bool { return j.view.real(t.Path(name, j.Root)) == j.view.real(place.Path) }
	return place, !slices.ContainsFunc(t.Locations[schema.KindHook].Borrows, isIt)
}

// skipOn keeps those readers of the draft's file that the test picks from running its handlers.
func (r *renderer) skipOn(d *draft, picks func(*target) bool) {
	readers := r.readers(d)
	picked := slices.DeleteFunc(slices.Clone(readers), func(t *target) bool { return !picks(t) })
	for _, t := range readers {
		// The keys that keep one host away do so for any other that prefers them.
		isAlike := func(other *target) bool {
			return other == t || t.Hooks.PreferredKeys != nil && slices.Equal(other.Hooks.PreferredKeys, t.Hooks.PreferredKeys)
		}
		switch table := t.Hooks; {
		case !slices.ContainsFunc(picked, isAlike):
			continue
		case table.PreferredKeys != nil:
			for _, key := range table.PreferredKeys {
				d.skip.fields = withAll(d.skip.fields, value.Map{pick.TextField(key, doNothing)})
			}
		case table.Variable != "" && d.Hooks.Variable != "":
			d.skip.variables = append(d.skip.variables, table.Variable)
		default:
			continue
		}
		d.skip.hosts = append(d.skip.hosts, t.Name)
	}
}

// skip is how the handlers of a draft keep other hosts from running them.
type skip struct {
	hosts     []string
	fields    value.Map // which those hosts run in place of the command
	variables []string  // by which the command tells them
}

// doNothing is a command in every shell.
const doNothing = "exit 0"

// Skips reports whether a handler in another host's file keeps this host from running it.
func (h *Host) Skips(owner *Host, handler value.Map) bool {
	runs := func(key string) bool { return pick.Text(handler.Get(key)) != doNothing }
	if keys := h.Hooks.PreferredKeys; keys != nil {
		return !slices.ContainsFunc(keys, runs)
	}
	command := pick.Text(handler.Get("command"))
	variables, _ := line.Skipped(command, owner.Hooks.Variable)
	if _, isLine := owner.Bridged(handler); isLine {
		spec, _ := line.Find(command)
		variables = strings.Fields(spec.Skip)
	}
	return slices.Contains(variables, h.Hooks.Variable)
}

// unbridgedWarning sums up the guards that no bridge field covers.
func unbridgedWarning(jobs []job) []diag.Problem {
	const named = 3
	var ids, hosts []string
	for i := range jobs {
		if on := jobs[i].unbridgedOn; on != nil {
			ids, hosts = append(ids, string(jobs[i].Resource.ID())), append(hosts, on...)
		}
	}
	if ids = slices.Compact(ids); ids == nil {
		return nil
	}
	warning := diag.Problem{
		Message: fmt.Sprintf("%s may fail to block on %s, since a hook there gets the host's own input",
			text.Some(ids, named), text.Some(sortedSet(hosts), named)),
		Mend: `add the line bridge: "auto" to the declaration, or bridge: "off" to keep each host's own input`,
	}
	if len(ids) == 1 {
		warning.Resource = ids[0]
	}
	return []diag.Problem{warning}
}
