package diff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// Command is something that will newly run, or a server that hosts will newly call. Secrets in it are masked.
type Command struct {
	Resource schema.ID `json:"resource"`       // empty if dotpack does not manage it
	When     string    `json:"when,omitempty"` // a hook's event, matcher and condition, or "setup"
	Command  string    `json:"command"`
	Hosts    []string  `json:"hosts"`
}

// run is a command as it is compared, which is with its secrets.
type run struct {
	when, command, shown string
	isGuard              bool
}

// runSet has the hosts that run each command.
type runSet map[run][]string

func (set runSet) add(r run, hosts ...string) { set[r] = sets.Union(set[r], hosts) }

// runs returns what hosts run because of a snapshot. A block for one host can replace any field.
func (snap snapshot) runs() runSet {
	all := runSet{}
	for _, r := range snap.sources {
		placed := strings.NewReplacer(overlay.Variable, r.Installed).Replace
		for _, host := range sets.Among(r.Hosts, snap.hosts) {
			for _, hook := range r.Hooks {
				fields := overridden(hook.Extra.With("command", value.String(hook.Command)), r.HostFields[host])
				all.add(hookRun(hook.Event, hook.Matcher, fields, placed), host)
			}
			if r.Server == nil {
				continue
			}
			fields := overridden(serverFields(r.Server), r.HostFields[host])
			if !value.Equal(fields.Get("enabled"), value.Bool(false)) {
				all.add(serverRun(fields, placed), host)
			}
		}
	}
	for _, want := range snap.wants {
		if want.RunBy == nil && !kind.Of(want.Resource.Kind()).Runs {
			for _, command := range want.Runs {
				all.add(run{command: command, shown: audit.MaskText(command)}, want.Hosts...)
			}
		}
	}
	return all
}

func overridden(fields, by value.Map) value.Map {
	for _, field := range by {
		fields = fields.With(field.Key, field.Value)
	}
	return fields
}

// with adds the further fields that decide what runs, or how.
func (r run) with(fields value.Map, placed func(string) string) run {
	if len(fields) == 0 {
		return r
	}
	fields = slices.SortedFunc(slices.Values(fields), func(a, b value.Field) int { return cmp.Compare(a.Key, b.Key) })
	r.command = strings.TrimSpace(r.command + " " + placed(string(value.JSON(fields))))
	r.shown = strings.TrimSpace(r.shown + " " + placed(string(value.JSON(audit.MaskValue("", fields)))))
	return r
}

// hookRun counts every field that is not a label or a time limit, since one such as async makes a guard stop nothing.
func hookRun(event, matcher string, handler value.Map, placed func(string) string) run {
	command := placed(pick.Text(handler.Get("command")))
	r := run{
		when: strings.TrimSpace(event + " " + matcher), command: command, shown: audit.MaskText(command),
		isGuard: slices.Contains(kind.GuardEvents, event),
	}
	if condition := pick.Text(handler.Get("if")); condition != "" {
		r.when += " if " + condition
	}
	if command != "" {
		handler = handler.Without("type")
	}
	return r.with(handler.Without("command", "if", "name", "description", "statusMessage", "timeout"), placed)
}

func serverFields(s *schema.Server) value.Map {
	var env value.Map
	for name, text := range s.Env {
		env = append(env, pick.TextField(name, text))
	}
	return overridden(value.Map{
		pick.TextField("command", s.Command), pick.TextField("url", s.URL),
		{Key: "args", Value: value.Strings(s.Args...)}, {Key: "env", Value: env},
	}, s.Extra)
}

// decidesStart reports whether a server's field, such as headersHelper or httpUrl, decides what it runs or calls.
func decidesStart(key string) bool {
	hasWord := func(word string) bool { return strings.Contains(strings.ToLower(key), word) }
	return slices.ContainsFunc([]string{"command", "args", "url", "env", "cwd", "helper"}, hasWord)
}

// serverRun includes the server's environment and folder, which can decide what runs.
func serverRun(fields value.Map, placed func(string) string) run {
	var r run
	env := pick.ByKey(pick.Map(fields.Get("env")))
	for _, name := range slices.Sorted(maps.Keys(env)) {
		text := placed(pick.Text(env[name]))
		r.command += name + "=" + shell.Word(text) + " "
		r.shown += name + "=" + shell.Word(pick.Text(audit.MaskValue(name, value.String(text)))) + " "
	}
	command, isList := fields.Get("command").(value.List)
	if !isList {
		command = value.List{fields.Get("command"), fields.Get("url")}
	}
	words := slices.DeleteFunc(pick.Texts(command), func(word string) bool { return word == "" })
	words = append(words, pick.Texts(fields.Get("args"))...)
	for i := range words {
		words[i] = placed(words[i])
	}
	r.command += shell.Join(words...)
	r.shown += shell.Join(pick.Texts(audit.MaskValue("", value.Strings(words...)))...)
	others := slices.Clone(fields.Without("command", "url", "args", "env"))
	return r.with(slices.DeleteFunc(others, func(f value.Field) bool { return !decidesStart(f.Key) }), placed)
}

func (d *Diff) compareCommands(p pair) {
	old, now := p.old.runs(), p.now.runs()
	for _, r := range sortedRuns(now) {
		had := old[r]
		if !p.hasSources() && p.old.wants == nil { // only hashes tell what the commit had
			had = slices.DeleteFunc(p.old.claimedHosts(), func(host string) bool {
				return !slices.Equal(p.old.rendering([]string{host}), p.now.rendering([]string{host}))
			})
		}
		if hosts := sets.Without(now[r], had); len(hosts) > 0 {
			d.Commands = append(d.Commands, Command{p.id, audit.MaskText(r.when), r.shown, hosts})
		}
	}
	if !p.hasSources() {
		oldHosts, newHosts := p.hosts()
		if lost := sets.Without(oldHosts, newHosts); p.id.Kind() == schema.KindHook && len(lost) > 0 {
			d.addRight(plan.Delete, p.id, "hook", lost, "no longer runs, and may be a guard")
		}
		return
	}
	d.addEndedGuards(p.id, old, now)
	d.compareTimeouts(p)
}

func (d *Diff) addEndedGuards(id schema.ID, old, now runSet) {
	for _, r := range sortedRuns(old) {
		if hosts := sets.Without(old[r], now[r]); r.isGuard && len(hosts) > 0 {
			d.addRight(plan.Delete, id, "hook "+audit.MaskText(r.when)+": "+r.shown, hosts, "this guard no longer runs")
		}
	}
}

// addGuardsWithoutScript adds the guards that still name a script which goes.
func (d *Diff) addGuardsWithoutScript(now map[schema.ID]snapshot) {
	gone := slices.DeleteFunc(slices.Clone(d.Scripts), func(s Script) bool { return s.Action != plan.Delete })
	if len(gone) == 0 {
		return
	}
	unquoted := strings.NewReplacer(`"`, "", "'", "").Replace
	for _, id := range slices.Sorted(maps.Keys(now)) {
		runs := now[id].runs()
		for _, r := range sortedRuns(runs) {
			for _, s := range gone {
				if r.isGuard && strings.Contains(unquoted(r.command)+" ", s.Path+" ") {
					d.addRight(plan.Delete, id, s.Path, runs[r], "this guard has lost its script")
				}
			}
		}
	}
}

// compareTimeouts adds the guards that get less time. Zero is the host's default, which is not known here.
func (d *Diff) compareTimeouts(p pair) {
	if p.old.sources == nil || p.now.sources == nil {
		return
	}
	for _, now := range p.now.sources[0].Hooks {
		hadMore := func(old schema.Hook) bool {
			isSame := old.Event == now.Event && old.Matcher == now.Matcher && old.Command == now.Command
			return isSame && (old.Timeout == 0 || old.Timeout > now.Timeout)
		}
		isGuard := slices.Contains(kind.GuardEvents, now.Event)
		if isGuard && now.Timeout > 0 && slices.ContainsFunc(p.old.sources[0].Hooks, hadMore) {
			what := fmt.Sprintf("hook %s: timeout %g", now.Event, now.Timeout)
			d.addRight(plan.Update, p.id, what, p.now.hosts, "a guard that runs out of time may stop nothing")
		}
	}
}

func sortedRuns(runs runSet) []run {
	return slices.SortedFunc(maps.Keys(runs), func(a, b run) int {
		return cmp.Or(cmp.Compare(a.when, b.when), cmp.Compare(a.command, b.command))
	})
}

// compareSetup lists the setup scripts that an apply would run: those of an overlay whose content is new.
func (d *Diff) compareSetup(before, after *side) {
	for _, o := range after.overlays() {
		isSame := func(old overlay.Overlay) bool { return old.Name == o.Name && old.Hash == o.Hash }
		if o.SetupScript == "" || slices.ContainsFunc(before.overlays(), isSame) {
			continue
		}
		isItsOwn := func(r Resource) bool { return r.Overlay == o.Name }
		if before.knows(o.Name) || slices.ContainsFunc(d.Resources, isItsOwn) {
			id := schema.NewID(schema.KindOverlay, o.Name)
			d.Commands = append(d.Commands, Command{id, "setup", o.Installed + "/" + o.SetupScript, []string{}})
		}
	}
}

func (d *Diff) addRight(action plan.Action, id schema.ID, what string, hosts []string, widens string) {
	d.Rights = append(d.Rights, pipeline.Detail{Action: action, Resource: id, What: what, Hosts: hosts, Widens: widens})
}
