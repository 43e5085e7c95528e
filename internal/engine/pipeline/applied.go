package pipeline

import (
	"cmp"
	"slices"

	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/internal/host/cost"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// Applied is a workspace with its files and its ledger as an apply would leave them. Two can be compared,
// whether or not their output is committed or in step.
type Applied struct {
	*workspace.Workspace
	Ledger *state.Ledger
	// Resolved is nil if the files are taken as they stand.
	Resolved *resolve.Resolved
}

// Preview returns the workspace as `apply --force` would leave it. It writes nothing.
func Preview(w *workspace.Workspace, resolved *resolve.Resolved) (*Applied, error) {
	found, err := Compare(w, resolved, resolve.Request{Force: true, NoSetup: true})
	if err != nil {
		return nil, err
	}
	applied, err := AsItStands(w.With(found.Writes...))
	if err == nil {
		applied.Resolved = resolved
	}
	return applied, err
}

// AsItStands returns the workspace with what its ledger records, for when its declaration cannot be resolved.
func AsItStands(w *workspace.Workspace) (*Applied, error) {
	ledger, err := w.ReadLedger()
	return &Applied{Workspace: w, Ledger: ledger}, err
}

// Resources returns the declared resources, if they were resolved.
func (a *Applied) Resources() []*schema.Resource {
	if a.Resolved == nil {
		return nil
	}
	return a.Resolved.Layers[0].Resources
}

// isSharedFunc returns the test for the files that everyone with this checkout has.
func (a *Applied) isSharedFunc() func(location string) bool {
	ignores := a.NewIgnores(a.FS)
	return func(location string) bool {
		return a.Repo != nil && disk.Within(a.Repo.Root(), location) && ignores.Rule(location, false) == nil
	}
}

// Tokens returns each host's standing cost, without the memory files that are only this person's.
func (a *Applied) Tokens(hosts []string) map[string]int {
	tokens, view, isShared := map[string]int{}, a.View(a.FS, a.Ledger), a.isSharedFunc()
	if a.Resolved != nil {
		tokens = a.Resolved.Tokens.ByHost()
	}
	owners := claims.IndexOwners(a.Ledger.Claims(), nil)
	counts := func(file string) bool {
		location, info := view.Find(file)
		return info != nil && (a.Root.User || owners[claims.At(view.Real(file), nil, "")] != nil || isShared(location))
	}
	for _, name := range hosts {
		host, known := a.Registry.Host(name)
		if !known {
			continue
		}
		for _, file := range host.AlwaysOn(a.Scope, a.Root, view, counts) {
			tokens[name] += cost.Tokens(text.LF(string(view.Bytes(file))))
		}
	}
	return tokens
}

// Rights returns the rules and settings in which the hosts' files differ. They count whoever wrote them,
// in the files that git carries. One that dotpack does not own has no resource.
func Rights(before, after *Applied, hosts []string) []Detail {
	owners := map[*scan.Item]*state.Claim{}
	f := detailFinder{
		declared: slices.Concat(after.Resources(), before.Resources()),
		resourceOf: func(item *scan.Item) (schema.ID, bool) {
			return cmp.Or(owners[item], &state.Claim{}).Resource, true
		},
	}
	old, now := before.Loader(owners), after.Loader(owners)
	for _, name := range hosts {
		host, known := after.Registry.Host(name)
		if !known {
			host, known = before.Registry.Host(name)
		}
		if known {
			f.compareRules(host, old(name, schema.KindPermission), now(name, schema.KindPermission))
			f.compareSettings(host, old(name, schema.KindSetting), now(name, schema.KindSetting))
		}
	}
	f.creditRules(before.Resources(), after.Resources())
	return append(f.joinedRules(), f.details...)
}

// Loader returns a function that lists what a host loads from dotpack's files and from those that git carries.
// It notes the claims of dotpack's own items in found.
func (a *Applied) Loader(found map[*scan.Item]*state.Claim) func(host string, k schema.Kind) []*scan.Item {
	files, isShared := scan.Open(a.FS, a.Registry, a.Root), a.isSharedFunc()
	view := a.View(a.FS, a.Ledger)
	owners := claims.IndexOwners(a.Ledger.Claims(), nil)
	return func(name string, k schema.Kind) []*scan.Item {
		host, known := a.Registry.Host(name)
		if !known {
			return nil
		}
		return slices.DeleteFunc(scan.Loaded(files, host, k), func(item *scan.Item) bool {
			found[item] = cmp.Or(item.Owner(owners, item.Path), item.Owner(owners, view.Real(item.Path)))
			return found[item] == nil && !a.Root.User && !isShared(item.Location)
		})
	}
}

// creditRules gives each rule to the resource that declares it, since on some hosts it lies in a file
// that all rules share.
func (f *detailFinder) creditRules(before, after []*schema.Resource) {
	declarers := map[plan.Action]map[string]schema.ID{plan.Delete: byRule(before), plan.Create: byRule(after)}
	for _, rule := range f.rules {
		words := wordsOfRule(rule.decision, rule.text)
		if declarers[rule.Action][words] == "" && rule.Resource.Kind() != schema.KindHost {
			declarers[rule.Action][words] = rule.Resource
		}
	}
	for i, rule := range f.rules {
		if id := declarers[rule.Action][wordsOfRule(rule.decision, rule.text)]; id != "" && rule.Resource != "" {
			f.rules[i].Resource = id
		}
	}
}

// byRule returns the resource that declares each rule, by its [wordsOfRule].
func byRule(resources []*schema.Resource) map[string]schema.ID {
	ids := map[string]schema.ID{}
	for _, r := range resources {
		if r.Permissions == nil {
			continue
		}
		for decision, texts := range map[permission.Decision][]string{
			permission.Deny: r.Permissions.Deny, permission.Ask: r.Permissions.Ask, permission.Allow: r.Permissions.Allow,
		} {
			for _, text := range texts {
				ids[wordsOfRule(decision, text)] = r.ID()
			}
		}
	}
	return ids
}
