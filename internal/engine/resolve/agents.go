package resolve

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/source/agent"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// AgentResolver returns the resolver for the registries of a declaration, which may be nil.
func AgentResolver(w *workspace.Workspace, config *schema.Config) *agent.Resolver {
	resolver := &agent.Resolver{
		FS: w.ReadGuard(), WorkDir: w.Dir, Home: w.Home, AgentsHome: w.AgentsHome, Getenv: w.Getenv,
	}
	if config != nil {
		resolver.DeclarationDir, resolver.Registries = filepath.Dir(w.Declaration), config.Scopes
	}
	return resolver
}

// ShowAgent composes the agent that a command-line argument means, as the declaration would install it.
// The declaration may be nil.
func ShowAgent(
	ctx context.Context, w *workspace.Workspace, config *schema.Config, argument string, scope schema.Scope,
) (agent.Shown, error) {
	policy, warnings, err := PromptPolicy(ctx, w)
	if err != nil {
		return agent.Shown{}, err
	}
	var entries []schema.Agent
	if config != nil {
		entries = config.Agents
	}
	shown, err := AgentResolver(w, config).Show(argument, scope, entries, policy)
	shown.Warnings = append(warnings, shown.Warnings...)
	return shown, err
}

// PromptPolicy returns the guidance in force here. It reads only manifests and pins, and never the
// network, since a host may ask on every turn. Without a declaration it has the starter rows.
func PromptPolicy(ctx context.Context, w *workspace.Workspace) (*agent.Policy, []diag.Problem, error) {
	if !w.Declared {
		policy, err := agent.New(nil)
		return policy, nil, err
	}
	declarations, err := w.Load()
	if err != nil {
		return nil, nil, err
	}
	r := &resolver{Resolved: &Resolved{View: w.View(w.FS, &state.Ledger{})}, w: w, request: Request{Sources: Cached}}
	if r.recordedPins, err = readPins(w, declarations); err != nil {
		return nil, nil, err
	}
	for _, config := range []*schema.Config{declarations.Config, declarations.Personal} {
		if config == nil {
			continue
		}
		if _, err := r.openLayer(ctx, config, config == declarations.Personal); err != nil {
			return nil, nil, err
		}
	}
	policy, warnings, err := r.promptPolicy()
	return policy, append(r.Warnings, warnings...), err
}

// promptPolicy returns the policy of the innermost layer that is open, over the overlays of all that are.
func (r *resolver) promptPolicy() (*agent.Policy, []diag.Problem, error) {
	var rows []agent.Overlay
	var warnings []diag.Problem
	for _, l := range r.Layers {
		overlays, problems, err := overlay.Manifests(l.input)
		if err != nil {
			return nil, nil, err
		}
		for _, o := range overlays {
			rows = append(rows, agent.Overlay{Name: o.Name, Rows: o.Prompts})
		}
		warnings = append(warnings, problems...)
	}
	slices.Reverse(rows)
	policy, err := agent.New(r.Layers[len(r.Layers)-1].Config, rows...)
	return policy, warnings, err
}

func (r *resolver) declaredAgents(l *Layer) ([]*schema.Resource, error) {
	if len(l.Config.Agents) == 0 {
		return nil, nil
	}
	policy, _, err := r.promptPolicy() // resolving the overlays gives the same warnings
	if err != nil {
		return nil, err
	}
	resolver := AgentResolver(r.w, l.Config)
	resolver.WorkDir = resolver.DeclarationDir // a plan is the same from every subfolder
	agents, unavailable, warnings, err := resolver.Declared(l.Config, r.scopeOf(l), policy, r.View.IsRecorded)
	warnings, err = r.w.WithoutQuotes(warnings, err)
	r.Warnings = append(r.Warnings, warnings...)
	// An overlay that cannot be read may have added to an agent's prompt.
	overlays, _, _ := overlay.Manifests(l.input) // the policy came from them
	unreadable := slices.IndexFunc(overlays, isUnavailable)
	agents = slices.DeleteFunc(agents, func(resource *schema.Resource) bool {
		id := resource.ID()
		switch {
		case !r.mayRead(resource.Source.File):
		case unreadable >= 0 && r.View.IsRecorded(id):
			r.Warnings = append(r.Warnings, diag.Problem{
				Position: l.Config.Locate("agents", resource.Name), Resource: string(id),
				Message: fmt.Sprintf(
					"%s stays as recorded, since the overlay %q may add to its prompt and cannot be read",
					id, overlays[unreadable].Name),
				Mend: "see the warning about that overlay",
			})
		default:
			r.Origins = append(r.Origins, Origin{
				What: "the spec of " + string(id), Location: resource.Source.File, Personal: l.Personal,
			})
			return false
		}
		unavailable = append(unavailable, id)
		return true
	})
	for _, id := range unavailable {
		r.unavailableEntries[id] = true
	}
	return agents, err
}

func (r *resolver) scopeOf(l *Layer) schema.Scope {
	if l.Personal {
		return schema.ScopeLocal
	}
	return r.w.Scope
}

// liveHosts returns the hosts that get the per-turn prompt hook, and warns of those that cannot.
func (r *resolver) liveHosts(l *Layer) []string {
	if !l.Config.Prompts.Live {
		return nil
	}
	var able, unable []string
	for _, name := range l.Hosts {
		if host, _ := r.w.Registry.Host(name); host.Hooks.AddsContext {
			able = append(able, name)
		} else {
			unable = append(unable, name)
		}
	}
	if len(unable) > 0 {
		r.Warnings = append(r.Warnings, diag.Problem{
			Position: l.Config.Locate("prompts", "live"),
			Message:  "live prompts do not reach " + strings.Join(unable, ", ") + ", where a hook cannot add to a turn",
			Mend:     "give an agent a mode to put the guidance in its own prompt",
		})
	}
	return able
}
