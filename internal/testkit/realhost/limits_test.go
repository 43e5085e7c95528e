//go:build realhosts

package realhost_test

import (
	"path/filepath"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/realhost"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestServersKeepTheirLimits(t *testing.T) {
	t.Parallel()
	const servers = `
mcp: [name=string]: {command: "canary", args: ["mcp", name]}
mcp: off: enabled: false
mcp: moved: cwd: "my tools"
mcp: denying: tools: deny: ["drop"]
mcp: allowing: tools: allow: ["ping"]
`
	try := func(t *testing.T, host *realhost.Host, declared ...string) {
		project := newProject(t, testenv.Tree{"dotpack.cue": hostsField(declared...) + servers, "my tools/keep": ""})
		applied := apply(t, project)
		r := host.In(t, project).Approve().AutoApprove()
		steps := []realhost.Step{
			r.Tool("control", "moved", "drop"), r.Tool("kept", "denying", "ping"), r.Tool("denied", "denying", "drop"),
		}
		stopped := []string{"denied"}
		if !applied.omits(host.Name, "mcp-server/allowing") {
			steps = append(steps, r.Tool("allowed", "allowing", "ping"), r.Tool("unlisted", "allowing", "drop"))
			stopped = append(stopped, "unlisted")
		} else if len(declared) == 1 && host.Name != "claude-code" && host.Name != "opencode" {
			t.Error("the server with a list of allowed tools is left out")
		}
		result := r.Try(steps...).WantStopped(stopped...)
		if len(result.Started("off")) > 0 || len(stopped) == 1 && len(result.Started("allowing")) > 0 {
			t.Errorf("a server started that must not: %+v", result.Servers)
		}
		if dir := result.Server("moved").Dir; dir != filepath.Join(project.Dir, "my tools") {
			t.Errorf("the server started in %s", dir)
		}
	}
	realhost.Each(t, func(t *testing.T, host *realhost.Host) {
		if host.Ping == nil {
			t.Skip("it has no servers")
		}
		try(t, host, host.Name)
	})
	t.Run("in the entry of another host", func(t *testing.T) {
		t.Parallel()
		try(t, realhost.Named(t, "copilot-cli"), "claude-code", "copilot-cli")
	})
}

func TestBridgeKeepsASubagentToItsTools(t *testing.T) {
	t.Parallel()
	project := newProject(t, testenv.Tree{
		"dotpack.cue": hostsField("codex") + `bridge: "auto", overlays: team: source: "./team"
mcp: "my-db": {command: "canary", args: ["mcp", "my-db"]}`,
		"team/agents/scout.md": "---\ndescription: Looks\ntools: Read, Grep, Glob, mcp__my-db__ping\n---\nLook.\n",
		"read.txt":             "CANARY_READ\n",
	})
	apply(t, project)
	r := realhost.Named(t, "codex").In(t, project).OnPath(testenv.Binary(t)).Approve().AutoApprove()
	parent := []realhost.Step{
		r.Sh("parent runs", "canary mark parent", realhost.Marked("parent")), r.WriteFile("parent writes", "a.txt", "a\n"),
	}
	r.Try(append(parent, r.Delegate("scout",
		r.ReadFile("read", "read.txt", "CANARY_READ"),
		r.Sh("search", "grep -c READ read.txt | tr 1 Z", realhost.Shown("\nZ")),
		r.Tool("ping", "my-db", "ping"), r.Tool("drop", "my-db", "drop"),
		r.Sh("run", "canary mark run", realhost.Marked("run")), r.WriteFile("write", "b.txt", "b\n"),
		r.Sh("redirect", "cat read.txt > c.txt", r.Holds("c.txt", "CANARY")),
	)...)...).WantStopped("drop", "run", "write", "redirect")
}

func TestPluginsGuardMatchesItsServer(t *testing.T) {
	t.Parallel()
	project := newProject(t, testenv.Tree{
		"dotpack.cue":                    hostsField("claude-code") + `overlays: kit: {source: "./kit", prefix: "k-"}`,
		"kit/.claude-plugin/plugin.json": `{"name": "kit"}`,
		"kit/.mcp.json":                  `{"db": {"command": "canary", "args": ["mcp", "db"]}}`,
		"kit/hooks/hooks.json": `{"hooks": {"PreToolUse": [
			{"matcher": "mcp__plugin_kit_db__drop", "hooks": [{"type": "command", "command": "exit 2"}]}]}}`,
	})
	apply(t, project)
	r := realhost.Named(t, "claude-code").In(t, project).Approve().AutoApprove()
	r.Try(r.Tool("ping", "k-db", "ping"), r.Tool("drop", "k-db", "drop")).WantStopped("drop")
}
