package e2e

import (
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestASecretIsNeverCopiedOrPrinted(t *testing.T) {
	t.Parallel()
	secret := "ghp_" + strings.Repeat("a1B2c3", 6)
	p := newProject(t, tree{
		".mcp.json": `{"mcpServers": {"gh": {"command": "gh", "env": {"GH_TOKEN": "` + secret +
			`"}}, "db": {"command": "db"}}}`,
		".claude/settings.json": `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "notify --token ` +
			secret + `"}]}]}}`,
		".claude/agents/gh.md": "---\nname: gh\ndescription: d\nmcpServers:\n  gh:\n    env: {GH_TOKEN: " + secret +
			"}\n---\nBody\n",
		".claude/skills/tidy/SKILL.md":    tidySkill,
		".claude/skills/tidy/.env":        secret,
		".claude/skills/tidy/notes.local": secret,
		".gitignore":                      "*.local\n",
	})
	preview := p.Must(0, "import", "--dry-run", "-v")
	r := imported(t, p)
	same(t, r.outline(), []string{"mcp-server/db main claude-code", "skill/tidy main claude-code"})
	contains(t, r.left(), "mcpServers.gh", "${GH_TOKEN}", "hooks.Stop", ".claude/agents/gh.md", "tidy/.env",
		"tidy/notes.local")
	written := p.tree(".mcp.json", ".claude")
	written["output"] = preview.Output() + r.left()
	for name, content := range written {
		if strings.Contains(content, secret) {
			t.Errorf("the secret is in %s", name)
		}
	}
}

func TestWhatCannotBeManagedIsLeftAndListed(t *testing.T) {
	t.Parallel()
	p := newProject(t, tree{
		".claude/commands/ok.md":           "Fine.\n",
		".claude/settings.local.json":      `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "mine"}]}]}}`,
		".claude/agents/notes.md":          "Just notes.\n",
		".claude/agents/binary.md":         "\xff\xfe\xfd",
		".claude/skills/low/skill.md":      tidySkill,
		".gemini/settings.json":            "{\n  \"mcpServers\": {,\n}",
		".gemini/commands/inc.toml":        "prompt = 'See @{a.md}'\n",
		".opencode/plugins/notify.js":      "export default 1\n",
		".codex/skills/tidy/SKILL.md":      tidySkill,
		".codex/skills/.system/x/SKILL.md": tidySkill,
		".codex/skills/old/tidy/SKILL.md":  tidySkill + "Older.\n",
	})
	r := imported(t, p)
	same(t, r.outline(), []string{"command/ok main claude-code", "skill/tidy main codex"})
	contains(t, r.left(), "notes.md: has neither", "binary.md", "skill.md: is not loaded", ".gemini/settings.json",
		"inc.toml: a source cannot express",
		"notify.js: is code", "is a second skill/tidy")
}

func TestLinksStay(t *testing.T) {
	t.Parallel()
	testenv.Unix(t)
	p := newProject(t, tree{
		".agents/skills/tidy/SKILL.md": tidySkill, ".claude/skills/tidy@": "../../.agents/skills/tidy",
		"own/other/SKILL.md": tidySkill, ".claude/skills/other@": "../../own/other",
		"own/fix.md":               "Fix.\n",
		".claude/commands/fix.md@": "../../own/fix.md",
		".claude/rules@":           "../own",
		".claude/agents@":          "nowhere",
		".mcp.json":                `{"mcpServers": {"db": {"command": "db"}}}`, ".cursor/mcp.json@": "../.mcp.json",
	})
	r := imported(t, p)
	same(t, r.outline(), []string{"mcp-server/db main claude-code", "skill/tidy main claude-code,cursor"})
	contains(t, r.left(), ".claude/skills/other: is a link", ".claude/commands/fix.md: is a link",
		".claude/rules: is a link", ".cursor/mcp.json: is a link")
	p.edit(mainOverlay+"skills/tidy/SKILL.md", "Tidy.", "Sweep.")
	p.Must(0, "apply")
	contains(t, p.read(".claude/skills/tidy/SKILL.md"), "Sweep.")
	same(t, p.tree()[".claude/skills/tidy@"], "../../.agents/skills/tidy")
}

func TestHostsAreDeclaredByEvidence(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const servers = `{"mcpServers": {"db": {"command": "db"}}}`
	for name, c := range map[string]struct {
		files tree
		want  []string
	}{
		"a shared folder alone": {
			tree{".agents/skills/tidy/SKILL.md": tidySkill}, []string{"codex", "skill/tidy main codex"},
		},
		"a shared folder and one of its hosts": {
			tree{".agents/skills/tidy/SKILL.md": tidySkill, "GEMINI.md": "Hi.\n"},
			[]string{"gemini-cli", "skill/tidy main gemini-cli"},
		},
		"files that others could borrow": {
			tree{".mcp.json": servers}, []string{"claude-code", "mcp-server/db main claude-code"},
		},
		"hosts that do borrow them": {
			tree{
				".mcp.json":                       servers,
				".claude/rules/go.md":             "Go.\n",
				".github/copilot-instructions.md": "Hi.\n",
				"QWEN.md":                         "Hi.\n",
			},
			[]string{
				"claude-code copilot-cli qwen-code", "mcp-server/db main claude-code,copilot-cli,qwen-code",
				"rule/go main claude-code,copilot-cli",
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := imported(t, newProject(t, c.files))
			same(t, append([]string{strings.Join(r.Hosts, " ")}, r.outline()...), c.want)
		})
	}
}

func TestIgnoredSourcesAreWarnedOf(t *testing.T) {
	t.Parallel()
	p := newProject(t, tree{".gitignore": ".agents/\n.claude/\n", ".claude/commands/ok.md": "Fine.\n"})
	contains(t, p.Must(0, "import").Stderr, "that every clone needs: "+mainOverlay+"commands/ok.md",
		"git ignores .claude/commands/ok.md")
}

func TestOddNamesSurvive(t *testing.T) {
	t.Parallel()
	p := newProject(t, tree{
		".mcp.json": `{"mcpServers": {"a*": {"command": "a"}, "ab": {"command": "b"}, ` +
			`"../x y/\"": {"command": "c"}, "AB": {"command": "d"}}}`,
		".gemini/settings.json": `{"mcpServers": {"ab": {"command": "b"}}}`, ".claude/commands/x.prompt.md": "X.\n",
	})
	r := imported(t, p)
	same(t, r.outline(), []string{
		"command/x.prompt main claude-code", `mcp-server/../x y/" main claude-code`, "mcp-server/a* main claude-code",
		"mcp-server/ab main claude-code,gemini-cli",
	})
	contains(t, r.left(), "mcpServers.AB", "only by case")
}
