package e2e

import (
	"runtime"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// withOverlay returns a project that declares the overlay ./o, which holds the files, for some hosts.
func withOverlay(t *testing.T, files tree, hosts ...string) project {
	t.Helper()
	p := newProject(t, tree{"dotpack.cue": hostsField(hosts...) + "overlays: o: source: \"./o\"\n"})
	p.at("o").write(files)
	return p
}

func TestARuleOnRequestIsNeverAlwaysOn(t *testing.T) {
	t.Parallel()
	p := withOverlay(t, tree{
		"rules/release.mdc":         "---\ndescription: Cutting a release\nalwaysApply: false\n---\nON_REQUEST\n",
		"rules/kiro.md":             "---\ninclusion: manual\n---\nBY_NAME\n",
		"rules/sql.instructions.md": "---\ndescription: Writing SQL\n---\nON_REQUEST\n",
		"rules/tabs.mdc":            "---\ndescription: Tabs\nalwaysApply: true\n---\nALWAYS\n",
	}, "claude-code", "codex", "cursor", "kiro", "vscode", "windsurf")
	p.Must(0, "apply")
	for file, want := range map[string]string{
		".cursor/rules/release.mdc":  "---\ndescription: Cutting a release\nalwaysApply: false\n---\nON_REQUEST\n",
		".cursor/rules/kiro.mdc":     "---\nalwaysApply: false\n---\nBY_NAME\n",
		".windsurf/rules/release.md": "---\ndescription: Cutting a release\ntrigger: model_decision\n---\nON_REQUEST\n",
		".windsurf/rules/kiro.md":    "---\ntrigger: manual\n---\nBY_NAME\n",
		".kiro/steering/release.md": "---\ndescription: Cutting a release\ninclusion: auto\nname: release\n---\n" +
			"ON_REQUEST\n",
		".github/instructions/release.instructions.md": "---\ndescription: Cutting a release\n---\nON_REQUEST\n",
		".agents/scoped-rules/release.md":              "ON_REQUEST\n",
	} {
		same(t, p.read(file), want)
	}
	contains(t, p.read("AGENTS.md"), "ALWAYS", "`.agents/scoped-rules/release.md` when this applies: Cutting a release",
		"only when the user names the rule `kiro`")
	lacks(t, p.read("AGENTS.md"), "ON_REQUEST", "BY_NAME")
	same(t, holding(p.at(".claude").tree(), "ON_REQUEST"), nil)
	contains(t, p.Must(0, "list", "--format=json").Stdout, `"activation": "request"`, `"activation": "manual"`)
}

func TestVSCodesToolNamesAreUnderstood(t *testing.T) {
	t.Parallel()
	p := withOverlay(t, tree{"agents/fixer.agent.md": "---\nname: fixer\ndescription: Fixes.\n" +
		"tools: ['codebase', 'edit/editFiles', 'runCommands', 'problems', 'wiki/search']\n---\nFix it.\n",
	}, "claude-code", "copilot-cli")
	warnings := p.Must(0, "apply").Stderr
	contains(t, warnings, "tool problems")
	lacks(t, warnings, "left out")
	agent := p.read(".claude/agents/fixer.md")
	contains(t, agent, "Grep", "Edit", "Bash", "mcp__wiki__search")
	lacks(t, agent, "codebase", "editFiles", "problems", "WebFetch")

	p.edit("dotpack.cue", "copilot-cli", "vscode")
	p.Must(0, "apply")
	contains(t, p.read(".github/agents/fixer.agent.md"), "problems")
}

func TestAnEditorsReferencesInAServer(t *testing.T) {
	t.Parallel()
	const server = `{"servers": {"db": {"command": "db-mcp", "env": {"KEY": "${env:TOKEN}"}}}}`
	p := withOverlay(t, tree{"mcp-servers/db.mcp.json": server}, "claude-code", "opencode", "vscode")
	p.Must(0, "apply")
	contains(t, p.read(".mcp.json"), `"${TOKEN}"`)
	contains(t, p.read("opencode.json"), `"{env:TOKEN}"`)
	contains(t, p.read(".vscode/mcp.json"), `"${env:TOKEN}"`)

	p.edit("o/mcp-servers/db.mcp.json", "env:TOKEN", "input:token")
	contains(t, p.Must(0, "apply").Stderr, "${input:token}", "write ${NAME}")
	same(t, hostFilesHolding(p.tree("o", ".dotpack"), "input:token"), nil)
}

func TestEscapedEmojiInFrontmatter(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := withOverlay(t, tree{
		"agents/happy.md": "---\nname: happy\ndescription: \"Smiles \\ud83d\\ude00\"\n---\nSmile at all the code.\n",
	}, "codex")
	p.Must(0, "apply")
	contains(t, p.read(".codex/agents/happy.toml"), "Smiles 😀")
}

func TestASkillsFileWithALatin1Name(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("only Linux allows such a name")
	}
	p := withOverlay(t, tree{"skills/lint/SKILL.md": lintSkill, "skills/lint/caf\xe9.md": "Notes.\n"}, "codex")
	contains(t, p.Must(0, "apply").Stderr, "has a name that is not UTF-8", "rename it")
	same(t, p.at(".agents/skills").tree(), tree{"lint/SKILL.md": lintSkill})
}

func TestAModeInAnyCaseGetsItsGuidance(t *testing.T) {
	t.Parallel()
	p := newProject(t, tree{
		"dotpack.cue": hostsField("claude-code") + `agents: bot: spec: "bot.yaml"
prompts: rows: [{mode: "plan", lines: ["Write the plan first."]}]`,
		"bot.yaml": "description: Plans\nsystem: You plan.\nmode: Plan\n",
	})
	p.says(0, "", "apply")
	contains(t, p.read(".claude/agents/bot.md"), "Write the plan first.")
	p.edit("bot.yaml", "mode: Plan", "mode: Plna")
	p.says(0, "Plna", "apply")
}

// Each launcher is run, as its host would start it in the project.
func TestAnEditorsFolderInCwdIsEntered(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	testenv.Unix(t)
	for _, c := range []struct{ host, file, key, entry, want string }{
		{"zed", ".zed/settings.json", "context_servers", `"cwd": "${workspaceFolder}/srv"`, "/project/srv"},
		{"zed", ".zed/settings.json", "context_servers", `"cwd": "${userHome}/srv"`, "/home/srv"},
		{"crush", "crush.json", "mcp", `"cwd": "srv"`, "/project/srv"},
		{
			"claude-code", ".mcp.json", "mcpServers",
			`"cwd": "${workspaceFolder}/srv", "env": {"A": "${workspaceFolder}${pathSeparator}a"}`, "/project/srv",
		},
	} {
		p := withOverlay(t, tree{"mcp-servers/a.mcp.json": `{"a": {"command": "pwd", ` + c.entry + `}}`}, c.host)
		p.writeExpanded(tree{"srv/x": "", "~/srv/x": ""})
		p.says(0, "", "apply")
		server := decode[map[string]map[string]struct {
			Command string
			Args    []string
		}](t, p.read(c.file))[c.key]["a"]
		if got := strings.TrimSpace(p.mustExec(server.Command, server.Args...)); !strings.HasSuffix(got, c.want) {
			t.Errorf("%s, %s: started in %s", c.host, c.entry, got)
		}
	}
}

func TestAnEditorKeepsItsOwnPlaceholders(t *testing.T) {
	t.Parallel()
	const argument = "${workspaceFolderBasename}${pathSeparator}"
	p := withOverlay(t, tree{"mcp-servers/a.mcp.json": `{"a": {"command": "a", "args": ["` + argument + `"]}}`},
		"vscode", "zed")
	p.says(0, "left out for zed: mcp-server/a (${workspaceFolderBasename}", "apply")
	contains(t, p.read(".vscode/mcp.json"), argument)
}
