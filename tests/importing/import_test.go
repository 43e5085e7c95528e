package importing

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestEqualThingsBecomeOneResource(t *testing.T) {
	t.Parallel()
	p := testenv.NewProject(t, team())
	r := imported(t, p)
	same(t, []string{
		"agent/reviewer main claude-code,gemini-cli",
		"command/git/fix main claude-code,gemini-cli",
		"hook/pre-tool-use-guard main claude-code,gemini-cli",
		"mcp-server/wiki main claude-code,codex",
		"rule/go main claude-code",
		"skill/tidy main claude-code,codex,gemini-cli",
	}, r.outline())
	same(t, "", r.left())
	same(t, []string{"CLAUDE.md"}, r.Memory)
	same(t, team()[".claude/rules/go.md"], read(t, p, overlay+"rules/go.md"))
	same(t, 0, len(imported(t, p).Writes))
}

func TestEditingASourceUpdatesEachHostInPlace(t *testing.T) {
	t.Parallel()
	p := testenv.NewProject(t, team())
	imported(t, p)
	edit(t, p, overlay+"agents/reviewer.md", "well", "better")
	edit(t, p, overlay+"commands/git/fix.md", "now", "soon")
	edit(t, p, overlay+"mcp-servers/wiki.mcp.json", "wiki-mcp", "wiki2")
	edit(t, p, overlay+"hooks/pre-tool-use-guard.hook.json", "5", "7")
	edit(t, p, overlay+"skills/tidy/SKILL.md", "Tidy.", "Sweep.")
	p.Must(0, "apply")
	has(t, read(t, p, ".claude/agents/review.md"), "better")
	has(t, read(t, p, ".gemini/agents/reviewer.md"), "better", "read_file", "temperature: 0.2")
	has(t, read(t, p, ".gemini/commands/git/fix.toml"), "Fix {{args}} soon.")
	has(t, read(t, p, ".codex/config.toml"), "# ours", "wiki2", "# fast", "env_vars = ['TOKEN']", "startup_timeout_sec = 20")
	has(t, read(t, p, ".gemini/settings.json"), "// comment", "7000")
	same(t, 1, strings.Count(read(t, p, ".gemini/settings.json"), "guard.sh"))
	has(t, read(t, p, ".agents/skills/tidy/SKILL.md"), "Sweep.")
	p.Must(0, "check")
}

func TestRemovingASourceRemovesItsCopies(t *testing.T) {
	t.Parallel()
	p := testenv.NewProject(t, team())
	imported(t, p)
	for _, source := range []string{"agents", "mcp-servers", "hooks", "skills"} {
		if err := os.RemoveAll(filepath.Join(p.Dir, overlay, source)); err != nil {
			t.Fatal(err)
		}
	}
	p.Must(0, "apply")
	for name, content := range testenv.Read(t, p.Dir, "dotpack.cue", ".dotpack") {
		for _, gone := range []string{"reviewer", "wiki", "guard.sh", "Tidy"} {
			if strings.Contains(content, gone) {
				t.Errorf("%s still has %s", name, gone)
			}
		}
	}
	has(t, read(t, p, ".codex/config.toml"), "model = 'gpt-5'")
}

func TestANewHostGetsEverythingAndExceptSpreads(t *testing.T) {
	t.Parallel()
	p := testenv.NewProject(t, team())
	imported(t, p)
	edit(t, p, "dotpack.cue", `hosts: [`, `hosts: ["qwen-code", `)
	edit(t, p, "dotpack.cue", "\texcept: \"mcp-server/wiki\": [\"gemini-cli\"]\n", "")
	p.Must(0, "apply")
	has(t, read(t, p, ".gemini/settings.json"), "wiki-mcp")
	has(t, read(t, p, ".qwen/settings.json"), "wiki-mcp", "guard.sh")
	has(t, read(t, p, ".qwen/agents/reviewer.md"), "read_file")
	has(t, read(t, p, ".qwen/commands/git/fix.md"), "{{args}}")
	has(t, read(t, p, ".qwen/rules/go.md"), "gofmt")
	for _, name := range []string{".claude/agents/review.md", ".mcp.json", ".codex/config.toml", ".agents/skills/tidy/SKILL.md"} {
		same(t, team()[name], read(t, p, name))
	}
}

func TestAHandEditOfAnImportedFileIsDrift(t *testing.T) {
	t.Parallel()
	p := testenv.NewProject(t, team())
	imported(t, p)
	edit(t, p, ".gemini/commands/git/fix.toml", "now", "never")
	has(t, p.Must(2, "check").Stdout, ".gemini/commands/git/fix.toml", "edited by hand")
}

func TestDryRunRevertAndDestroyLeaveWhatWasThere(t *testing.T) {
	t.Parallel()
	p := testenv.NewProject(t, team())
	before := testenv.Read(t, p.Dir)
	preview := run(t, p, "--dry-run")
	has(t, p.Must(0, "import", "--dry-run").Stdout, "Would import 6 resources")
	if _, err := os.Lstat(filepath.Join(p.Dir, ".dotpack")); err == nil {
		t.Error("a dry run made .dotpack")
	}
	same(t, before, testenv.Read(t, p.Dir))
	same(t, preview, imported(t, p))
	p.Must(0, "revert", "--yes")
	same(t, before, testenv.Read(t, p.Dir, ".dotpack/"))
	imported(t, p)
	p.Must(0, "destroy", "--yes")
	same(t, before, testenv.Read(t, p.Dir, ".dotpack/", "dotpack.cue", ".agents/overlays"))
}

func TestAFreshCloneIsInStep(t *testing.T) {
	t.Parallel()
	p := testenv.NewProject(t, team())
	imported(t, p)
	testenv.Git(t, p.Dir, "add", "-A")
	testenv.Git(t, p.Dir, "commit", "-m", "Import")
	clone := filepath.Join(testenv.Dir(t), "clone")
	testenv.Git(t, p.Dir, "clone", ".", clone)
	p.Must(0, "-C", clone, "check")
}

func TestUserScope(t *testing.T) {
	t.Parallel()
	p := testenv.NewProject(t, nil)
	home := testenv.Tree{
		".claude/skills/tidy/SKILL.md": skill,
		".claude.json":                 `{"numStartups": 3, "mcpServers": {"wiki": {"command": "wiki-mcp"}}}`,
		"moved/config.toml":            "[mcp_servers.wiki]\ncommand = 'wiki-mcp'\n",
		".hermes/config.yaml":          "hooks:\n  pre_tool_call:\n    - matcher: terminal\n      command: guard\n",
	}
	testenv.Write(t, p.Home, home)
	p.Env = append(p.Env, "CODEX_HOME="+filepath.Join(p.Home, "moved"))
	same(t, []string{
		"hook/pre-tool-use-guard main hermes", "mcp-server/wiki main claude-code,codex", "skill/tidy main claude-code",
	}, run(t, p, "--scope", "user").outline())
	p.Must(0, "check", "--scope", "user")
	after := testenv.Read(t, p.Home)
	for name, content := range home {
		same(t, content, after[name])
	}
	testenv.Write(t, p.Home, testenv.Tree{overlay + "mcp-servers/wiki.mcp.json": `{"command": "wiki2"}`})
	p.Must(0, "apply", "--scope", "user")
	has(t, testenv.Read(t, p.Home)["moved/config.toml"], "wiki2")
	same(t, 0, len(testenv.Read(t, p.Dir)))
}

func TestUsageErrors(t *testing.T) {
	t.Parallel()
	p := testenv.NewProject(t, nil)
	has(t, p.Must(1, "import").Stderr, "found no host's files", "dotpack init")
	has(t, p.Must(1, "import", "--from", "codx").Stderr, `"codex"`)
	same(t, 0, len(testenv.Read(t, p.Dir)))
}

func TestAnotherToolIsConverted(t *testing.T) {
	t.Parallel()
	p := testenv.NewProject(t, testenv.Tree{
		"rulesync.jsonc": `{"targets": ["claudecode"], "features": ["*"]}`, ".rulesync/commands/fix.md": "---\ndescription: Fix\n---\nFix it.\n",
		".claude/commands/fix.md": "Generated.\n",
	})
	before := testenv.Read(t, p.Dir)
	has(t, p.Must(0, "import", "--from", "rulesync", "--dry-run").Stdout, "command/fix", "apply --force", ".claude/commands/fix.md")
	same(t, before, testenv.Read(t, p.Dir))
	same(t, []string{"command/fix main claude-code"}, run(t, p, "--from", "rulesync").outline())
	p.Must(0, "apply", "--force")
	has(t, read(t, p, ".claude/commands/fix.md"), "Fix it.")
}

func TestEveryShapeOfHook(t *testing.T) {
	t.Parallel()
	p := testenv.NewProject(t, testenv.Tree{
		".claude/settings.json":   `{"hooks": {"Stop": [{"matcher": "", "hooks": [{"type": "command", "command": "shared-one"}]}]}}`,
		".codex/config.toml":      "[[hooks.PreToolUse]]\nmatcher = 'Bash'\n[[hooks.PreToolUse.hooks]]\ntype = 'command'\ncommand = 'table-one'\n",
		".cursor/hooks.json":      `{"version": 1, "hooks": {"beforeSubmitPrompt": [{"command": "flat-one"}]}}`,
		".github/hooks/file.json": `{"version": 1, "hooks": {"Stop": [{"type": "command", "command": "file-one", "timeoutSec": 3}]}}`,
		".agents/hooks.json":      `{"named": {"Stop": [{"type": "command", "command": "named-one"}]}}`,
	})
	r := imported(t, p)
	same(t, "", r.left())
	same(t, []string{
		"hook/file main copilot-cli", "hook/named main antigravity-cli",
		"hook/pre-tool-use-table-one main codex", "hook/stop-shared-one main claude-code,copilot-cli,cursor",
		"hook/user-prompt-submit-flat-one main cursor",
	}, r.outline())
	for _, resource := range r.Resources {
		edit(t, p, overlay+"hooks/"+strings.TrimPrefix(resource.Resource, "hook/")+".hook.json", "-one", "-two")
	}
	p.Must(0, "apply")
	hosts := testenv.Read(t, p.Dir, ".dotpack", "dotpack.cue", ".agents/overlays")
	same(t, 5, len(hosts))
	for name, content := range hosts {
		if strings.Contains(content, "-one") || strings.Count(content, "-two") != 1 {
			t.Errorf("%s is\n%s", name, content)
		}
	}
}
