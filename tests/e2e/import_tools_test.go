package e2e

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const apiKey = "f3Kq9Zr27LmXw8Tb41"

// converted imports from a tool, which must change no file that was there and copy no secret.
func converted(t *testing.T, tool string, files tree) (p project, output string, after tree) {
	t.Helper()
	p = newProject(t, files)
	before := p.tree()
	result := p.Must(0, "import", "--from", tool)
	output, after = result.Output(), p.tree()
	for name, content := range after {
		if old, was := before[name]; was && old != content && name != "dotpack.cue" {
			t.Errorf("%s changed", name)
		} else if !was && strings.Contains(content+output, apiKey) {
			t.Errorf("the secret is in %s or the output", name)
		}
	}
	return p, output, after
}

func hasFiles(t *testing.T, files tree, want tree) {
	t.Helper()
	for name, content := range want {
		if diff := cmp.Diff(content, files[name]); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestRulesyncPages(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p, output, after := converted(t, "rulesync", tree{
		"rulesync.jsonc": `{"targets": ["claudecode", "codexcli", "geminicli", "roo"], ` +
			`/* all */ "features": ["*"], "sources": [{"source": "acme/skills"}]}`,
		".rulesync/rules/overview.md": "---\nroot: true\ntargets: [\"*\"]\nglobs: [\"**/*\"]\n---\n\nThe project.\n",
		".rulesync/rules/go.md":       "---\r\nroot: false\r\n# Go only.\r\nglobs: [\"*.go\"]\r\n---\r\nUse gofmt.\r\n",
		".rulesync/rules/api.md":      "---\nagentsmd:\n  subprojectPath: api\n---\nThe API.\n",
		".rulesync/rules/me.md":       "---\nlocalRoot: true\n---\nMine.\n",
		".rulesync/rules/broken.md":   "---\nroot: true\n",
		".rulesync/subagents/scout.md": "---\nname: scout\ntargets: [claudecode]\ndescription: Find\nclaudecode:\n" +
			"  model: opus\n---\nSearch.\n",
		".rulesync/subagents/leak.md": "---\nname: leak\nclaudecode:\n  mcpServers:\n    x: {command: x, env: {API_KEY: " +
			apiKey + "}}\n---\nLeak.\n",
		".rulesync/commands/a/fix.md": "---\ndescription: Fix\nroo:\n  mode: code\n---\nFix $ARGUMENTS.\n",
		".rulesync/commands/roo.md":   "---\ntargets: [roo]\n---\nHop.\n",
		".rulesync/skills/s/SKILL.md": "---\nname: s\ndescription: d\ntargets: [\"*\"]\nclaudecode:\n  model: opus\n---\n" +
			"Skill.\n",
		".rulesync/skills/s/run.sh*":  "exit 0\n",
		".rulesync/skills/s/.env":     "API_KEY=" + apiKey + "\n",
		".rulesync/skills/s/my.local": apiKey,
		".rulesync/skills/s/out@":     "../../../..",
		".rulesync/permissions.json":  "{}",
		".gitignore":                  "*.local\n",
		"CLAUDE.md":                   "The project.\n",
		".claude/agents/scout.md":     "generated\n",
		".gemini/skills/s/SKILL.md":   "generated\n",
	})
	hasFiles(t, after, tree{
		mainOverlay + "memory/overview.md": "The project.\n",
		mainOverlay + "memory/api.md":      "---\ndir: api\n---\nThe API.\n",
		mainOverlay + "rules/go.md":        "---\r\n# Go only.\r\nglobs: [\"*.go\"]\r\n---\r\nUse gofmt.\r\n",
		mainOverlay + "agents/scout.md": "---\nname: scout\ndescription: Find\nclaude-code:\n  model: opus\n---\n" +
			"Search.\n",
		mainOverlay + "commands/a/fix.md": "---\ndescription: Fix\n---\nFix $ARGUMENTS.\n",
		mainOverlay + "skills/s/SKILL.md": "---\nname: s\ndescription: d\nmodel: opus\n---\nSkill.\n",
		mainOverlay + "skills/s/run.sh*":  "exit 0\n",
		mainOverlay + "rules/me.md":       "",
		mainOverlay + "commands/roo.md":   "",
	})
	contains(t, after["dotpack.cue"], `hosts: ["claude-code", "codex", "gemini-cli"]`,
		`except: "agent/scout": ["codex", "gemini-cli"]`)
	contains(t, output, "no host for roo", "me.md", "broken.md:1", "leak.md", "out of the project", "permissions.json",
		"dotpack add github:acme/skills",
		"CLAUDE.md: holds text that rulesync generated", ".gemini/skills: holds copies", ".claude/agents/scout.md")
	p.Must(2, "apply")
	p.Must(0, "apply", "--force")
	p.Must(0, "check")
	contains(t, p.tree()[".claude/agents/scout.md"], "model: opus")
}

func TestRulesyncServersAndHooks(t *testing.T) {
	t.Parallel()
	p, output, _ := converted(t, "rulesync", tree{
		"rulesync.jsonc": `{"targets": {"claudecode": ["*"], "codexcli": ["mcp", "hooks"], "geminicli": {"mcp": true, ` +
			`"hooks": false}}}`,
		".rulesync/mcp.jsonc": `{"mcpServers": {"wiki": {"command": "wiki-all", "envVars": ["WIKI_TOKEN"]},
			"off": {"command": "x", "enabled": false},
			"paid": {"command": "x", "env": {"API_KEY": "` + apiKey + `"}}, "db": {"command": "db-mcp"}},
			"codexcli": {"mcpServers": {"wiki": {"command": "wiki-own"}, "db": null}}}`,
		".rulesync/hooks.json": `{"hooks": {"beforeSubmitPrompt": [{"command": ".rulesync/hooks/a.sh"}],
			"stop": [{"command": "echo all"}], "afterTabFileEdit": [{"command": "x"}]},
			"codexcli": {"hooks": {"stop": [{"command": "echo own"}]}}}`,
		".rulesync/hooks/a.sh*": "exit 0\n",
		".claude/settings.json": `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "echo all"}, ` +
			`{"type": "command", "command": "echo mine"}]}]}}`,
	})
	contains(t, output, "mcp-server/off is switched off", "mcp-server/paid", "afterTabFileEdit", "still run from here",
		"would run beside dotpack's: hooks.Stop")
	p.Must(0, "apply", "--force")
	files := p.tree()
	contains(t, files[".mcp.json"], "wiki-all", "${WIKI_TOKEN}", "db-mcp")
	contains(t, files[".codex/config.toml"], "wiki-own")
	lacks(t, files[".codex/config.toml"], "db-mcp")
	contains(t, files[".claude/settings.json"], "UserPromptSubmit", `$CLAUDE_PROJECT_DIR\"/.rulesync/hooks/a.sh`)
	contains(t, files[".codex/hooks.json"], "echo own")
	lacks(t, files[".codex/hooks.json"]+files[".gemini/settings.json"], "echo all")
}

func TestRuler(t *testing.T) {
	t.Parallel()
	p, output, after := converted(t, "ruler", tree{
		".ruler/ruler.toml": "default_agents = [\"claude\", \"gemini\", \"qwen\"]\nnested = true\n[agents]\n" +
			"enabled = true\n[agents.codex]\nenabled = true\n[agents.qwen]\nenabled = false\n" +
			"[agents.gemini-cli.mcp]\nenabled = false\n[agents.claude.mcp_servers.own]\nurl = \"https://x.test\"\n" +
			"[mcp_servers.wiki]\ncommand = \"new\"\n",
		".ruler/mcp.json":            `{"mcpServers": {"wiki": {"command": "old"}, "db": {"command": "db-mcp"}}}`,
		".ruler/AGENTS.md":           "First.\n",
		".ruler/style/go.md":         "Use gofmt.\n",
		".ruler/skills/g/s/SKILL.md": "---\nname: s\ndescription: d\n---\nSkill.\n",
		".ruler/agents/scout.md":     "---\nname: scout\ndescription: d\nreadonly: true\n---\nSearch.\n",
		"api/.ruler/AGENTS.md":       "The API.\n",
		"api/AGENTS.md":              "<!-- Generated by Ruler -->\nThe API.\n",
		".gitignore":                 "# START Ruler Generated Files\n/CLAUDE.md\n# END Ruler Generated Files\n",
	})
	contains(t, after["dotpack.cue"], `hosts: ["claude-code", "codex", "gemini-cli"]`,
		`except: "mcp-server/**": ["gemini-cli"]`, `except: "mcp-server/own": ["codex", "gemini-cli"]`)
	hasFiles(t, after, tree{
		mainOverlay + "memory/agents.md":     "First.\n",
		mainOverlay + "rules/style/go.md":    "Use gofmt.\n",
		mainOverlay + "memory/api-agents.md": "---\ndir: api\n---\nThe API.\n",
	})
	contains(t, output, "api/AGENTS.md: holds text that ruler generated", ".gitignore")
	p.Must(0, "apply")
	files := p.tree()
	contains(t, files[".mcp.json"], `"new"`, "db-mcp", "x.test")
	contains(t, files[".agents/skills/s/SKILL.md"], "Skill.")
	contains(t, files[".codex/agents/scout.toml"], "read-only")
}

func TestAnExistingDeclarationIsAddedTo(t *testing.T) {
	t.Parallel()
	const cue = "// Ours.\nhosts: [\"codex\"]\nmcp: wiki: command: \"mine\"\noverlays: main: source: \"./src\"\n"
	p, output, after := converted(t, "ruler", tree{
		"dotpack.cue": cue, "src/rules/a.md": "A.\n", ".ruler/b.md": "B.\n",
		".ruler/ruler.toml": "default_agents = [\"claude\"]\n[mcp_servers.wiki]\ncommand = \"theirs\"\n",
	})
	hasFiles(t, after, tree{
		"dotpack.cue": strings.Replace(cue, `"codex"`, `"codex", "claude-code"`, 1) +
			"overlays: ruler: source: \"./.agents/overlays/ruler\"\n",
	})
	contains(t, output, "mcp-server/wiki is declared already")
	p.Must(0, "import", "--from", "ruler")
	hasFiles(t, p.tree(), after)
}

func dotagentsStore() tree {
	return tree{
		".agents/AGENTS.md": "<!-- dotagents:begin -->\n# Directives\n\n## Always-on rules\n- **Own**: stays.\n" +
			"- **This file**: lies between the `dotagents:begin`\n  markers.\n\n" +
			"- **Tests**: run\n  them.\n\n## Load on demand\nRead first.\n- Go → kb/go.md\n<!-- dotagents:end -->\n\n" +
			"My own text.\n",
		".agents/overlays/go/overlay.toml":      "name = \"go\"\nrules = [\"rules.md\"]\nrouting = [\"- Go → kb/go.md\"]\n",
		".agents/overlays/go/rules.md":          "- **Tests**: run\n  them.\n",
		".agents/overlays/go/setup.py":          "raise SystemExit(1)\n",
		".agents/overlays/go/skills/s/SKILL.md": "---\nname: s\ndescription: d\n---\nSkill.\n",
		".agents/skills/s@":                     "../overlays/go/skills/s",
		".claude/skills@":                       "../.agents/skills",
		".claude/settings.json": `{"hooks": {"SessionStart": [{"hooks": [{"type": "command", ` +
			`"command": "dotagents context"}]}]}}`,
	}
}

const dotagentsBase = "# Directives\n\n## Always-on rules\n- **Own**: stays.\n\n## Load on demand\nRead first.\n"

func TestDotagents(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p, output, after := converted(t, "dotagents", dotagentsStore())
	hasFiles(t, after, tree{".agents/base.md": dotagentsBase})
	contains(t, after["dotpack.cue"], `source: "./.agents/overlays/go"`, "setup:  false", `base: "./.agents/base.md"`)
	contains(t, output, "still has the block of dotagents", "dotagents context", "overlay/go ", "Imported 2 resources")
	p.Must(0, "apply", "--yes")
	contains(t, p.tree()["AGENTS.md"], "**Own**", "**Tests**", "Go → kb/go.md")
	p.Must(0, "destroy")
	hasFiles(t, p.tree(), after)
}

func TestDotagentsInTheUserScope(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.home().write(dotagentsStore())
	p.Must(0, "--scope", "user", "import", "--from", "dotagents")
	p.Must(0, "--scope", "user", "apply", "--yes")
	p.Must(0, "--scope", "user", "check")
	home := p.home().tree()
	hasFiles(t, home, tree{".agents/base.md": dotagentsBase})
	contains(t, home[".agents/dotpack.cue"], `source: "./overlays/go"`)
	contains(t, home[".claude/CLAUDE.md"], "**Own**", "**Tests**")
	contains(t, home[".agents/AGENTS.md"], "My own text.")
}

func TestNothingToConvert(t *testing.T) {
	t.Parallel()
	p := newProject(t, tree{".ruler/ruler.toml": "default_agents = [\n"})
	contains(t, p.Must(1, "import", "--from", "rulesync").Stderr, ".rulesync", "nothing of rulesync")
	contains(t, p.Must(1, "import", "--from", "ruler").Stderr, ".ruler/ruler.toml:")
}
