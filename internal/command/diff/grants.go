package diff

import (
	"maps"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/frontmatter"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

const grantsRights = "says what may be done without asking"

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
			d.addRight(action, p.id, what, hosts, grantsRights)
		}
	}
	d.compareTools(p)
}

func (d *Diff) compareTools(p pair) {
	type change struct {
		action    plan.Action
		what, how string
	}
	var order []change
	hosts := map[change][]string{}
	for _, host := range sets.Among(p.now.hosts, p.old.hosts) {
		add := func(action plan.Action, what, how string) {
			w := change{action, audit.MaskText(what), how}
			if hosts[w] == nil {
				order = append(order, w)
			}
			hosts[w] = append(hosts[w], host)
		}
		before, after := p.old.toolsOn(host), p.now.toolsOn(host)
		if more := sets.Without(after.allowed, before.allowed); before.isLimited && !after.isLimited {
			add(plan.Delete, "its list of tools", "it may use every tool")
		} else if before.isLimited && len(more) > 0 {
			add(plan.Create, "tools: "+strings.Join(more, ", "), "it may use more tools")
		}
		if fewer := sets.Without(before.refused, after.refused); len(fewer) > 0 {
			add(plan.Delete, "refused tools: "+strings.Join(fewer, ", "), "no longer refused")
		}
	}
	for _, w := range order {
		d.addRight(w.action, p.id, w.what, hosts[w], w.how)
	}
}

// toolLists are the limits on an agent's or a server's tools.
type toolLists struct {
	isLimited        bool // to those that are allowed
	allowed, refused []string
}

func (snap snapshot) toolsOn(host string) toolLists {
	at := slices.IndexFunc(snap.sources, func(r *schema.Resource) bool { return slices.Contains(r.Hosts, host) })
	r := snap.sources[at]
	if r.Server != nil {
		tools := pick.Map(r.Server.Extra.Get("tools"))
		return toolLists{tools.Get("allow") != nil, pick.Texts(tools.Get("allow")), pick.Texts(tools.Get("deny"))}
	}
	lists := toolLists{r.Tools != nil, r.Tools, r.DisallowedTools}
	if own := r.HostFields[host].Get("tools"); own != nil {
		lists.isLimited, lists.allowed = true, namesIn(own)
	}
	if own := r.HostFields[host].Get("disallowedTools"); own != nil {
		lists.refused = namesIn(own)
	}
	return lists
}

// namesIn returns the tools in a list, in a text with commas, or in a map of switches.
func namesIn(v value.Value) []string {
	if text, isText := v.(value.String); isText {
		return frontmatter.SplitList(string(text))
	}
	names := pick.Texts(v)
	for _, field := range pick.Map(v) {
		if !value.Equal(field.Value, value.Bool(false)) {
			names = append(names, field.Key)
		}
	}
	return names
}

// grants returns the fields that allow something without asking. One for a single host has that host in its name.
func (snap snapshot) grants() map[string]value.Value {
	grants := map[string]value.Value{}
	add := func(prefix string, fields value.Map) {
		for _, field := range fields {
			if slices.Contains(kind.GrantKeys, field.Key) && !slices.Contains(kind.CommandKeys, field.Key) {
				grants[prefix+field.Key] = field.Value
			}
		}
	}
	for _, r := range snap.sources {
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
