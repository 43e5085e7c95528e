package capture

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/guard/line"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// hookFields returns each of a resource's hooks as a flat entry.
func hookFields(r *schema.Resource) []value.Map {
	var all []value.Map
	for _, hook := range r.Hooks {
		fields := value.Map{{Key: "event", Value: value.String(hook.Event)}}
		for _, field := range [][2]string{{"matcher", hook.Matcher}, {"command", hook.Command}} {
			if field[1] != "" {
				fields = fields.With(field[0], value.String(field[1]))
			}
		}
		if hook.Timeout > 0 {
			fields = fields.With("timeout", value.Number(strconv.FormatFloat(hook.Timeout, 'f', -1, 64)))
		}
		fields = append(fields, hook.Extra...)
		for _, host := range slices.Sorted(maps.Keys(r.HostFields)) {
			fields = fields.With(host, r.HostFields[host])
		}
		all = append(all, fields)
	}
	return all
}

// alignHooks returns what has become of each old hook: nothing, its edited form, or that and new ones after it.
func alignHooks(before, after []value.Map) [][]value.Map {
	commands := func(hooks []value.Map) (all []string) {
		for _, hook := range hooks {
			all = append(all, pick.Text(hook.Get("command")))
		}
		return all
	}
	became, at, next := make([][]value.Map, len(before)), 0, 0
	pair := func(count int) {
		for range count {
			became[at], at, next = slices.Insert(became[at], 0, after[next]), at+1, next+1
		}
	}
	for _, h := range diff(commands(before), commands(after)) {
		pair(h.start - at)
		paired := min(h.end-h.start, len(h.with))
		pair(paired)
		extra, owner := len(h.with)-paired, max(at-1, 0)
		became[owner], at, next = append(became[owner], after[next:next+extra]...), h.end, next+extra
	}
	pair(len(before) - at)
	return became
}

func (d *draft) hook(e *edit, r *schema.Resource) error {
	if r.Kind != schema.KindHook {
		return errUnsupportedKind
	}
	old, now, err := d.read(e, e.want)
	if err == nil {
		err = newSecret(old, now)
	}
	if err != nil {
		return err
	}
	if callsBridge(now) && !callsBridge(old) {
		return refusal("the edit is inside the call of `dotpack bridge`", keepFix(e))
	}
	before, host := hookFields(old), d.hostOf(e.claim).Name
	became := alignHooks(before, hookFields(now))
	if r.Overlay == "" {
		if !d.declared[r.ID()] {
			return errGenerated
		} else if len(became[0]) != 1 {
			return refusal("an entry of hooks holds one command",
				"declare the other as a hook of its own, then run `dotpack apply --force`")
		}
		entry := hookFields(r)[0]
		d.editEntry(r, kind.Of(r.Kind).Field, entry, carryFields(before[0], became[0][0], entry, host, carryPlain))
		return nil
	}
	if d.trial.hooks == nil {
		d.trial.hooks = &hookEdits{location: r.Source.File, host: host}
	}
	d.trial.hooks.before = append(d.trial.hooks.before, before...)
	d.trial.hooks.became = append(d.trial.hooks.became, became...)
	return nil
}

// callsBridge reports whether a line of the bridge is left in hooks that were read back, as one that was edited is.
func callsBridge(r *schema.Resource) bool {
	return slices.ContainsFunc(hookFields(r), func(hook value.Map) bool {
		return strings.Contains(string(value.JSON(hook)), line.Program+" "+line.Protocol)
	})
}

// sameHooks reports whether a desired element means what an edited one does, in every field.
func (c *captureRun) sameHooks(e *edit, want *state.Want) bool {
	before, after, err := c.read(e, want)
	equal := func(a, b value.Map) bool { return value.Equal(a, b) }
	return err == nil && slices.EqualFunc(hookFields(before), hookFields(after), equal)
}

// hookEdits are the edits to one file of hooks, which are made together.
type hookEdits struct {
	location, host string
	before         []value.Map
	became         [][]value.Map
}

func (d *draft) writeHooks() error {
	edits := d.trial.hooks
	if edits == nil {
		return nil
	}
	return d.editDocument(edits.location, func(document value.Map) (value.Map, error) {
		return carryHooks(document, edits.before, edits.became, edits.host), nil
	})
}

// carryHooks changes the handlers of a source that the old hooks were rendered from.
func carryHooks(document value.Map, before []value.Map, became [][]value.Map, host string) value.Map {
	var handlers []value.Map
	eachHandler(document, nil, func(handler, inherited value.Map) value.List {
		handlers = append(handlers, withDefaults(handler, inherited))
		return value.List{handler}
	})
	origins := map[int]int{} // from a handler to the old hook
	candidates := newShortlist(len(handlers), func(n int) value.Value { return handlers[n] })
	for i, hook := range before {
		best, bestScore := -1, -1.0
		for _, n := range candidates.near(hook) {
			handler := handlers[n]
			by := func(key string) float64 { return similarity(pick.Text(hook.Get(key)), pick.Text(handler.Get(key))) }
			score := by("command") + by("matcher")/100 // the matcher only breaks ties
			if strings.EqualFold(pick.Text(handler.Get("event")), pick.Text(hook.Get("event"))) && score > bestScore {
				best, bestScore = n, score
			}
		}
		if best >= 0 {
			origins[best], candidates.taken[best] = i, true
		}
	}
	n := -1
	edited := eachHandler(document, nil, func(handler, inherited value.Map) value.List {
		n++
		i, ok := origins[n]
		if !ok {
			return value.List{handler}
		}
		var all value.List
		for k, hook := range became[i] {
			if k == 0 {
				hook = carryFields(before[i], hook, handlers[n], host, carryPlain)
			} else if form := handler.Get("type"); form != nil {
				hook = withDefaults(hook, value.Map{{Key: "type", Value: form}})
			}
			all = append(all, withoutDefaults(hook, handler, inherited))
		}
		return all
	})
	if len(edited) == 1 {
		return pick.Map(edited[0])
	}
	return value.Map{{Key: "hooks", Value: edited}}
}

// eachHandler replaces the handlers below v, in any of the shapes that a source may have.
// Each inherits its event and its group's fields.
func eachHandler(v value.Value, inherited value.Map, replace func(handler, inherited value.Map) value.List) value.List {
	switch v := v.(type) {
	case value.List:
		all := value.List{}
		for _, item := range v {
			all = append(all, eachHandler(item, inherited, replace)...)
		}
		return value.List{all}
	case value.Map:
		if v.Get("hooks") == nil && (v.Get("command") != nil || pick.Text(v.Get("type")) != "") {
			return replace(v, inherited)
		}
		edited := slices.Clone(v)
		for i, field := range v {
			inner := withDefaults(v.Without("hooks", "description", "version"), inherited)
			if field.Key != "hooks" {
				inner = value.Map{{Key: "event", Value: value.String(field.Key)}}
			}
			if all := eachHandler(field.Value, inner, replace); len(all) == 1 {
				edited[i].Value = all[0]
			} else {
				edited[i].Value = all
			}
		}
		return value.List{hoistMatcher(v, edited)}
	}
	return value.List{v}
}

// hoistMatcher moves to a group the matcher that an edit gave all of its handlers.
func hoistMatcher(before, group value.Map) value.Map {
	handlers, _ := group.Get("hooks").(value.List)
	if len(handlers) == 0 || value.Equal(before, group) || pick.Map(handlers[0]).Get("event") != nil {
		return group
	}
	matcher, bare := pick.Map(handlers[0]).Get("matcher"), value.List{}
	for _, handler := range handlers {
		if matcher == nil || !value.Equal(pick.Map(handler).Get("matcher"), matcher) {
			return group
		}
		bare = append(bare, pick.Map(handler).Without("matcher"))
	}
	return group.With("matcher", matcher).With("hooks", bare)
}

func withDefaults(fields, defaults value.Map) value.Map {
	for _, field := range defaults {
		if fields.Get(field.Key) == nil {
			fields = fields.With(field.Key, field.Value)
		}
	}
	return fields
}

// withoutDefaults drops from a hook what it inherits, unless the handler that it replaces said so itself.
func withoutDefaults(hook, handler, inherited value.Map) value.Map {
	if hook.Get("matcher") == nil && pick.Text(inherited.Get("matcher")) != "" {
		hook = hook.With("matcher", value.String("*"))
	}
	for _, field := range inherited {
		if handler.Get(field.Key) == nil && (field.Key == "event" || value.Equal(hook.Get(field.Key), field.Value)) {
			hook = hook.Without(field.Key)
		}
	}
	return hook
}
