package diff

import (
	"cmp"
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
	Resource schema.ID `json:"resource"`
	When     string    `json:"when,omitempty"` // a hook's event, matcher and condition, or "setup"
	Command  string    `json:"command"`
	Hosts    []string  `json:"hosts"`
}

// run is a command as it is compared, which is with its secrets.
type run struct {
	when, command, shown string
	isGuard              bool
}

// runs returns what hosts run because of a holding, with those hosts.
func (h holding) runs() map[run][]string {
	all := map[run][]string{}
	add := func(r run, hosts []string) {
		r.shown = cmp.Or(r.shown, audit.MaskText(r.command))
		all[r] = sets.Union(all[r], hosts)
	}
	for _, r := range h.sources {
		hosts, placed := sets.Among(r.Hosts, h.hosts), strings.NewReplacer(overlay.Variable, r.Installed).Replace
		for _, hook := range r.Hooks {
			when := strings.TrimSpace(hook.Event + " " + hook.Matcher)
			if condition := hook.Condition(); condition != "" {
				when += " if " + condition
			}
			command := cmp.Or(hook.Command, string(value.JSON(hook.Extra)))
			add(run{when: when, command: placed(command), isGuard: slices.Contains(kind.GuardEvents, hook.Event)}, hosts)
		}
		if s := r.Server; s != nil && !value.Equal(s.Extra.Get("enabled"), value.Bool(false)) {
			add(serverRun(s, placed), hosts)
		}
	}
	for _, want := range h.wants {
		if want.RunBy == nil && !kind.Of(want.Resource.Kind()).Runs {
			for _, command := range want.Runs {
				add(run{command: command}, want.Hosts)
			}
		}
	}
	return all
}

// serverRun includes the server's environment, which can decide what runs.
func serverRun(s *schema.Server, placed func(string) string) run {
	words := append([]string{cmp.Or(s.Command, s.URL)}, s.Args...)
	for i := range words {
		words[i] = placed(words[i])
	}
	var r run
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		text := placed(s.Env[name])
		r.command += name + "=" + shell.Word(text) + " "
		r.shown += name + "=" + shell.Word(pick.Text(audit.MaskValue(name, value.String(text)))) + " "
	}
	r.command += shell.Join(words...)
	r.shown += shell.Join(pick.Texts(audit.MaskValue("", value.Strings(words...)))...)
	return r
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
	for _, r := range sortedRuns(old) {
		if hosts := sets.Without(old[r], now[r]); r.isGuard && len(hosts) > 0 {
			d.addRight(plan.Delete, p.id, "hook "+audit.MaskText(r.when)+": "+r.shown, hosts, "this guard no longer runs")
		}
	}
}

func sortedRuns(runs map[run][]string) []run {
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
