package importer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/source/declaration"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// reach is where an entry, or the declaration's permissions, hold: the fields hosts and bridge, which may be empty.
type reach struct {
	hosts  []string
	bridge schema.Bridge
}

func (r reach) fields() (fields value.Map) {
	if r.hosts != nil {
		fields = fields.With("hosts", value.Strings(r.hosts...))
	}
	if r.bridge != "" {
		fields = fields.With("bridge", value.String(r.bridge))
	}
	return fields
}

// declaredReach returns the fields as they are written, and whether the declaration has rules.
func (b *baseline) declaredReach() (reach, bool) {
	r := b.rulesEntry()
	return reach{r.Hosts, r.Bridge}, r.ID() == rulesID()
}

// settleReach decides where the rules will hold. With --permissions that is everywhere.
func (j *job) settleReach() {
	j.reach, _ = j.before.declaredReach()
	switch {
	case j.options.Permissions && j.reach.bridge == schema.BridgeOff:
		j.reach = reach{}
	case j.options.Permissions:
		j.reach.hosts = nil
	case j.options.InPlace:
		j.narrowRules()
	}
}

// narrowRules keeps to the rules and the hosts for which no file changes: those that are declared, else one host's,
// and each other host that has them too.
func (j *job) narrowRules() {
	all := j.rules
	_, isDeclared := j.before.declaredReach()
	hosts := j.before.hosts
	switch {
	case j.reach.hosts != nil:
		hosts = sets.Among(j.hosts, j.w.Registry.Expand(j.reach.hosts))
	case !isDeclared:
		hosts = j.leadingHost()
	}
	j.rules = j.spelledAlike(all, hosts)
	lacks := func(host string) bool { return !j.hasRules(host) }
	if !isDeclared && slices.ContainsFunc(hosts, lacks) {
		j.reach.bridge = schema.BridgeOff
	}
	if slices.ContainsFunc(hosts, lacks) {
		j.rules = nil
	}
	if !isDeclared && j.rules == nil {
		j.reach = reach{}
		return
	}
	if j.reach.hosts == nil && len(hosts) > 0 {
		hosts = sets.Union(hosts, slices.DeleteFunc(sets.Without(j.hosts, hosts), lacks))
		if len(hosts) < len(j.hosts) {
			j.reach.hosts = hosts
		}
	}
	taken := map[rule]bool{}
	for _, r := range j.rules {
		taken[r.rule] = true
	}
	j.rules = slices.DeleteFunc(slices.Clone(all), func(r foundRule) bool {
		return !taken[r.rule] || !slices.Contains(hosts, r.host)
	})
}

// leadingHost returns the host with the most rules that can be taken, or none.
func (j *job) leadingHost() (hosts []string) {
	most := 0
	for _, host := range j.hosts {
		if count := len(j.spelledAlike(j.rules, []string{host})); count > most {
			hosts, most = []string{host}, count
		}
	}
	return hosts
}

// spelledAlike returns the hosts' copies of the rules that each of them has just as dotpack writes it.
func (j *job) spelledAlike(all []foundRule, hosts []string) []foundRule {
	var alike []foundRule
	holders := map[rule][]string{}
	for _, host := range hosts {
		own := slices.DeleteFunc(slices.Clone(all), func(r foundRule) bool { return r.host != host })
		wants, _ := j.renderRules(host, own)
		written := claims.IndexDesired(wants)
		for _, r := range own {
			if written.Resource(r.item.Address()) != "" {
				alike, holders[r.rule] = append(alike, r), sets.Union(holders[r.rule], []string{host})
			}
		}
	}
	return slices.DeleteFunc(alike, func(r foundRule) bool { return len(holders[r.rule]) < len(hosts) })
}

// hasRules reports whether a host's files hold all that it would get for the declared and the found rules.
func (j *job) hasRules(host string) bool {
	wants, ok := j.renderRules(host, j.rules)
	view := j.w.View(j.w.FS, &state.Ledger{})
	return ok && !slices.ContainsFunc(wants, func(want state.Want) bool {
		if want.Form == state.FormFile {
			return true
		}
		has := view.Document(want.Path).At(want.Key)
		if list, isList := has.(value.List); isList && want.Form == state.FormElement {
			return !slices.ContainsFunc(list, func(v value.Value) bool { return value.Equal(v, want.Value) })
		}
		return !value.Equal(has, want.Value)
	})
}

// renderRules returns what a host would get for the declared rules and some more, and whether it gets anything.
func (j *job) renderRules(host string, more []foundRule) (wants []state.Want, ok bool) {
	rules := withRules(j.before.declaredRules(), more)
	out, err := j.w.Registry.Render(adapters.Input{
		Scope: j.w.Scope, Root: j.w.Root, Subdir: j.w.Subdir(), Hosts: j.hosts, View: j.w.View(j.w.FS, &state.Ledger{}),
		Resources: []*schema.Resource{{
			Kind: rulesID().Kind(), Name: rulesID().Name(), Hosts: []string{host}, Permissions: &rules,
			Bridge: cmp.Or(j.reach.bridge, j.modeOfDeclaration()),
		}},
		Lossy: j.before.config.Lossy,
	})
	return out.Wants, err == nil && len(out.Wants) > 0
}

func (j *job) modeOfDeclaration() schema.Bridge {
	if !j.w.Declared {
		return schema.BridgeAuto
	}
	return j.before.config.Bridge
}

func (j *job) declareReach(e *declaration.Editor) error {
	before, _ := j.before.declaredReach()
	if value.Equal(before.fields(), j.reach.fields()) {
		return nil
	}
	return e.EditEntry(value.Path{"permissions"}, before.fields(), j.reach.fields())
}

// reachWarnings says how the import changes where the rules hold.
func (j *job) reachWarnings() []diag.Problem {
	before, _ := j.before.declaredReach()
	if value.Equal(before.fields(), j.reach.fields()) {
		return nil
	}
	warning := diag.Problem{Position: diag.Position{File: j.w.Declaration}, Resource: string(rulesID())}
	if j.options.Permissions {
		warning.Message = "after an apply, the declared permissions hold on every host"
		warning.Mend = "see what each host gains with `dotpack plan`"
		return []diag.Problem{warning}
	}
	var limits []string
	if j.reach.hosts != nil {
		limits = append(limits, "only on "+strings.Join(j.reach.hosts, ", "))
	}
	if j.reach.bridge == schema.BridgeOff {
		limits = append(limits, "without the bridge")
	}
	warning.Message = "so that no file changes, the permissions hold " + strings.Join(limits, " and ")
	warning.Mend = "to make them hold everywhere, run `dotpack import --permissions`, then `dotpack apply`"
	return []diag.Problem{warning}
}
