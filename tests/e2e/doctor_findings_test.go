package e2e

import (
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/command/doctor"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func withFrontmatter(fields string) string {
	return "---\n" + fields + "\n---\nDo the work with care.\n"
}

const hooksOfTwoTypes = `{"hooks": {"Stop": [{"hooks": [{"type": "prompt", "prompt": "Done?"}]}, ` +
	`{"hooks": [{"type": "command", "command": "bell"}]}]}}`

var findingCases = []struct {
	name, hosts string
	files       tree
	want        []string
}{
	{"a comment", "claude-code gemini-cli", tree{".mcp.json": "// mine\n{}", ".gemini/settings.json": "// mine, too,\n{}"},
		[]string{"error rejected .mcp.json: has a comment, for which claude-code"}},
	{"a trailing comma", "gemini-cli opencode", tree{"~/.gemini/settings.json": `{"a": 1,}`, "opencode.json": `{"a": 1,}`},
		[]string{"error rejected ~/.gemini/settings.json: has a trailing comma"}},
	{"a file that does not parse", "codex", tree{".codex/config.toml": "a = 1\nb = = 2\n"},
		[]string{"error rejected .codex/config.toml:2"}},
	{"a key that voids a file", "codex", tree{".codex/hooks.json": `{"version": 1, "hooks": {}}`},
		[]string{"error rejected .codex/hooks.json: has the key version"}},
	{"a type of hook that voids another host's file", "claude-code copilot-cli", tree{
		".claude/settings.json": hooksOfTwoTypes, ".claude/settings.local.json": stopHook,
	}, []string{"warning rejected .claude/settings.json: has a type of hook for which copilot-cli ignores"}},
	{"no map where entries belong", "claude-code gemini-cli", tree{
		".gemini/settings.json": `{"mcpServers": ["secret"], "hooks": "secret"}`,
		".claude/settings.json": `{"hooks": null}`,
	}, []string{
		"warning ignored .gemini/settings.json: mcpServers is a list, where a map belongs, so gemini-cli loads nothing",
		"warning ignored .gemini/settings.json: hooks is a string, where a map belongs, so gemini-cli loads nothing",
	}},
	{"hooks outside a named entry", "antigravity-cli", tree{
		".agents/hooks.json": `{"Stop": [{"command": "a"}, {"command": "b"}], "mine": {"Stop": [{"command": "c"}]}}`,
	}, []string{"error rejected .agents/hooks.json: hook Stop is not in a named entry, so antigravity-cli drops it"}},
	{"a list that is a setting beside the events", "gemini-cli", tree{
		".gemini/settings.json": `{"hooks": {"disabled": ["bell"], "AfterAgent": ["bell"]}}`,
	}, []string{"error rejected…hook AfterAgent is not in a group"}},
	{
		"a bare handler in another host's file", "claude-code copilot-cli",
		tree{".claude/settings.json": `{"hooks": {"Stop": [{"type": "command", "command": "bell"}]}}`},
		[]string{"error rejected…is not in a group, so claude-code drops it"},
	},
	{"agents that stop OpenCode", "opencode", tree{
		".opencode/agent/a.md": withFrontmatter("tools: Read, Grep"), ".opencode/agent/b.md": withFrontmatter("color: blue"),
		".opencode/agent/fine.md": withFrontmatter("color: \"#00ff00\"\nmode: all\ntools:\n  bash: false\nextra: 1"),
	}, []string{
		"error rejected .opencode/agent/a.md…tools…does not start",
		"error rejected .opencode/agent/b.md…color…does not start",
	}},
	{"agents that Codex drops", "codex", tree{
		".codex/agents/a.toml":    "name = 'a'\ndeveloper_instructions = 'x'\ncolor = 'red'\n",
		".codex/agents/b.toml":    "name = 'b'\ntools = ['Read']\n",
		".codex/agents/c.md":      withFrontmatter("name: c"),
		".codex/agents/fine.toml": "name = 'fine'\ndeveloper_instructions = 'x'\nmodel = 'any'\n[mcp_servers.x]\nurl = 'u'\n",
	}, []string{
		"error…a.toml…unknown key color", "error…b.toml…no developer_instructions…tools",
		"warning ignored .codex/agents…misses c.md",
	}},
	{"agents that Gemini drops", "gemini-cli", tree{
		".gemini/agents/a.md":  withFrontmatter("name: a\ndescription: d\ncolor: red"),
		".gemini/agents/b.md":  withFrontmatter("name: b\ndescription: d\ntools: [Read]"),
		".gemini/agents/c.md@": "fine.md", ".gemini/agents/deep/d.md": withFrontmatter("name: d\ndescription: d"),
		".gemini/agents/fine.md": withFrontmatter("name: fine\ndescription: d\nkind: local\nmax_turns: 3\n" +
			"tools: [read_file, glob, mcp_db_find]"),
	}, []string{
		"error…a.md…unknown key color", "error…b.md…tools", "error…c.md…is a link",
		"warning ignored…no subfolders…deep/d.md",
	}},
	{"servers in another host's shape", "claude-code opencode", tree{
		".mcp.json":     `{"mcpServers": {"docs": {"url": "https://example.test"}, "fine": {"type": "sse", "url": "u"}}}`,
		"opencode.json": `{"mcp": {"db": {"command": "git", "args": []}, "off": {"enabled": false}}, "mcpServers": {}}`,
	}, []string{
		"error rejected .mcp.json…docs has no type", "error rejected opencode.json…db has no type…does not start",
		"warning ignored opencode.json…mcpServers",
	}},
	{"servers that Codex merges", "codex", tree{
		".codex/config.toml": "[mcp_servers.a]\nurl = 'u'\n[mcp_servers.b]\ncommand = 'git'\n[mcp_servers.c]\n" +
			"enabled = false\n",
		"~/.codex/config.toml": "[mcp_servers.a]\ncommand = 'git'\n[mcp_servers.b]\ncommand = 'git'\nargs = ['x']\n" +
			"[mcp_servers.c]\ncommand = 'absent'\n",
	}, []string{"error rejected…a has both command and url…~/.codex/config.toml", "warning twice…merges mcp-server b"}},
	{"a server file behind another", "copilot-cli", tree{".mcp.json": "{}", ".github/mcp.json": "{}"},
		[]string{"error hidden .github/mcp.json…since .mcp.json is there"}},
	{"skills that are dropped", "codex pi", tree{
		".agents/skills/bom/SKILL.md":        "\ufeff" + withFrontmatter("description: d"),
		".agents/skills/colon/SKILL.md":      withFrontmatter("description: Use when: asked"),
		".agents/skills/group/fine/SKILL.md": withFrontmatter("description: d"),
	}, []string{"error…bom…byte order mark, so codex", "error…bom…so pi", "error…colon…not valid YAML, so pi"}},
	{"more skills that are dropped", "gemini-cli", tree{
		".agents/skills/bare/SKILL.md":   "Text.\n",
		".agents/skills/lower/skill.md":  lintSkill,
		".agents/skills/z/deep/SKILL.md": lintSkill,
	}, []string{"error…bare has no name and has no description", "error…exactly SKILL.md", "error…lies in a subfolder"}},
	{"another host's skill", "claude-code opencode", tree{".claude/skills/bare/SKILL.md": "Text.\n"},
		[]string{"warning rejected .claude/skills/bare/SKILL.md…so opencode drops it"}},
	{
		"a skill twice", "codex gemini-cli",
		tree{".agents/skills/lint/SKILL.md": lintSkill, "~/.agents/skills/lint/SKILL.md": lintSkill},
		[]string{"warning twice…codex sees skill lint twice, in .agents/skills and ~/.agents/skills"},
	},
	{
		"one skill by two ways", "codex",
		tree{
			".agents/skills/lint/SKILL.md": lintSkill,
			".codex/skills/lint@":          "../../.agents/skills/lint",
			".codex/skills/loop@":          ".",
		}, nil,
	},
	{
		"a skill behind another", "claude-code",
		tree{".claude/skills/lint/SKILL.md": lintSkill, "~/.claude/skills/lint/SKILL.md": lintSkill + "More.\n"},
		[]string{"warning hidden…different copies of skill lint"},
	},
	{"a hook twice", "claude-code copilot-cli", tree{
		".claude/settings.json": stopHook, "~/.claude/settings.json": stopHook,
		".github/hooks/own.json": `{"version": 1, "hooks": {"agentStop": [{"type": "command", "bash": "bell"}]}}`,
	}, []string{"warning twice…copilot-cli sees hook agentStop twice"}},
	{
		"hooks that never run", "claude-code gemini-cli",
		tree{".gemini/settings.json": stopHook, ".claude/settings.json": `{"hooks": {"Stop": [{"command": "bell"}]}}`},
		[]string{"error…is not in a group", "error…Stop, which is no event of gemini-cli"},
	},
	{
		"hidden memory", "claude-code codex gemini-cli",
		tree{"AGENTS.md": "Shared.\n", "CLAUDE.md": "Own.\n", "AGENTS.override.md": "Other.\n"},
		[]string{
			"warning hidden AGENTS.md…claude-code, which reads CLAUDE.md",
			"warning hidden…claude-code does not read the memory in AGENTS.override.md",
			"warning hidden AGENTS.md…reads AGENTS.override.md", "warning hidden…codex does not read the memory in CLAUDE.md",
			"warning hidden AGENTS.md…gemini-cli",
			"warning hidden…gemini-cli does not read the memory in AGENTS.override.md, CLAUDE.md",
		},
	},
	{"memory that is pointed at", "claude-code copilot-cli gemini-cli opencode", tree{
		"AGENTS.md":               "Shared.\n",
		"CLAUDE.md":               "@AGENTS.md\n",
		"~/.gemini/settings.json": `{"context": {"fileName": "AGENTS.md"}}`,
	}, []string{"warning twice CLAUDE.md: imports AGENTS.md, so copilot-cli"}},
	{"equal memory", "copilot-cli qwen-code", tree{"AGENTS.md": "Same.\n", "QWEN.md": "Same.\n", "GEMINI.md": "Same.\n"},
		[]string{"warning twice…qwen-code sees memory"}},
	{
		"text past a limit", "codex",
		tree{"AGENTS.md": strings.Repeat("A line of 16 B.\n", 2112), "~/.codex/AGENTS.md": strings.Repeat("x", 50000)},
		[]string{"error limit AGENTS.md:2049…32 KiB…last 1 KiB"},
	},
	{
		"a raised limit", "codex",
		tree{"AGENTS.md": strings.Repeat("x", 40000), ".codex/config.toml": "project_doc_max_bytes = 65536\n"}, nil,
	},
	{"missing commands", "claude-code", tree{
		"run*": "", "plain": "", ".claude/settings.local.json": `{"disabledMcpjsonServers": ["off"]}`,
		".mcp.json": `{"mcpServers": {"a": {"command": "absent"}, "b": {"command": "./plain"}, "c": {"command": "./run"}, ` +
			`"off": {"command": "absent"}}}`,
	}, []string{"error command…a runs absent, which is not on PATH", "error command…b runs ./plain"}},
	{"unset variables", "claude-code codex gemini-cli opencode", tree{
		".mcp.json": `{"mcpServers": {"a": {"command": "git", "args": ["${ONE}", "${HOME}", "${OPTIONAL:-x}"]}}}`,
		".codex/config.toml": "[mcp_servers.a]\nurl = 'u'\nbearer_token_env_var = 'TWO'\n[mcp_servers.b]\n" +
			"command = 'git'\nenv = {K = '${HOME}'}\n",
		".gemini/settings.json": `{"mcpServers": {"a": {"httpUrl": "u", "headers": {"A": "Bearer $THREE"}}}}`,
		"opencode.json":         `{"mcp": {"a": {"type": "remote", "url": "{env:FOUR}", "headers": {"A": "${HOME}"}}}}`,
	}, []string{
		"error variable…needs ONE", "error variable…needs TWO", "error variable…HOME…codex passes on", "needs THREE",
		"needs FOUR", "HOME…opencode passes on",
	}},
}

func TestDoctorFindings(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for _, c := range findingCases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			report := examine(t, withOnlyGit(t, c.files), strings.Fields(c.hosts)...)
			wantLines(t, findingLines(report, "installed", "subfolder", "trust"),
				c.want...)
		})
	}
}

// denying refuses to read whatever is named "locked". File modes would not, when the tests run as root.
type denying struct{ disk.FS }

func (d denying) ReadDir(location string) ([]fs.DirEntry, error) {
	if filepath.Base(location) == "locked" {
		return nil, fs.ErrPermission
	}
	return d.FS.ReadDir(location)
}

func (d denying) Open(location string) (fs.File, error) {
	if filepath.Base(location) == "locked.md" {
		return nil, fs.ErrPermission
	}
	return d.FS.Open(location)
}

func TestDoctorNamesWhatItMayNotRead(t *testing.T) {
	t.Parallel()
	p := newProject(t, tree{
		".claude/rules/locked/a.md": "A.\n", ".claude/rules/open/b.md": "B.\n", ".claude/commands/locked.md": "C.\n",
	})
	w, err := inProcess{p.Dir, p.Home}.open()
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	w.FS = denying{w.FS}
	report, err := doctor.Examine(t.Context(), w, []string{"claude-code"})
	if err != nil {
		t.Fatal(err)
	}
	wantLines(t, findingLines(report, "installed"),
		"error rejected .claude/rules/locked: cannot be read: permission denied",
		"error rejected .claude/commands/locked.md: command locked cannot be read (permission denied)")
	same(t, len(report.Hosts[0].Loads), 1)
}

func TestDoctorSaysWhyADeclarationGivesNoHost(t *testing.T) {
	t.Parallel()
	p := withOnlyGit(t, nil)
	contains(t, p.Must(1, "doctor").Stderr, "no host is declared here")
	p.write(tree{"dotpack.cue": hostsField("heron")})
	contains(t, p.Must(1, "doctor").Stderr, `unknown host "heron"`)
}
