package cost

import (
	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// kinds has the kinds whose cost can be known. A server's tools and a hook's output exist only once they run.
var kinds = map[schema.Kind]func(*adapters.Host, schema.Scope, *schema.Resource) int{
	schema.KindSkill:   skill,
	schema.KindAgent:   agent,
	schema.KindCommand: command,
	schema.KindRule:    rule,
	schema.KindMemory:  memory,
}

func skill(host *adapters.Host, scope schema.Scope, r *schema.Resource) int {
	if isManual(r) && obeysManual(host) {
		return 0
	}
	return listed(host, scope, r)
}

func agent(host *adapters.Host, scope schema.Scope, r *schema.Resource) int {
	return listed(host, scope, r)
}

func command(host *adapters.Host, scope schema.Scope, r *schema.Resource) int {
	if host.Canonical && !isManual(r) || host.Commands.AsSkill && !obeysManual(host) {
		return listed(host, scope, r)
	}
	return 0
}

func rule(_ *adapters.Host, _ schema.Scope, r *schema.Resource) int {
	switch {
	case len(r.Globs) > 0 || r.Activation == schema.ActivationManual:
		return 0
	case r.Activation == schema.ActivationRequest:
		return Tokens(r.Description)
	}
	return Tokens(r.Body)
}

func memory(_ *adapters.Host, _ schema.Scope, r *schema.Resource) int {
	if r.Dir != "" {
		return 0
	}
	return Tokens(r.Body)
}

func listed(host *adapters.Host, scope schema.Scope, r *schema.Resource) int {
	if len(host.Reads(host.StoredAs(r.Kind), scope, state.Root{})) == 0 {
		return 0
	}
	return Tokens(r.Name) + Tokens(r.Description)
}

func isManual(r *schema.Resource) bool {
	isOn, _ := kind.Flag(r.Fields.Get("disable-model-invocation"))
	return isOn
}

func obeysManual(host *adapters.Host) bool { return host.Skills.Manual || host.Skills.ManualFile != "" }
