package agent

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/schema"
)

// Declared turns the agents of a declaration in the given scope into resources.
// recorded reports whether the ledger has claims for an id. Such an agent is unavailable, and stays
// as recorded, if its spec is absent and may lie outside the repository.
func (r *Resolver) Declared(
	config *schema.Config, scope schema.Scope, policy *Policy, recorded func(schema.ID) bool,
) (resources []*schema.Resource, unavailable []schema.ID, warnings []diag.Problem, err error) {
	if len(config.Agents) == 0 {
		return nil, nil, nil, nil
	}
	root, err := r.repository()
	if err != nil {
		return nil, nil, nil, err
	}
	var errs []error
	known, size := searches{}, 0
	for _, entry := range config.Agents {
		at := entryRef{config.Locate("agents", entry.Name), schema.NewID(schema.KindAgent, entry.Name)}
		found, err := r.lookup(entry, known)
		if missing, ok := errors.AsType[*NotFoundError](err); ok && recorded(at.id) && r.mayLieOutside(root, missing) {
			unavailable = append(unavailable, at.id)
			warnings = append(warnings, at.problem(
				fmt.Sprintf("the spec of agent %q is not on this machine, so the agent stays as recorded", entry.Name),
				"add the spec to the repository, or remove the entry to uninstall the agent"))
			continue
		}
		if err != nil {
			errs = append(errs, at.attach(err))
			continue
		}
		if scope == schema.ScopeProject && !disk.Within(root, found.resolved) {
			warnings = append(warnings, at.problem(
				fmt.Sprintf("the spec of agent %q lies outside the repository, so other clones cannot update the agent",
					entry.Name),
				"copy the spec into the repository, or move the entry to dotpack.local.cue"))
		}
		shown, err := r.load(found, entry, policy)
		size += shown.specBytes + len(shown.Text)
		if size > limit.PromptBytes {
			return nil, nil, warnings, at.problem(
				fmt.Sprintf("with agent %q, the specs and prompts of the declared agents pass the limit of %d MiB",
					entry.Name, limit.PromptBytes>>20),
				"declare fewer agents that share a long spec or prompt row")
		}
		warnings, errs = append(warnings, shown.Warnings...), append(errs, err)
		resources = append(resources, &schema.Resource{
			Kind: schema.KindAgent, Name: entry.Name, Hosts: entry.Hosts, Source: diag.Position{File: found.resolved},
			Description: shown.Description, Body: shown.Text, Model: shown.Model, Tools: shown.Tools,
		})
	}
	if err := errors.Join(errs...); err != nil {
		return nil, nil, warnings, err
	}
	return resources, unavailable, warnings, nil
}

// searches lets the entries of one scope share a search.
type searches map[schema.Scope]*search

// lookup finds the spec of an entry, whatever the working directory. Its names are exact.
func (r *Resolver) lookup(entry schema.Agent, known searches) (Agent, error) {
	if isPath(entry.Spec) {
		return r.byPath(r.declarationDir(), entry.Spec)
	}
	if known[entry.Scope] == nil {
		s, err := r.newSearch(r.declarationDir(), entry.Scope)
		if err != nil {
			return Agent{}, err
		}
		known[entry.Scope] = s
	}
	return known[entry.Scope].exact(cmp.Or(entry.Spec, entry.Name))
}

// repository returns the real root of the declaration's repository, or its folder if it has none.
func (r *Resolver) repository() (string, error) {
	roots, err := r.repositories(r.declarationDir())
	if len(roots) > 0 {
		return roots[0], err
	}
	root, _, err := disk.Resolve(r.FS, r.declarationDir())
	return root, err
}

// mayLieOutside reports whether a missing spec was looked for outside the repository.
// A folder of its name inside shows that it belongs there.
func (r *Resolver) mayLieOutside(root string, missing *NotFoundError) bool {
	outside := missing.resolved != "" && !disk.Within(root, missing.resolved)
	for _, folder := range missing.Searched {
		if folder.resolved == "" {
			continue
		}
		dir, info, err := disk.ResolveFrom(r.FS, folder.resolved, missing.Name)
		inside := disk.Within(root, dir)
		if err != nil || inside && info != nil {
			return false
		}
		outside = outside || !inside
	}
	return outside
}
