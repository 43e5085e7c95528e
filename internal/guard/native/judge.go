package native

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// Verdict is what a host's rules make of a call.
type Verdict struct {
	Decision permission.Decision
	Rule     *Rule // the one that decides; it has no File if it is built into the host
	// Doubt is a rule that dotpack cannot evaluate, and that might decide otherwise. The decision is then Default.
	Doubt *Rule
}

// Judge applies a host's rules as the host does.
type Judge struct {
	host     *adapters.Host
	folders  permission.Folders
	top      string
	rules    []*Rule
	grouping [sandboxLayer + 1][]*Rule
}

// NewJudge returns the judge for the rules that a host loads, which are in the order that it loads them.
// It adds those that follow from the host's other settings. top is the root of the project's repository, or empty.
func NewJudge(host *adapters.Host, rules []*Rule, settings Documents, folders permission.Folders, top string) *Judge {
	folders.Working = cmp.Or(folders.Working, folders.Project)
	j := &Judge{host: host, folders: folders, rules: rules, top: cmp.Or(top, string(filepath.Separator))}
	for _, r := range rules {
		j.grouping[r.layer] = append(j.grouping[r.layer], r)
	}
	if host.Permissions.Style == adapters.RuleMap {
		j.grouping[mainLayer] = j.ordered(j.grouping[mainLayer], settings)
	}
	for _, d := range settings {
		j.grouping[mainLayer] = append(j.grouping[mainLayer], inFile(d, serverApprovals(host, d))...)
	}
	for _, list := range host.Permissions.Enforcement.Lists {
		for _, d := range settings {
			var more []*Rule
			found := d.Fields.At(list.Key)
			if host.Permissions.Style == adapters.RulePolicy {
				more = listedPolicies(host, list, found)
			} else {
				more = readList(host, permission.Decision(list.Decision), list.Key, found)
			}
			j.grouping[mainLayer] = append(j.grouping[mainLayer], inFile(d, more)...)
		}
	}
	return j
}

// serverApprovals reads the decisions about single tools that lie in the servers' entries.
func serverApprovals(host *adapters.Host, d Document) []*Rule {
	table := &host.Permissions
	at := slices.Index(table.ServerAsk, "{tool}")
	if at < 0 {
		return nil
	}
	var rules []*Rule
	for _, server := range pick.Map(d.Fields.At(serverKey(host))) {
		for _, tool := range pick.Map(pick.Map(server.Value).At(table.ServerAsk[:at])) {
			word := pick.Text(pick.Map(tool.Value).At(table.ServerAsk[at+1:]))
			decision, _ := decisionOf(table, word)
			if word != "" && word == table.Enforcement.ServerAllow {
				decision = permission.Allow
			} else if decision != permission.Ask {
				continue
			}
			name := spellServer(server.Key, tool.Key)
			rules = append(rules, &Rule{Decision: decision, Text: name, covers: func(r request) bool { return r.tool == name }})
		}
	}
	return rules
}

func inFile(d Document, rules []*Rule) []*Rule {
	for _, r := range rules {
		r.File = d.File
	}
	return rules
}

// ordered returns the rules of maps in their order: the host's own, its switches for tools merged
// with the rules, and then those of the usual agent.
func (j *Judge) ordered(rules []*Rule, settings Documents) []*Rule {
	table, key := &j.host.Permissions.Enforcement, j.host.Locations[schema.KindPermission].Key
	var switches, agents []*Rule
	for _, d := range slices.Backward(settings) {
		for _, field := range pick.Map(Documents{d}.At(table.Switches)) {
			word, tool := permission.Allow, field.Key
			if field.Value == value.Bool(false) {
				word = permission.Deny
			}
			if canonical, ok := table.Aliases.Canonical(tool); ok {
				tool, _ = j.host.Permissions.Tools.Native(canonical)
			}
			read, _ := readMap(j.host, d.Fields, key, value.Map{pick.TextField(tool, string(word))})
			switches = append(switches, inFile(d, read)...)
		}
		read, _ := readMap(j.host, d.Fields, table.AgentKey, Documents{d}.At(table.AgentKey)) // or it does not start
		agents = append(agents, inFile(d, read)...)
	}
	builtIn, _ := readMap(j.host, nil, nil, table.BuiltIn)
	all := slices.Concat(builtIn, merge(append(switches, rules...), len(key)), merge(agents, len(table.AgentKey)))
	for i, r := range all {
		placed := *r
		placed.priority = i
		if r.File == "" && r.Decision == permission.Allow {
			placed.Decision = permission.Default
		}
		all[i] = &placed
	}
	return all
}

// Decide judges a call in the host's usual approval mode.
func (j *Judge) Decide(call permission.Call) Verdict {
	if isCanonical(&j.host.Permissions) {
		return j.canonical(call)
	}
	r := newRequest(call, j.folders)
	r.top = j.top
	if r.tool == "Bash" {
		return j.shell(r)
	}
	verdict := j.inLayer(mainLayer, r)
	if j.host.Permissions.Style == adapters.RulePolicy {
		// The model chooses how to spell a path, so a rule must hold for both ways.
		r.isRelative = true
		if other := j.inLayer(mainLayer, r); other.Decision != verdict.Decision {
			verdict = slices.MinFunc([]Verdict{verdict, other}, byStrictness)
			if verdict.Decision == permission.Allow {
				verdict = Verdict{Decision: permission.Default}
			}
		}
	}
	return restrict(verdict, j.inLayer(ignoreLayer, r), j.inLayer(sandboxLayer, r), j.refusal(call))
}

func byStrictness(a, b Verdict) int { return strictness(a.Decision) - strictness(b.Decision) }

// restrict returns the strictest of a verdict and those others that deny or ask.
func restrict(verdict Verdict, others ...Verdict) Verdict {
	for _, other := range others {
		if order := byStrictness(other, verdict); other.Rule != nil && order > 0 || other.Doubt != nil && order >= 0 {
			verdict = other
		}
	}
	return verdict
}

func (j *Judge) inLayer(l layer, r request) Verdict {
	rules := slices.DeleteFunc(slices.Clone(j.grouping[l]), func(rule *Rule) bool {
		return rule.covers == nil || !rule.covers(r)
	})
	rank := func(rule *Rule) int {
		if rule.rank != nil {
			return rule.rank(r)
		}
		return rule.priority
	}
	slices.SortStableFunc(rules, func(a, b *Rule) int { return cmp.Compare(rank(b), rank(a)) })
	verdict := Verdict{Decision: permission.Default}
	at := slices.IndexFunc(rules, func(rule *Rule) bool { return !rule.isDoubtful })
	if at >= 0 && rules[at].Decision != permission.Default {
		verdict = Verdict{Decision: rules[at].Decision, Rule: rules[at]}
	}
	for _, rule := range rules {
		if !rule.isDoubtful || at >= 0 && rank(rule) <= rank(rules[at]) {
			break
		} else if rule.Decision != verdict.Decision || verdict.Rule == nil {
			return Verdict{Decision: permission.Default, Doubt: rule}
		}
	}
	return verdict
}

// refusal applies the denials that are built into the host's tools for files.
func (j *Judge) refusal(call permission.Call) Verdict {
	for _, text := range j.host.Permissions.Enforcement.Refuses {
		if rule, err := permission.Parse(text); err == nil && rule.Matches(call, j.folders) {
			return Verdict{Decision: permission.Deny, Rule: &Rule{Decision: permission.Deny, Text: text}}
		}
	}
	return Verdict{Decision: permission.Default}
}

// canonical judges each file's rules apart, since a path and an exception count from their own file, and then all
// together, since two files may each allow a part of a chain.
func (j *Judge) canonical(call permission.Call) Verdict {
	decide := func(rules []*Rule, folders permission.Folders) Verdict {
		texts := map[permission.Decision][]string{}
		for _, r := range rules {
			texts[r.Decision] = append(texts[r.Decision], r.Canonical...)
		}
		set, _ := permission.ParseSet(texts[permission.Deny], texts[permission.Ask], texts[permission.Allow])
		decision, rule := set.Decide(call, folders)
		verdict := Verdict{Decision: decision}
		if at := slices.IndexFunc(rules, func(r *Rule) bool {
			return r.Decision == verdict.Decision && r.Text == rule.Text
		}); at >= 0 {
			verdict.Rule = rules[at]
		}
		return verdict
	}
	var verdicts []Verdict
	var allowing []*Rule
	for rest := j.rules; len(rest) > 0; {
		first, folders := rest[0], j.folders
		end := slices.IndexFunc(rest, func(r *Rule) bool { return r.File != first.File })
		if end < 0 {
			end = len(rest)
		}
		if first.User {
			folders.Source = filepath.Dir(first.File)
		}
		if verdict := decide(rest[:end], folders); verdict.Rule != nil {
			verdicts = append(verdicts, verdict)
		}
		for _, r := range rest[:end] {
			if r.Decision == permission.Allow && (!r.User || !strings.Contains(r.Text, "(/")) {
				allowing = append(allowing, r)
			}
		}
		rest = rest[end:]
	}
	if len(verdicts) > 0 {
		return slices.MaxFunc(verdicts, byStrictness)
	}
	return decide(allowing, j.folders)
}
