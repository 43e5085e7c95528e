package diff

import (
	"maps"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// compareGrants adds the rights that a resource's own fields give.
func (d *Diff) compareGrants(p pair) {
	if len(p.now.hosts) == 0 {
		return
	}
	old, now := p.old.grants(), p.now.grants()
	for _, name := range slices.Sorted(maps.Keys(now)) {
		hosts, action := p.now.hosts, actionOf(old[name] != nil, true)
		if value.Equal(old[name], now[name]) {
			hosts, action = sets.Without(hosts, p.old.hosts), plan.Create
		}
		what := name + ": " + string(value.JSON(audit.MaskValue(name, now[name])))
		if len(hosts) > 0 {
			d.addRight(action, p.id, what, hosts, "says what may be done without asking")
		}
	}
	if p.old.sources == nil {
		return
	}
	before, after := p.old.sources[0], p.now.sources[0]
	widen := func(action plan.Action, what string, tools []string, how string) {
		if len(tools) > 0 {
			d.addRight(action, p.id, what+": "+audit.MaskText(strings.Join(tools, ", ")), p.now.hosts, how)
		}
	}
	if before.Tools != nil && after.Tools == nil {
		d.addRight(plan.Delete, p.id, "its list of tools", p.now.hosts, "it may use every tool")
	} else if before.Tools != nil {
		widen(plan.Create, "tools", sets.Without(after.Tools, before.Tools), "it may use more tools")
	}
	widen(plan.Delete, "disallowedTools", sets.Without(before.DisallowedTools, after.DisallowedTools), "no longer refused")
}

// grants returns the fields that allow something without asking. One for a single host has that host in its name.
func (h holding) grants() map[string]value.Value {
	grants := map[string]value.Value{}
	add := func(prefix string, fields value.Map) {
		for _, field := range fields {
			if slices.Contains(kind.GrantKeys, field.Key) && !slices.Contains(kind.CommandKeys, field.Key) {
				grants[prefix+field.Key] = field.Value
			}
		}
	}
	for _, r := range h.sources {
		add("", r.Fields)
		for host, fields := range r.HostFields {
			add(host+".", fields)
		}
	}
	return grants
}

// noteLostGuards adds the guards and denials that a host newly cannot hold, which no file shows.
func (d *Diff) noteLostGuards(before, after *side) {
	if after.Resolved == nil {
		return
	}
	type lost struct {
		id   schema.ID
		what string
	}
	var order []lost
	hosts := map[lost][]string{}
	for _, loss := range after.Resolved.Losses {
		wasLost := before.Resolved != nil && slices.Contains(before.Resolved.Losses, loss)
		if loss.Code != adapters.LossGuard || wasLost || !before.isWhole() {
			continue
		}
		key := lost{loss.Resource, audit.MaskText(loss.What)}
		if hosts[key] == nil {
			order = append(order, key)
		}
		hosts[key] = append(hosts[key], loss.Host)
	}
	for _, key := range order {
		d.note("Lost on %s: %s (%s)", strings.Join(sets.Union(hosts[key]), ", "), key.what, key.id)
	}
}
