// Package bridge is the runtime of `dotpack bridge`. It puts a host's hook input into Claude Code's form, runs a hook
// or enforces a rule file on it, and spells the answer as that host needs. What differs between hosts is in their
// tables. It runs before every tool call, so it evaluates no CUE, opens no workspace and uses no network.
package bridge

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/guard/line"
	"github.com/dotpack/dotpack/value"
)

const beforeTool = "PreToolUse"

// Process is what the host started the bridge with.
type Process struct {
	Stdin io.Reader
	Env   []string
	Dir   string
}

func (p Process) getenv(name string) string {
	for _, pair := range slices.Backward(p.Env) {
		key, text, _ := strings.Cut(pair, "=")
		// On Windows a name has no case, and Git Bash passes ProgramFiles on in capitals.
		if key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return text
		}
	}
	return ""
}

// request is one call of the bridge.
type request struct {
	line.Spec
	Process
	hosts *adapters.Registry
	host  *adapters.Host
	table adapters.Bridge

	input   value.Map // in canonical form, but for the tool's name and arguments
	project string
	// isStrict is set while a failure must refuse the tool call.
	isStrict bool
}

// Run answers the call that words describe. The answer is the host's JSON, or empty if there is nothing to say.
// The only error is [line.ErrUnknown], before any input is read; any other failure becomes an answer.
func Run(ctx context.Context, hosts *adapters.Registry, words []string, p Process) ([]byte, error) {
	spec, err := line.FromWords(words)
	if err != nil {
		return nil, err
	}
	host, isKnown := hosts.Host(spec.Host)
	if !isKnown || host.Hooks.Bridge.Name == "" {
		return nil, fmt.Errorf("%w: no host is named %q", line.ErrUnknown, spec.Host)
	}
	r := request{Spec: spec, Process: p, hosts: hosts, host: host, table: host.Hooks.Bridge, isStrict: spec.Required}
	var output []byte
	for _, answer := range r.spell(r.decide(ctx)) {
		if len(answer) > 0 {
			output = append(append(output, value.JSON(answer)...), '\n')
		}
	}
	return output, nil
}

// canonical returns the host that hooks and rules are written for.
func (r *request) canonical() *adapters.Host {
	hosts := r.hosts.Hosts()
	return hosts[slices.IndexFunc(hosts, func(host *adapters.Host) bool { return host.Canonical })]
}

func (r *request) decide(ctx context.Context) (v verdict) {
	defer func() {
		if fault := recover(); fault != nil {
			v = r.failed(fmt.Errorf("internal fault: %v", fault))
		}
	}()
	err := r.readInput()
	if r.Rules == "" && r.Run == "" {
		return verdict{}
	}
	r.project = r.findProject()
	if r.Rules != "" {
		v, err = r.enforce(err)
	} else if err == nil {
		v, err = r.runHook(ctx)
	}
	if err != nil {
		v.add(r.failed(err))
	}
	return v
}

// failed is the verdict when the bridge cannot do its job. It refuses only before a tool call.
func (r *request) failed(err error) verdict {
	if r.isStrict && r.Event == beforeTool {
		return verdict{block: "dotpack refused this call, since a guard could not check it: " + err.Error()}
	}
	return verdict{notice: "dotpack could not run a guard or hook on " + r.Event + ": " + err.Error()}
}
