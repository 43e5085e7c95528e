package e2e

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const tidySkill = "---\nname: tidy\ndescription: Tidy up\n---\nTidy.\n"

type importResult struct {
	Hosts     []string
	Resources []struct {
		Resource, Overlay, Differs string
		Hosts                      []string
	}
	Left, Warnings []struct{ Path, Message, Mend string }
	Memory, Writes []string
}

// outline gives a line for each resource: its id, its overlay and its hosts.
func (r importResult) outline() []string {
	var lines []string
	for _, resource := range r.Resources {
		lines = append(lines, resource.Resource+" "+resource.Overlay+" "+strings.Join(resource.Hosts, ","))
	}
	return lines
}

func (r importResult) left() string {
	var out strings.Builder
	for _, problem := range r.Left {
		out.WriteString(problem.Path + ": " + problem.Message + "; " + problem.Mend + "\n")
	}
	return out.String()
}

func runImport(t *testing.T, p project, args ...string) importResult {
	t.Helper()
	return decode[importResult](t, p.Must(0, append([]string{"import", "--format", "json"}, args...)...).Stdout)
}

// imported runs an import, and checks that
// no host's file changes, only our own files appear, and check passes.
func imported(t *testing.T, p project, args ...string) importResult {
	t.Helper()
	before := p.tree()
	r := runImport(t, p, args...)
	after := p.tree()
	for _, files := range []tree{before, after} {
		maps.DeleteFunc(files, func(name, _ string) bool {
			return name == "dotpack.cue" || strings.HasPrefix(name, ".dotpack/")
		})
	}
	maps.DeleteFunc(after, func(name, _ string) bool {
		_, was := before[name]
		return !was && strings.HasPrefix(name, ".agents/overlays/")
	})
	same(t, after, before)
	p.Must(0, "check")
	return r
}

// threeHostsFiles has each kind in three hosts' forms.
func threeHostsFiles() tree {
	return tree{
		"CLAUDE.md":                    "By hand.\n",
		".claude/skills/tidy/SKILL.md": tidySkill, ".claude/skills/tidy/run.sh*": "echo\n",
		".agents/skills/tidy/SKILL.md": strings.ReplaceAll(tidySkill, "\n", "\r\n"), ".agents/skills/tidy/run.sh*": "echo\n",
		".claude/agents/review.md": "---\n# why\nname: reviewer\ndescription: Reviews: all\ntools: Read, Grep\n---\n" +
			"Review well.\n",
		".gemini/agents/reviewer.md": "---\nname: reviewer\ndescription: 'Reviews: all'\n" +
			"tools: [grep_search, read_file]\ntemperature: 0.2\n---\nReview well.\n",
		".claude/commands/git/fix.md":   "Fix $ARGUMENTS now.\n",
		".gemini/commands/git/fix.toml": "# mine\nprompt = 'Fix {{args}} now.'\n",
		".claude/rules/go.md":           "---\npaths: ['**/*.go']\n---\nUse gofmt.\n",
		".mcp.json": `{"mcpServers": {"wiki": {"type": "stdio", "command": "wiki-mcp", "args": [], ` +
			`"env": {"TOKEN": "${TOKEN}"}}}}`,
		".codex/config.toml": "# ours\nmodel = 'gpt-5'\n\n[mcp_servers.wiki]\ncommand = 'wiki-mcp' # fast\n" +
			"env_vars = ['TOKEN']\nstartup_timeout_sec = 20\n",
		".claude/settings.json": `{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", ` +
			`"command": "./guard.sh", "timeout": 5}]}]}}`,
		".gemini/settings.json": `{ // comment
  "hooks": {"BeforeTool": [{"matcher": "run_shell_command",
    "hooks": [{"type": "command", "command": "./guard.sh", "timeout": 5000}]}]}}`,
	}
}

func TestEqualThingsBecomeOneResource(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := newProject(t, threeHostsFiles())
	r := imported(t, p)
	same(t, r.outline(), []string{
		"agent/reviewer main claude-code,gemini-cli",
		"command/git/fix main claude-code,gemini-cli",
		"hook/pre-tool-use-guard main claude-code,gemini-cli",
		"mcp-server/wiki main claude-code,codex",
		"rule/go main claude-code",
		"skill/tidy main claude-code,codex,gemini-cli",
	})
	same(t, r.left(), "")
	same(t, r.Memory, []string{"CLAUDE.md"})
	same(t, p.read(mainOverlay+"rules/go.md"), threeHostsFiles()[".claude/rules/go.md"])
	same(t, len(imported(t, p).Writes), 0)
}

func TestEditingASourceUpdatesEachHostInPlace(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := newProject(t, threeHostsFiles())
	imported(t, p)
	p.edit(mainOverlay+"agents/reviewer.md", "well", "better")
	p.edit(mainOverlay+"commands/git/fix.md", "now", "soon")
	p.edit(mainOverlay+"mcp-servers/wiki.mcp.json", "wiki-mcp", "wiki2")
	p.edit(mainOverlay+"hooks/pre-tool-use-guard.hook.json", "5", "7")
	p.edit(mainOverlay+"skills/tidy/SKILL.md", "Tidy.", "Sweep.")
	p.Must(0, "apply")
	contains(t, p.read(".claude/agents/review.md"), "better")
	contains(t, p.read(".gemini/agents/reviewer.md"), "better", "read_file", "temperature: 0.2")
	contains(t, p.read(".gemini/commands/git/fix.toml"), "Fix {{args}} soon.")
	contains(t, p.read(".codex/config.toml"), "# ours", "wiki2", "# fast", "env_vars = ['TOKEN']",
		"startup_timeout_sec = 20")
	contains(t, p.read(".gemini/settings.json"), "// comment", "7000")
	same(t, strings.Count(p.read(".gemini/settings.json"), "guard.sh"), 1)
	contains(t, p.read(".agents/skills/tidy/SKILL.md"), "Sweep.")
	p.Must(0, "check")
}

func TestRemovingASourceRemovesItsCopies(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := newProject(t, threeHostsFiles())
	imported(t, p)
	for _, source := range []string{"agents", "mcp-servers", "hooks", "skills"} {
		must(t, os.RemoveAll(filepath.Join(p.Dir, mainOverlay, source)))
	}
	p.Must(0, "apply")
	for name, content := range p.tree("dotpack.cue", ".dotpack") {
		for _, gone := range []string{"reviewer", "wiki", "guard.sh", "Tidy"} {
			if strings.Contains(content, gone) {
				t.Errorf("%s still has %s", name, gone)
			}
		}
	}
	contains(t, p.read(".codex/config.toml"), "model = 'gpt-5'")
}

func TestANewHostGetsEverythingAndExceptSpreads(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := newProject(t, threeHostsFiles())
	imported(t, p)
	p.edit("dotpack.cue", `hosts: [`, `hosts: ["qwen-code", `)
	p.edit("dotpack.cue", "\texcept: \"mcp-server/wiki\": [\"gemini-cli\"]\n", "")
	p.Must(0, "apply")
	contains(t, p.read(".gemini/settings.json"), "wiki-mcp")
	contains(t, p.read(".qwen/settings.json"), "wiki-mcp", "guard.sh")
	contains(t, p.read(".qwen/agents/reviewer.md"), "read_file")
	contains(t, p.read(".qwen/commands/git/fix.md"), "{{args}}")
	contains(t, p.read(".qwen/rules/go.md"), "gofmt")
	for _, name := range []string{
		".claude/agents/review.md", ".mcp.json", ".codex/config.toml", ".agents/skills/tidy/SKILL.md",
	} {
		same(t, p.read(name), threeHostsFiles()[name])
	}
}

func TestAHandEditOfAnImportedFileIsDrift(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := newProject(t, threeHostsFiles())
	imported(t, p)
	p.edit(".gemini/commands/git/fix.toml", "now", "never")
	contains(t, p.Must(2, "check").Stdout, ".gemini/commands/git/fix.toml", "edited by hand")
}

func TestDryRunRevertAndDestroyLeaveWhatWasThere(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := newProject(t, threeHostsFiles())
	before := p.tree()
	preview := runImport(t, p, "--dry-run")
	contains(t, p.Must(0, "import", "--dry-run").Stdout, "Would import 6 resources")
	if p.has(".dotpack") {
		t.Error("a dry run made .dotpack")
	}
	same(t, p.tree(), before)
	same(t, imported(t, p), preview)
	p.Must(0, "revert", "--yes")
	same(t, p.tree(".dotpack/"), before)
	imported(t, p)
	p.Must(0, "destroy", "--yes")
	same(t, p.tree(".dotpack/", "dotpack.cue", ".agents/overlays"), before)
}

func TestAFreshCloneIsInStep(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := newProject(t, threeHostsFiles())
	imported(t, p)
	p.commit()
	clone := filepath.Join(testenv.Dir(t), "clone")
	p.git("clone", ".", clone)
	p.Must(0, "-C", clone, "check")
}

func TestImportInTheUserScope(t *testing.T) {
	t.Parallel()
	testenv.Unix(t) // on Windows, Hermes has another home
	p := newProject(t)
	home := tree{
		".claude/skills/tidy/SKILL.md": tidySkill,
		".claude.json":                 `{"numStartups": 3, "mcpServers": {"wiki": {"command": "wiki-mcp"}}}`,
		"moved/config.toml":            "[mcp_servers.wiki]\ncommand = 'wiki-mcp'\n",
		".hermes/config.yaml":          "hooks:\n  pre_tool_call:\n    - matcher: terminal\n      command: guard\n",
	}
	p.home().write(home)
	p.Env = append(p.Env, "CODEX_HOME="+filepath.Join(p.Home, "moved"))
	same(t, runImport(t, p, "--scope", "user").outline(), []string{
		"hook/pre-tool-use-guard main hermes", "mcp-server/wiki main claude-code,codex", "skill/tidy main claude-code",
	})
	p.Must(0, "check", "--scope", "user")
	after := p.home().tree()
	for name, content := range home {
		same(t, after[name], content)
	}
	p.home().write(tree{mainOverlay + "mcp-servers/wiki.mcp.json": `{"command": "wiki2"}`})
	p.Must(0, "apply", "--scope", "user")
	contains(t, p.home().tree()["moved/config.toml"], "wiki2")
	same(t, len(p.tree()), 0)
}

func TestImportUsageErrors(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	contains(t, p.Must(1, "import").Stderr, "found no host's files", "dotpack init")
	contains(t, p.Must(1, "import", "--from", "codx").Stderr, `"codex"`)
	same(t, len(p.tree()), 0)
}

func TestAnotherToolIsConverted(t *testing.T) {
	t.Parallel()
	p := newProject(t, tree{
		"rulesync.jsonc":            `{"targets": ["claudecode"], "features": ["*"]}`,
		".rulesync/commands/fix.md": "---\ndescription: Fix\n---\nFix it.\n",
		".claude/commands/fix.md":   "Generated.\n",
	})
	before := p.tree()
	contains(t, p.Must(0, "import", "--from", "rulesync", "--dry-run").Stdout, "command/fix", "apply --force",
		".claude/commands/fix.md")
	same(t, p.tree(), before)
	same(t, runImport(t, p, "--from", "rulesync").outline(), []string{"command/fix main claude-code"})
	p.Must(0, "apply", "--force")
	contains(t, p.read(".claude/commands/fix.md"), "Fix it.")
}

func TestEveryShapeOfHook(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := newProject(t, tree{
		".claude/settings.json": `{"hooks": {"Stop": [{"matcher": "", "hooks": [{"type": "command", ` +
			`"command": "shared-one"}]}]}}`,
		".codex/config.toml": "[[hooks.PreToolUse]]\nmatcher = 'Bash'\n[[hooks.PreToolUse.hooks]]\ntype = 'command'\n" +
			"command = 'table-one'\n",
		".cursor/hooks.json": `{"version": 1, "hooks": {"beforeSubmitPrompt": [{"command": "flat-one"}]}}`,
		".github/hooks/file.json": `{"version": 1, "hooks": {"Stop": [{"type": "command", "command": "file-one", ` +
			`"timeoutSec": 3}]}}`,
		".agents/hooks.json": `{"named": {"Stop": [{"type": "command", "command": "named-one"}]}}`,
	})
	r := imported(t, p)
	same(t, r.left(), "")
	same(t, r.outline(), []string{
		"hook/file main copilot-cli", "hook/named main antigravity-cli",
		"hook/pre-tool-use-table-one main codex", "hook/stop-shared-one main claude-code,copilot-cli,cursor",
		"hook/user-prompt-submit-flat-one main cursor",
	})
	for _, resource := range r.Resources {
		p.edit(mainOverlay+"hooks/"+strings.TrimPrefix(resource.Resource, "hook/")+".hook.json", "-one", "-two")
	}
	p.Must(0, "apply")
	hosts := p.tree(".dotpack", "dotpack.cue", ".agents/overlays")
	same(t, len(hosts), 5)
	for name, content := range hosts {
		if strings.Contains(content, "-one") || strings.Count(content, "-two") != 1 {
			t.Errorf("%s is\n%s", name, content)
		}
	}
}
