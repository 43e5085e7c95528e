package adapters

import (
	"bytes"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/guard/line"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// The bridge has two hooks of its own on a host: one enforces rules, and one tells the user that dotpack is missing.
// Each serves many resources, so it is claimed for the host.

// ruleHook returns the hook that enforces the rule file of spec before every tool call, or why the host cannot have
// it. Any number of resources may want it: it exists once, and is required if any of them requires it.
func (j *job) ruleHook(t *target, spec line.Spec) ([]state.Want, loss) {
	if t.Hooks.Bridge.Name == "" || !t.hasEvent(schema.Hook{Event: beforeTool}) {
		return nil, loss{LossGuard, "the bridge, which " + t.Name + " cannot call before a tool"}
	}
	spec.Event = beforeTool
	wants := j.ownHook(t, "dotpack-rules", "", j.inScope(t, spec))
	if wants == nil {
		return nil, loss{LossGuard, j.noPlace(t, schema.KindHook)}
	}
	j.ruleHooks = append(j.ruleHooks, ruleHookRequest{t.Name, spec.Required, wants})
	return wants, loss{}
}

// ruleHookRequest is one resource's need for a host's rule hook.
type ruleHookRequest struct {
	host     string
	required bool
	wants    []state.Want
}

// ownHook returns the wants for a hook of the bridge itself, or nil if the host has no place for it in this scope.
func (r *renderer) ownHook(t *target, name, matcher string, spec line.Spec) []state.Want {
	at := t.resolved[schema.KindHook]
	if at.Path == "" {
		return nil
	}
	if r.Scope == schema.ScopeLocal {
		name += ".local"
	}
	d := &draft{target: t, place: at.Place, realPlace: at.real}
	r.skipOn(d, func(*target) bool { return true }) // the call is in this host's terms, and they have their own
	spec.Skip = strings.Join(d.skip.variables, " ")
	event, _ := t.Hooks.Events.Native(spec.Event)
	handler := slices.Concat(t.Hooks.Fixed, t.lineFields(spec), d.skip.fields)
	j := job{renderer: r, Resource: &schema.Resource{Kind: schema.KindHost, Name: t.Name}}
	err := j.placeGroups(d, name, name, addHandler(nil, event, matcher, handler, line.Program))
	if err != nil || r.Scope == schema.ScopeLocal && j.touchesShared(d) {
		return nil
	}
	for i := range d.wants {
		d.wants[i].Resource, d.wants[i].Hosts = j.Resource.ID(), []string{t.Name}
	}
	return d.wants
}

// settleOwnHooks keeps one rule hook for each host, and adds the notice for each host that calls the bridge.
// It also returns those hosts.
func (r *renderer) settleOwnHooks(jobs []job, wants []state.Want) (_ []state.Want, callers []string) {
	var requests []ruleHookRequest
	for i := range jobs {
		requests, callers = append(requests, jobs[i].ruleHooks...), append(callers, jobs[i].bridgedOn...)
	}
	for _, t := range r.targets {
		var kept []state.Want
		for _, request := range requests {
			if request.host != t.Name {
				continue
			}
			// A resource that was left out after all has not brought its wants. The last of them is the hook itself.
			hook, count := request.wants[len(request.wants)-1], len(wants)
			wants = slices.DeleteFunc(wants, func(w state.Want) bool { return isSameWant(&w, &hook) })
			if len(wants) < count && (kept == nil || request.required) {
				kept = []state.Want{hook}
			}
		}
		wants = append(wants, kept...)
		if kept != nil {
			callers = append(callers, t.Name)
		}
		if slices.ContainsFunc(r.targets, func(other *target) bool {
			return slices.Contains(callers, other.Name) && r.guardOwner(other) == t
		}) {
			wants = append(wants, r.noticeHook(t)...)
		}
	}
	return wants, callers
}

// noticeHook returns the hook that tells the user when the bridge is absent, if the host can show that.
// A plugin tells them itself.
func (r *renderer) noticeHook(t *target) []state.Want {
	spec, table := line.Spec{Host: t.Hooks.Bridge.Name, Event: "SessionStart"}, t.Hooks
	if table.Plugin != "" || !t.hasEvent(schema.Hook{Event: spec.Event}) || t.fallback(spec).Answer == "" {
		return nil
	}
	matcher := "startup"
	if table.Triggers == TriggersIgnored {
		matcher = ""
	}
	return r.ownHook(t, "dotpack-notice", matcher, spec)
}

func isSameWant(a, b *state.Want) bool {
	return a.Resource == b.Resource && a.Path == b.Path && slices.Equal(a.Key, b.Key) &&
		bytes.Equal(a.File.Data, b.File.Data) && value.Equal(a.Value, b.Value)
}
