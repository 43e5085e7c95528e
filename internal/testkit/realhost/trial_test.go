//go:build realhosts

package realhost_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/testkit/realhost"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// lacking lists what a host has no form for. All else must work, whatever the plan says.
var lacking = map[string][]string{
	"codex": {"mcp-server/feed"},
	"pi":    {"agent/helper", "mcp-server/wiki", "mcp-server/docs", "mcp-server/feed", "mcp-server/kit"},
}

// trial is one host, with everyKind installed.
type trial struct {
	t       *testing.T
	host    *realhost.Host
	table   *adapters.Host
	project *testenv.Project
	store   string
	applied outcome
	runner  *realhost.Runner
	result  *realhost.Result
}

// spawn runs the subagent while dotpack is not on PATH, where the live hook must not stop the turn.
func (r *trial) spawn() {
	r.t.Helper()
	if slices.Contains(lacking[r.host.Name], "agent/helper") {
		r.runner.Prompt("hello").Want("CANARY_LIVE", 0)
		return
	}
	r.runner.Subagent("helper").Want("CANARY_AGENT", 1).Want("CANARY_LIVE", 0)
}

// work runs the command, in which the model uses each sort of tool, and checks all that one turn can show.
func (r *trial) work() *realhost.Result {
	r.t.Helper()
	calls := []realhost.Call{r.host.Shell}
	if r.host.Read != nil {
		calls = append(calls, r.host.Read(filepath.Join(r.project.Dir, "src", "main.go")))
	}
	if r.host.Ping != nil {
		calls = append(calls, r.host.Ping("wiki"))
	}
	r.result = r.runner.OnPath(testenv.Binary(r.t)).Command("greet", "one two", calls...)
	r.result.RequestWith(realhost.ShellOutput)
	if r.host.Read != nil {
		r.result.RequestWith("package main")
	}
	defer func() {
		if r.t.Failed() {
			r.t.Logf("warnings: %v\n%s", r.applied.Warnings, r.result.Output)
		}
	}()
	r.checkText()
	r.checkScopedRule()
	r.checkServers()
	r.checkHooks()
	return r.result
}

// once checks how often a resource showed, and reports whether it did.
func (r *trial) once(resource string, count int) bool {
	r.t.Helper()
	want, lacks := 1, slices.Contains(lacking[r.host.Name], resource)
	if lacks {
		want = 0
	}
	if lacks != r.applied.omits(r.host.Name, resource) {
		r.t.Errorf("%s: the plan's losses are %v", resource, r.applied.Losses)
	}
	if count != want && (count != 2 || !r.applied.warnsOfTwice(r.host.Name, resource)) {
		r.t.Errorf("%s showed %d times, want %d", resource, count, want)
	}
	return count > 0
}

func (r *trial) checkText() {
	r.t.Helper()
	r.once("memory/team", r.result.Count("CANARY_MEMORY"))
	r.once("rule/always", r.result.Count("CANARY_ALWAYS"))
	r.once("skill/demo", r.result.Count("CANARY_SKILL"))
	r.once("agent/helper", r.result.Count("CANARY_OFFER"))
	switch {
	case r.host.TerminalFlag != "":
		r.once("command/greet", r.runner.Type("/greet one two").Count("CANARY_COMMAND <one two>"))
	case r.table.Commands.Arguments == "": // the typed line arrives beside the text
		r.once("command/greet", r.result.Count("CANARY_COMMAND <"))
		r.result.RequestWith("greet one two")
	default:
		r.once("command/greet", r.result.Count("CANARY_COMMAND <one two>"))
	}
	if r.table.Hooks.AddsContext {
		r.once("hook/dotpack-prompt", strings.Count(r.opening(), "CANARY_LIVE"))
	}
}

// opening returns the text of the turn's first request, leaving aside those for a title.
func (r *trial) opening() string { return r.result.RequestWith("CANARY_SKILL").Text }

// checkScopedRule wants the rule held back until a matching file is read, or else a line that leads to it.
func (r *trial) checkScopedRule() {
	r.t.Helper()
	if strings.Contains(r.opening(), "CANARY_SCOPED") {
		r.t.Error("the scoped rule is always on")
	}
	if r.table.Rules.GlobKey == "paths" {
		r.once("rule/scoped", r.result.Count("CANARY_SCOPED"))
		return
	}
	pointer := regexp.MustCompile("src/\\*\\*/\\*\\.go.*?['`]([^'`]*scoped[^'`]*\\.md)")
	lines := pointer.FindAllStringSubmatch(r.opening(), -1)
	if r.table.Rules.GlobKey != "" { // the line in the shared memory is for hosts without rule files
		lines = slices.DeleteFunc(lines, func(line []string) bool { return strings.Contains(line[1], "scoped-rules/") })
	}
	r.once("rule/scoped", len(lines))
	for _, line := range lines {
		file := strings.Replace(line[1], "~", r.project.Home, 1)
		if !filepath.IsAbs(file) {
			file = filepath.Join(r.project.Dir, file)
		}
		if data, err := os.ReadFile(file); !strings.Contains(string(data), "CANARY_SCOPED") {
			r.t.Errorf("%q does not lead to the rule: %v", line[0], err)
		}
	}
}

func (r *trial) checkServers() {
	r.t.Helper()
	for name, isRight := range map[string]func(realhost.Server) bool{
		"wiki": func(s realhost.Server) bool {
			return slices.Equal(s.Args, []string{"two words"}) && s.Env["WIKI_TOKEN"] == secret &&
				r.result.Count(realhost.Pong("wiki")) > 0
		},
		"docs": func(s realhost.Server) bool {
			return s.Transport == "http" && s.Headers.Get("Authorization") == "Bearer "+secret
		},
		"feed": func(s realhost.Server) bool { return s.Transport == "sse" },
		"kit":  func(s realhost.Server) bool { return slices.Equal(s.Args, []string{r.pluginRoot() + "/data"}) },
	} {
		if started := r.result.Started(name); r.once("mcp-server/"+name, len(started)) && !isRight(started[0]) {
			r.t.Errorf("server: %+v", started[0])
		}
	}
}

func (r *trial) checkHooks() {
	r.t.Helper()
	fired := r.result.Fired("shell")
	if r.once("hook/shell", len(fired)) && !strings.Contains(fired[0].Stdin, "echo CANARY_") {
		r.t.Errorf("the hook's stdin lacks the command: %s", fired[0].Stdin)
	}
	if r.host.Ping != nil {
		r.once("hook/served", len(r.result.Fired("served")))
	}
	if fired := r.result.Fired("edits"); len(fired) > 0 {
		r.t.Errorf("a hook fired for another tool: %s", fired[0].Stdin)
	}
	fired = r.result.Fired("kit")
	if r.once("hook/kit-", len(fired)) && fired[0].Env["CLAUDE_PLUGIN_ROOT"] != r.pluginRoot() {
		r.t.Errorf("the plugin's root is %q", fired[0].Env["CLAUDE_PLUGIN_ROOT"])
	}
}

func (r *trial) pluginRoot() string { return filepath.Join(r.store, "overlays", "kit") }
