package importer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/internal/source/declaration"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// decisions are the lists of rules, strictest first.
var decisions = []permission.Decision{permission.Deny, permission.Ask, permission.Allow}

func isStricter(a, b permission.Decision) bool {
	return slices.Index(decisions, a) < slices.Index(decisions, b)
}

// rule is a permission rule in canonical form.
type rule struct {
	decision permission.Decision
	text     string
}

// foundRule is a rule that a host has, and that the declaration gains.
type foundRule struct {
	rule
	host string
	item *scan.Item
}

// rulesEntry returns the declaration's own permissions. If it has none, they are empty and have no id.
func (b *baseline) rulesEntry() *schema.Resource {
	for i, r := range b.config.Inline {
		if r.Permissions != nil {
			return &b.config.Inline[i]
		}
	}
	return &schema.Resource{Permissions: &schema.Permissions{}}
}

func (b *baseline) declaredRules() schema.Permissions { return *b.rulesEntry().Permissions }

func listOf(p *schema.Permissions, decision permission.Decision) *[]string {
	return []*[]string{&p.Deny, &p.Ask, &p.Allow}[slices.Index(decisions, decision)]
}

// findRules collects the chosen hosts' rules that are not declared yet, and lists those that cannot be.
func (j *job) findRules() {
	if !j.options.Permissions { // each file with rules that are left is then named once, by the survey
		defer func(before []diag.Problem) { j.left = before }(j.left)
	}
	for _, name := range j.chosen {
		host, _ := j.w.Registry.Host(name)
		for _, listing := range scan.Kind(j.files, host, schema.KindPermission) {
			if !listing.Place.Personal && len(listing.Items)+len(listing.Faults)+len(listing.Links) > 0 {
				j.findRulesIn(host, listing)
			}
		}
	}
}

func (j *job) findRulesIn(host *adapters.Host, listing *scan.Listing) {
	if !j.open(&area{path: listing.Place.Path}) {
		j.leave(listing.Place.Path, isLink, isLinkFix)
		return
	}
	for _, link := range listing.Links {
		j.leave(link, isLink, isLinkFix)
	}
	items := slices.Clone(listing.Items)
	for _, fault := range listing.Faults {
		j.leave(fault.Path, host.Name+" loads no rule from it, so none is declared: "+fault.Cause, fault.Fix)
		items = slices.DeleteFunc(items, func(item *scan.Item) bool { return item.Path == fault.Path && !item.Loads() })
	}
	j.takeRules(host, items)
}

func (j *job) takeRules(host *adapters.Host, items []*scan.Item) {
	declared := j.before.declaredRules()
	var taken []foundRule
	var later []*scan.Item // the rules that are left, from further on in the file
	for _, item := range slices.Backward(items) {
		if item.Rule == nil || item.Rule.Bridged || item.Rule.Text == host.Permissions.Filler || j.ownsRule(item) {
			continue
		}
		if why, fix := whyLeft(host, item, later); why != "" {
			at := diag.Position{File: item.Path, Line: item.Rule.Line}
			j.left, later = append(j.left, diag.Problem{Position: at, Message: why, Mend: fix}), append(later, item)
			continue
		}
		for _, canonical := range slices.Backward(item.Rule.Canonical) {
			if !slices.Contains(*listOf(&declared, item.Rule.Decision), canonical) {
				taken = append(taken, foundRule{rule{item.Rule.Decision, canonical}, host.Name, item})
			}
		}
	}
	slices.Reverse(taken)
	j.rules = append(j.rules, taken...)
}

// ownsRule reports whether dotpack manages a rule already, or is told to leave it alone.
func (j *job) ownsRule(item *scan.Item) bool {
	claim := state.Claim{Resource: rulesID(), Path: item.Path, Form: item.Form, Key: item.Key, Hash: item.ElementHash()}
	return item.Owner(j.before.recorded, item.Path) != nil || j.before.isUnmanaged(&claim)
}

// whyLeft returns why a host's rule cannot be declared, or nothing if it can.
func whyLeft(host *adapters.Host, item *scan.Item, later []*scan.Item) (why, fix string) {
	const byHand = "keep it by hand"
	native := item.Rule
	if audit.SecretField(value.Map{{Key: "rule", Value: value.Strings(native.Text)}}) != "" {
		return "a rule under " + string(native.Decision) + " holds a literal secret",
			"put a * in the secret's place, then import again"
	}
	named := strings.TrimSpace(string(native.Decision) + " " + native.Text)
	if !item.Loads() {
		return host.Name + " skips " + named + ", which " + item.Refused[0].Cause, item.Refused[0].Fix
	}
	if len(native.Canonical) == 0 || !slices.Contains(decisions, native.Decision) {
		return named + " cannot be declared, since " + native.Why, byHand
	}
	for _, canonical := range native.Canonical {
		parsed, err := permission.Parse(canonical)
		if err == nil {
			err = parsed.Check(native.Decision)
		}
		for _, problem := range diag.All(err) {
			return string(native.Decision) + " " + problem.Message, problem.Mend
		}
	}
	// Where the last match wins, dotpack's copy would come after a rule that now beats it.
	beats := func(other *scan.Item) bool {
		return isStricter(other.Rule.Decision, native.Decision) && mayOverlap(other.Key, item.Key)
	}
	if at := slices.IndexFunc(later, beats); at >= 0 && host.Permissions.Style == adapters.RuleMap {
		return named + " could undo " + later[at].Rule.Text + ", which comes after it and is left", byHand
	}
	return "", ""
}

// mayOverlap reports whether two keys of patterns could match one call, judging by the text before their wildcards.
func mayOverlap(a, b value.Path) bool {
	start := func(pattern string) string {
		return strings.TrimSpace(pattern[:strings.IndexAny(pattern+"*", "*?")])
	}
	for i := range min(len(a), len(b)) {
		if x, y := start(a[i]), start(b[i]); !strings.HasPrefix(x, y) && !strings.HasPrefix(y, x) {
			return false
		}
	}
	return true
}

func rulesID() schema.ID { return schema.NewID(schema.KindPermission, "declared") }

// newRules returns the found rules, once each and in the order of their files.
func (j *job) newRules() schema.Permissions { return withRules(schema.Permissions{}, j.rules) }

func withRules(all schema.Permissions, more []foundRule) schema.Permissions {
	all.Deny, all.Ask, all.Allow = slices.Clip(all.Deny), slices.Clip(all.Ask), slices.Clip(all.Allow)
	seen := map[rule]bool{}
	for _, found := range more {
		list := listOf(&all, found.decision)
		if !seen[found.rule] {
			seen[found.rule], *list = true, append(*list, found.text)
		}
	}
	return all
}

// declareRules adds the found rules to the declaration's lists, after those that are there.
func (j *job) declareRules(e *declaration.Editor) (err error) {
	added := j.newRules()
	for _, decision := range decisions {
		if rules := *listOf(&added, decision); rules != nil && err == nil {
			err = e.AddRules(string(decision), rules)
		}
	}
	if err != nil {
		return err
	}
	return j.declareReach(e)
}

// describeRules adds to a result what the user is told of the found rules.
func (t *trial) describeRules(result *Result) {
	result.Warnings = append(result.Warnings, t.reachWarnings()...)
	result.Permissions = t.newRules()
	if len(t.rules) == 0 {
		return
	}
	described := Resource{
		ID: rulesID(), Source: t.w.Display(t.w.Declaration), Hosts: t.hosts, Except: []string{}, Paths: []string{},
		New: t.before.rulesEntry().ID() != rulesID(),
	}
	if t.reach.hosts != nil {
		described.Hosts = sets.Among(t.hosts, t.w.Registry.Expand(t.reach.hosts))
		described.Except = append(described.Except, sets.Without(t.hosts, described.Hosts)...)
	}
	kept := map[string]int{}
	for _, found := range t.rules {
		if t.adopted[found.item.Address()] {
			described.Paths = sets.Union(described.Paths, []string{found.item.Path})
		} else if t.options.Permissions {
			kept[found.item.Path]++
		}
	}
	for file, count := range kept {
		t.leave(file, "keeps its own spelling of "+text.Count(count, "rule")+" that the declaration now has too",
			"a change to the declaration leaves those in force; after `dotpack apply`, delete each that it did not call lost")
	}
	result.Resources = append(result.Resources, described)
}

// spreadWarnings says where a host's rules will change what another host permits, since a rule is for every host.
func (j *job) spreadWarnings() []diag.Problem {
	const named = 4
	if !j.options.Permissions {
		return nil
	}
	hostsOf, allows := map[rule][]string{}, j.newRules().Allow
	if narrowed := j.before.rulesEntry(); narrowed.Hosts != nil {
		for _, allowed := range narrowed.Permissions.Allow {
			hostsOf[rule{permission.Allow, allowed}] = j.w.Registry.Expand(narrowed.Hosts)
		}
		allows = slices.Concat(narrowed.Permissions.Allow, allows)
	}
	for _, found := range j.rules {
		hostsOf[found.rule] = sets.Union(hostsOf[found.rule], []string{found.host})
	}
	at := diag.Position{File: j.w.Declaration}
	var warnings []diag.Problem
	for _, name := range j.hosts {
		var gained, beaten []string
		for _, allowed := range allows {
			if !slices.Contains(hostsOf[rule{permission.Allow, allowed}], name) {
				gained = append(gained, allowed)
			}
		}
		for _, own := range j.rules {
			isOthers := func(other foundRule) bool { return !slices.Contains(hostsOf[other.rule], name) }
			if own.host == name && slices.ContainsFunc(j.rules, func(other foundRule) bool {
				return isStricter(other.decision, own.decision) && isOthers(other) && covers(other.text, own.text)
			}) {
				beaten = append(beaten, string(own.decision)+" "+own.text)
			}
		}
		host, _ := j.w.Registry.Host(name)
		if gained != nil && len(host.Writes(schema.KindPermission, j.w.Scope, j.w.Root)) > 0 {
			warnings = append(warnings, diag.Problem{
				Position: at,
				Message: fmt.Sprintf("after an apply, %s may do without asking what only other hosts allow: %s",
					name, text.Some(gained, named)),
				Mend: "before you apply, delete from permissions.allow what is not for every host",
			})
		}
		if beaten != nil {
			warnings = append(warnings, diag.Problem{
				Position: at,
				Message: fmt.Sprintf("after an apply, another host's stricter rule would beat these of %s: %s",
					name, text.Some(sets.Unique(beaten), named)),
				Mend: "before you apply, delete from permissions what is not for every host",
			})
		}
	}
	return warnings
}

// covers reports whether a rule matches what another is about, with the other's wildcards taken as text.
func covers(wide, narrow string) bool {
	outer, _ := permission.Parse(wide) // both were parsed when they were found
	inner, _ := permission.Parse(narrow)
	call := permission.Call{Tool: inner.Tool, Subject: inner.Specifier}
	if pattern, ok := inner.Command(); ok {
		call.Subject = pattern.Glob
	}
	return wide == narrow || outer.Matches(call, permission.Folders{Project: "/p", Working: "/p", Home: "/h"})
}
