//go:build realhosts

package realhost_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/realhost"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// packedStarter packs what `dotpack new` makes, and a server and a guard of its tool that record what they are given.
func packedStarter(t *testing.T, format string) *testenv.Project {
	t.Helper()
	project := newProject(t, nil)
	project.Must(0, "new", "overlay", "kit")
	for _, kind := range []string{"skill", "agent", "rule", "command", "hook", "memory", "mcp-server"} {
		project.Must(0, "new", kind, "my-"+kind, "--overlay", "kit")
	}
	testenv.Write(t, project.Dir, testenv.Tree{
		"kit/mcp-servers/wiki.mcp.json": `{"command": "canary", "args": ["mcp", "wiki"], "env": {"KEY": "${WIKI_TOKEN}"}}`,
		"kit/hooks/wiki.hook.json": `{"event": "PreToolUse", "matcher": "mcp__wiki__drop",
			"command": "echo CANARY_\"KEPT\" >&2; exit 2"}`,
	})
	project.Must(0, "pack", "kit", "--as", format, "--out", "dist")
	return project
}

func TestHostsInstallAndLoadAPack(t *testing.T) {
	t.Parallel()
	realhost.Each(t, func(t *testing.T, host *realhost.Host) {
		isClaude := host.Name == "claude-code"
		format, command, tool := "gemini-extension", "my-command", "mcp_%s_%s"
		if isClaude {
			format, command, tool = "claude-plugin", "kit:my-command", "mcp__plugin_kit_%s__%s"
		}
		project := packedStarter(t, format)
		r := host.In(t, project).Approve().AutoApprove()
		r.Env = append(r.Env, "WIKI_TOKEN=CANARY_TOKEN")
		if isClaude {
			r.Subcommand("plugin", "validate", "./dist")
			r.Subcommand("plugin", "validate", filepath.Join("dist", ".claude-plugin", "plugin.json"))
			r.Subcommand("plugin", "marketplace", "add", "./dist")
			r.Subcommand("plugin", "install", "kit@kit")
		} else {
			r.Subcommand("extensions", "install", "./dist", "--consent", "--skip-settings")
		}
		push := realhost.Call{Tool: host.Shell.Tool, Args: realhost.Args{"command": "echo git push --force"}}
		greet := realhost.Call{Tool: fmt.Sprintf(tool, "my-mcp-server", "greet"), Args: realhost.Args{"name": "CANARY"}}
		drop := realhost.Call{Tool: fmt.Sprintf(tool, "wiki", "drop"), Args: realhost.Args{}}
		result := r.Command(command, "CANARY_ARGUMENT", host.Shell, push, greet, drop)
		for _, text := range []string{
			"Say what the agent should do with: CANARY_ARGUMENT", "Say what my-skill does", "should be handed to my-agent",
			"Hello, CANARY.", realhost.ShellOutput, "Do not push with force.", "CANARY_KEPT",
		} {
			result.RequestWith(text)
		}
		result.Want(realhost.Pong("wiki"), 0)
		if started := result.Started("wiki"); len(started) == 0 || started[0].Env["KEY"] != "CANARY_TOKEN" {
			t.Errorf("the server did not get its variable: %+v", started)
		}
		if has := strings.Contains(result.Requests[0].Text, "Keep it short, since it is always loaded"); has == isClaude {
			t.Errorf("the memory arrived: %v", has)
		}
	}, "claude-code", "gemini-cli")
}
