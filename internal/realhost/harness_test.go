//go:build realhosts

package realhost_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/realhost"
	"github.com/dotpack/dotpack/internal/testenv"
)

// These tests plant each host's native files by hand, so they prove the harness and not dotpack.

const (
	plantedMemory = "CANARY_MEMORY\n"
	plantedSkill  = "---\nname: demo\ndescription: CANARY_SKILL\n---\nA body.\n"
	plantedAgent  = "---\nname: helper\ndescription: Helps out\n---\nCANARY_AGENT is your name.\n"
	plantedStdio  = `"local": {"command": "canary", "args": ["mcp", "local", "two words"], "env": {"PLANTED": "yes"}}`
)

func plantedCommand(placeholder string) string {
	return "---\nname: greet\ndescription: Greets\n---\nCANARY_COMMAND " + placeholder + "\n"
}

func plantedHooks(event, tool string) string {
	return `"hooks": {"` + event + `": [{"matcher": "` + tool + `", "hooks": [{"type": "command", "command": "canary hook guard"}]}]}`
}

// plantedServers takes the start of each remote entry, up to its address.
func plantedServers(key, stdio, http, sse string) string {
	const headers = `", "headers": {"X-Planted": "yes"}}`
	return `"` + key + `": {` + stdio +
		`, "remote": {` + http + `: "` + realhost.HTTPURL("remote") + headers +
		`, "events": {` + sse + `: "` + realhost.SSEURL("events") + headers + `}`
}

var typedServers = plantedServers("mcpServers", plantedStdio, `"type": "http", "url"`, `"type": "sse", "url"`)

var planted = map[string]struct {
	files   testenv.Tree
	lacks   []string
	command string // what a command given "one two" sends
}{
	"claude-code": {command: "CANARY_COMMAND one two", files: testenv.Tree{
		"CLAUDE.md":                    plantedMemory,
		".claude/skills/demo/SKILL.md": plantedSkill,
		".claude/agents/helper.md":     plantedAgent,
		".claude/commands/greet.md":    plantedCommand("$ARGUMENTS"),
		".claude/settings.json":        "{" + plantedHooks("PreToolUse", "Bash") + "}",
		".mcp.json":                    "{" + typedServers + "}",
	}},
	"codex": {command: "CANARY_COMMAND", lacks: []string{"sse"}, files: testenv.Tree{
		"AGENTS.md":                     plantedMemory,
		".agents/skills/demo/SKILL.md":  plantedSkill,
		".agents/skills/greet/SKILL.md": plantedCommand(""),
		".codex/agents/helper.toml":     "name = 'helper'\ndescription = 'Helps out'\ndeveloper_instructions = 'CANARY_AGENT'\n",
		".codex/hooks.json":             "{" + plantedHooks("PreToolUse", "Bash") + "}",
		".codex/config.toml": "[mcp_servers.local]\ncommand = 'canary'\nargs = ['mcp', 'local', 'two words']\nenv.PLANTED = 'yes'\n" +
			"[mcp_servers.remote]\nurl = '" + realhost.HTTPURL("remote") + "'\nhttp_headers.X-Planted = 'yes'\n",
	}},
	"gemini-cli": {command: "CANARY_COMMAND one two", files: testenv.Tree{
		"GEMINI.md":                    plantedMemory,
		".agents/skills/demo/SKILL.md": plantedSkill,
		".gemini/agents/helper.md":     plantedAgent,
		".gemini/commands/greet.toml":  "prompt = 'CANARY_COMMAND {{args}}'\n",
		".gemini/settings.json":        "{" + typedServers + "," + plantedHooks("BeforeTool", "run_shell_command") + "}",
	}},
	"opencode": {command: "CANARY_COMMAND one two", lacks: []string{"hook"}, files: testenv.Tree{
		"AGENTS.md":                    plantedMemory,
		".agents/skills/demo/SKILL.md": plantedSkill,
		".opencode/agents/helper.md":   plantedAgent,
		".opencode/commands/greet.md":  plantedCommand("$ARGUMENTS"),
		"opencode.json": "{" + plantedServers("mcp",
			`"local": {"type": "local", "command": ["canary", "mcp", "local", "two words"], "environment": {"PLANTED": "yes"}}`,
			`"type": "remote", "url"`, `"type": "remote", "url"`) + "}",
	}},
	"pi": {command: "CANARY_COMMAND one two", lacks: []string{"hook", "agent", "stdio", "http", "sse"}, files: testenv.Tree{
		"AGENTS.md":                    plantedMemory,
		".agents/skills/demo/SKILL.md": plantedSkill,
		".pi/prompts/greet.md":         plantedCommand("$ARGUMENTS"),
	}},
	"qwen-code": {command: "CANARY_COMMAND one two", files: testenv.Tree{
		"AGENTS.md":                    plantedMemory,
		".agents/skills/demo/SKILL.md": plantedSkill,
		".qwen/agents/helper.md":       plantedAgent,
		".qwen/commands/greet.md":      plantedCommand("{{args}}"),
		".qwen/settings.json": "{" + plantedServers("mcpServers", plantedStdio, `"httpUrl"`, `"url"`) + "," +
			plantedHooks("PreToolUse", "run_shell_command") + "}",
	}},
	"copilot-cli": {command: "CANARY_COMMAND", files: testenv.Tree{
		"AGENTS.md":                    plantedMemory,
		".agents/skills/demo/SKILL.md": plantedSkill,
		".github/agents/helper.md":     plantedAgent,
		".claude/commands/greet.md":    plantedCommand("$ARGUMENTS"),
		".github/hooks/guard.json":     `{"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "canary hook guard"}]}}`,
		".mcp.json":                    "{" + typedServers + "}",
	}},
}

func TestHarnessSeesPlantedFiles(t *testing.T) {
	t.Parallel()
	realhost.Each(t, func(t *testing.T, host *realhost.Host) {
		fixture := planted[host.Name]
		has := func(feature string) bool { return !slices.Contains(fixture.lacks, feature) }
		runner := host.In(t, testenv.NewProject(t, fixture.files)).Approve()

		result := runner.Shell().Want("CANARY_MEMORY", 1).Want("CANARY_SKILL", 1).Want("CANARY_AGENT", 0).Want("CANARY_COMMAND", 0)
		result.RequestWith(realhost.ShellOutput)
		if has("hook") {
			if stdin := result.Hook("guard").Stdin; !strings.Contains(stdin, "echo CANARY_") {
				t.Errorf("the hook's stdin lacks the command: %s", stdin)
			}
		}
		if has("stdio") {
			if server := result.Server("local"); !slices.Equal(server.Args, []string{"two words"}) || server.Env["PLANTED"] != "yes" {
				t.Errorf("stdio server: %+v", server)
			}
		}
		for transport, name := range map[string]string{"http": "remote", "sse": "events"} {
			if !has(transport) {
				continue
			}
			if server := result.Server(name); server.Transport != transport || server.Headers.Get("X-Planted") != "yes" {
				t.Errorf("%s server: %+v", transport, server)
			}
		}
		if has("agent") {
			runner.Subagent("helper").Want("CANARY_AGENT", 1)
		}
		runner.Command("greet", "one two").Want(fixture.command, 1).RequestWith("one two")
	})
}

func TestHarnessCallsEachKindOfServer(t *testing.T) {
	t.Parallel()
	runner := realhost.Named(t, "opencode").In(t, testenv.NewProject(t, planted["opencode"].files))
	result := runner.Prompt("hello", realhost.Call{Tool: "local_ping"}, realhost.Call{Tool: "remote_ping"}, realhost.Call{Tool: "events_ping"})
	for _, name := range []string{"local", "remote", "events"} {
		result.Want(realhost.Pong(name), 1)
	}
}

func TestHarnessPlanModeAndSubcommand(t *testing.T) {
	t.Parallel()
	runner := realhost.Named(t, "claude-code").In(t, testenv.NewProject(t, testenv.Tree{
		"CLAUDE.md":             plantedMemory + "\nAgain: " + plantedMemory,
		".mcp.json":             `{"mcpServers": {` + plantedStdio + `}}`,
		".claude/settings.json": `{"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "canary hook turn CANARY_CONTEXT"}]}]}}`,
	}))
	result := runner.Plan("hello").Want("CANARY_CONTEXT", 1).Want("CANARY_MEMORY", 2)
	if stdin := result.Hook("turn").Stdin; !strings.Contains(stdin, `"permission_mode":"plan"`) {
		t.Errorf("not in plan mode: %s", stdin)
	}
	if output := runner.Subcommand("mcp", "list").Output; !strings.Contains(output, "canary mcp local") {
		t.Errorf("mcp list printed: %s", output)
	}
}

func TestHarnessApprovalIsTiedToContent(t *testing.T) {
	t.Parallel()
	files := maps.Clone(planted["codex"].files)
	project := testenv.NewProject(t, files)
	runner := realhost.Named(t, "codex").In(t, project).Approve()
	files[".codex/hooks.json"] = strings.ReplaceAll(files[".codex/hooks.json"], "guard", "edited")
	testenv.Write(t, project.Dir, files)
	if hooks := runner.Shell().Hooks; len(hooks) > 0 {
		t.Errorf("an edited hook fired before approval: %+v", hooks)
	}
	runner.Approve().Shell().Hook("edited")
}

func TestHarnessApprovesAnEmptyProject(t *testing.T) {
	t.Parallel()
	realhost.Each(t, func(t *testing.T, host *realhost.Host) {
		host.In(t, testenv.NewProject(t, nil)).Approve()
	})
}
