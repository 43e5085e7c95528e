package pipeline

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// The ledger has only hashes, so the rules and settings that a plan changes are found by reading the hosts' files
// as they are and as they will be. That serves a saved plan, a destroy and a revert alike.

// Detail is one rule or setting that a plan adds, changes or removes. Secrets in it are masked.
type Detail struct {
	Action   plan.Action `json:"action"`
	Resource schema.ID   `json:"resource"`
	What     string      `json:"what"` // such as `deny Bash(git push *)` or `model: "sonnet"`
	Hosts    []string    `json:"hosts"`
	// Widens says how the change lets an agent do more. It is empty if it does not.
	Widens string `json:"widens,omitempty"`
}

// IsNewDenial reports whether a rule's detail only takes rights away.
func (d Detail) IsNewDenial() bool {
	return d.Action == plan.Create && d.Widens == "" && strings.HasPrefix(d.What, string(permission.Deny)+" ")
}

// outcomeOf returns the outcome of a plan that comes from no declaration.
func outcomeOf(w *workspace.Workspace, p *plan.Plan) *Outcome {
	return &Outcome{Plan: *p, Details: findDetails(w, p, nil)}
}

// detailFinder compares what the hosts load before and after a plan.
type detailFinder struct {
	declared []*schema.Resource
	// resourceOf returns the resource that an item's change belongs to, and whether that change counts.
	resourceOf func(*scan.Item) (schema.ID, bool)
	rules      []changedRule
	details    []Detail
}

// plannedChanges has the resources that a plan changes, by location and key.
type plannedChanges map[claims.Address][]schema.ID

// changedRule is a rule that one host gains or loses.
type changedRule struct {
	Detail
	decision   permission.Decision
	text       string
	isVerbatim bool // the host has it as it was declared
}

// findDetails returns the details of a plan. Rules are spelt as in the declared resources, where there are any.
func findDetails(w *workspace.Workspace, p *plan.Plan, declared []*schema.Resource) []Detail {
	changed := plannedChanges{}
	f := detailFinder{declared: declared, resourceOf: func(item *scan.Item) (schema.ID, bool) {
		id := changed.resourceOf(item, declared)
		return id, id != "" && (item.Rule != nil || id.Kind() == item.Kind)
	}}
	hosts, locations := map[string]bool{}, map[string]string{}
	for _, change := range p.Changes {
		if change.Action == plan.Record || change.Action == plan.Adopt || !scan.IsItemized(change.Resource.Kind()) {
			continue
		}
		if locations[change.Path] == "" {
			locations[change.Path], _, _ = disk.Resolve(w.FS, w.Root.Abs(change.Path))
		}
		if at := claims.At(locations[change.Path], change.Key, ""); !slices.Contains(changed[at], change.Resource) {
			changed[at] = append(changed[at], change.Resource)
		}
		for _, name := range change.Hosts {
			hosts[name] = true
		}
	}
	if len(hosts) == 0 {
		return nil
	}
	before, after := scan.Open(w.FS, w.Registry, w.Root), scan.Open(w.Preview(p.Writes), w.Registry, w.Root)
	for _, name := range slices.Sorted(maps.Keys(hosts)) {
		if host, known := w.Registry.Host(name); known {
			f.compareRules(host,
				scan.Loaded(before, host, schema.KindPermission), scan.Loaded(after, host, schema.KindPermission))
			f.compareSettings(host, scan.Loaded(before, host, schema.KindSetting), scan.Loaded(after, host, schema.KindSetting))
		}
	}
	return append(f.joinedRules(), f.details...)
}

// resourceOf returns the resource whose change is at or around an item, or "".
func (changed plannedChanges) resourceOf(item *scan.Item, declared []*schema.Resource) schema.ID {
	for depth := len(item.Key); depth >= 0; depth-- {
		ids := changed[claims.At(item.Location, item.Key[:depth], "")]
		if len(ids) == 0 {
			continue
		}
		// Settings may add to a list of rules too.
		for _, r := range declared {
			list, _ := r.Settings.At(item.Key).(value.List)
			isItem := func(v value.Value) bool { return value.Equal(v, item.Value) }
			if slices.Contains(ids, r.ID()) && slices.ContainsFunc(list, isItem) {
				return r.ID()
			}
		}
		return ids[max(0, slices.IndexFunc(ids, func(id schema.ID) bool { return id.Kind() == item.Kind }))]
	}
	return ""
}

func (f *detailFinder) compareSettings(host *adapters.Host, before, after []*scan.Item) {
	old, now := byAddress(before), byAddress(after)
	add := func(action plan.Action, item *scan.Item, what, widens string) {
		if id, counts := f.resourceOf(item); counts {
			what = audit.MaskText(item.Name) + ": " + what
			f.details = append(f.details, Detail{action, id, what, []string{host.Name}, widens})
		}
	}
	for _, item := range after {
		switch former := old[addressOf(item)]; {
		case former == nil:
			add(plan.Create, item, shown(item), gained(item))
		case former.Content != item.Content:
			widens := gained(item)
			if item.Effect.Change != adapters.Narrows {
				widens = cmp.Or(widens, lost(former))
			}
			add(plan.Update, item, shown(former)+" -> "+shown(item), widens)
		}
	}
	for _, item := range before {
		if now[addressOf(item)] == nil {
			add(plan.Delete, item, shown(item), lost(item))
		}
	}
}

func addressOf(item *scan.Item) claims.Address {
	if item.Form == state.FormElement {
		return claims.At(item.Location, item.Key, item.Content)
	}
	return claims.At(item.Location, item.Key, "")
}

func byAddress(items []*scan.Item) map[claims.Address]*scan.Item {
	index := make(map[claims.Address]*scan.Item, len(items))
	for _, item := range items {
		index[addressOf(item)] = item
	}
	return index
}

func shown(setting *scan.Item) string {
	v := audit.MaskValue(setting.Key[len(setting.Key)-1], setting.Value)
	if setting.Form == state.FormElement {
		v = value.List{v}
	}
	return string(value.JSON(v))
}

// gained says how a new setting widens rights, and lost how the end of one does.
func gained(setting *scan.Item) string {
	if setting.Effect.Change == adapters.Narrows {
		return ""
	}
	return setting.Effect.Text
}

func lost(setting *scan.Item) string {
	if setting.Effect.Change != adapters.Narrows {
		return ""
	}
	return "no longer " + setting.Effect.Text
}

func (f *detailFinder) compareRules(host *adapters.Host, before, after []*scan.Item) {
	f.addRules(plan.Create, host, after, before)
	f.addRules(plan.Delete, host, before, after)
}

// addRules notes the rules among items that others lack.
func (f *detailFinder) addRules(action plan.Action, host *adapters.Host, items, others []*scan.Item) {
	type rule struct {
		decision  permission.Decision
		text      string
		isBridged bool
	}
	has, isNative := map[rule]bool{}, map[string]bool{}
	for _, item := range others {
		for _, text := range item.RuleTexts() {
			has[rule{item.Rule.Decision, text, item.Rule.Bridged}] = true
			if !item.Rule.Bridged {
				isNative[wordsOfRule(item.Rule.Decision, text)] = true
			}
		}
	}
	for _, item := range items {
		id, counts := f.resourceOf(item)
		decision := item.Rule.Decision
		for _, text := range item.RuleTexts() {
			if !counts || has[rule{decision, text, item.Rule.Bridged}] {
				continue
			}
			detail := Detail{Action: action, Resource: id, Hosts: []string{host.Name}}
			switch {
			case decision != permission.Allow && isException(text):
				if action == plan.Create {
					detail.Widens = "an exception to the rules before it"
				}
			case action == plan.Create && decision == permission.Allow:
				detail.Widens = "runs without asking"
			case action == plan.Create:
			case item.Rule.Bridged && isNative[wordsOfRule(decision, text)]:
				detail.Widens = "its other spellings are no longer refused"
			case decision == permission.Deny:
				detail.Widens = "no longer refused"
			case decision == permission.Ask:
				detail.Widens = "no longer asks"
			}
			f.rules = append(f.rules, changedRule{detail, decision, text, host.Canonical || item.Rule.Bridged})
		}
	}
}

func isException(rule string) bool {
	return strings.HasPrefix(rule, "Read(!") || strings.HasPrefix(rule, "Edit(!")
}

// joinedRules gives one detail for a rule on all of its hosts. A host's own spelling counts as the declared rule that
// has the same words, unless two have.
func (f *detailFinder) joinedRules() []Detail {
	spellings := map[string][]string{}
	note := func(decision permission.Decision, texts ...string) {
		for _, text := range texts {
			key := wordsOfRule(decision, text)
			spellings[key] = sets.Union(spellings[key], []string{text})
		}
	}
	for _, r := range f.declared {
		if rules := r.Permissions; rules != nil {
			note(permission.Deny, rules.Deny...)
			note(permission.Ask, rules.Ask...)
			note(permission.Allow, rules.Allow...)
		}
	}
	for _, rule := range f.rules {
		if rule.isVerbatim {
			note(rule.decision, rule.text)
		}
	}
	var details []Detail
	index := map[[4]string]int{}
	for _, rule := range f.rules {
		if alike := spellings[wordsOfRule(rule.decision, rule.text)]; len(alike) == 1 {
			rule.text = alike[0]
		}
		rule.What = string(rule.decision) + " " + audit.MaskText(rule.text)
		key := [4]string{string(rule.Action), string(rule.Resource), rule.What, rule.Widens}
		if at, known := index[key]; known {
			details[at].Hosts = sets.Union(details[at].Hosts, rule.Hosts)
		} else {
			index[key], details = len(details), append(details, rule.Detail)
		}
	}
	return details
}

// wordsOfRule returns what the hosts' spellings of a rule have in common: its letters and digits,
// and the mark of an exception.
// Some hosts need a rule for edits beside one that keeps a file from being read.
func wordsOfRule(decision permission.Decision, text string) string {
	if rest, isEdit := strings.CutPrefix(text, "Edit("); isEdit && decision == permission.Deny {
		text = "Read(" + rest
	}
	isMark := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '!' }
	return string(decision) + " " + strings.Join(strings.FieldsFunc(text, isMark), " ")
}
