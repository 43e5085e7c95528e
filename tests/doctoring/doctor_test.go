package doctoring_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/command/doctor"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestWhatDotpackWritesIsSound(t *testing.T) {
	t.Parallel()
	for scope, prefix := range map[string]string{"project": "", "user": "~/.agents/"} {
		t.Run(scope, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, nil)
			for name, content := range everyKind(adapters.Default().Names()...) {
				write(t, p, tree{prefix + name: content})
			}
			p.Must(0, "apply", "--scope", scope)
			state := func() []tree {
				return []tree{testenv.Read(t, p.Dir), testenv.Read(t, p.Home, ".agents/.dotpack/local")}
			}
			before := state()
			report := examine(t, p, "--scope", scope)
			wantLines(t, lines(report, "installed", "trust"), "warning twice…cursor sees skill lint twice")
			for _, host := range report.Hosts {
				if len(host.Loads) < 3 || slices.ContainsFunc(host.Loads, func(item doctor.Item) bool { return item.Resource == "" }) {
					t.Errorf("%s should load only what is managed: %+v", host.Name, host.Loads)
				}
			}
			if diff := cmp.Diff(before, state()); diff != "" {
				t.Errorf("doctor changed files:\n%s", diff)
			}
		})
	}
}

func TestLoadsTellOursFromTheUsers(t *testing.T) {
	t.Parallel()
	p := newProject(t, everyKind("claude-code"))
	write(t, p, tree{".claude/settings.json": stopHook, "~/profile/commands/git/tidy.md": "Tidy.\n", "~/.claude/commands/unread.md": "No.\n"})
	p.Env = append(p.Env, "CLAUDE_CONFIG_DIR="+filepath.Join(p.Home, "profile"))
	p.Must(0, "apply")
	var got []string
	for _, item := range examine(t, p).Hosts[0].Loads {
		if item.Kind == "command" || item.Kind == "hook" {
			got = append(got, fmt.Sprintf("%s|%s|%s|%s|", item.Name, item.Scope, item.Path, item.Resource))
		}
	}
	wantLines(t, got, "ship|project|.claude/commands/ship.md|command/ship|", "git/tidy|user|~/profile/commands/git/tidy.md||",
		"Stop|project|.claude/settings.json||", "PreToolUse Bash|project|.claude/settings.json|hook/guard|")
	wantLines(t, []string{p.Must(0, "doctor").Stdout}, "claude-code (not installed)…ship, git/tidy  (1 managed, 1 yours, 1 from your home)…0 errors, 1 warning.")
	wantLines(t, []string{p.Must(0, "doctor", "-v").Stdout}, "~/profile/commands/git/tidy.md")
	if quiet := p.Must(0, "doctor", "-q"); quiet.Stdout+quiet.Stderr != "" {
		t.Errorf("-q printed %+v", quiet)
	}
}

func TestDriftAndAPlanThatFails(t *testing.T) {
	t.Parallel()
	p := newProject(t, everyKind("codex"))
	findings := func() []string { return lines(examine(t, p), "installed", "trust") }
	wantLines(t, findings(), "warning drift…changes are pending for agent/scout")
	p.Must(0, "apply")
	write(t, p, tree{".agents/skills/lint/SKILL.md": lintSkill + "Edited.\n", "AGENTS.override.md": "Mine.\n"})
	wantLines(t, findings(), "warning drift .agents/skills/lint/SKILL.md…edited by hand", "error hidden AGENTS.md")
	write(t, p, tree{".codex/config.toml": "[broken\n", "AGENTS.override.md": ""})
	wantLines(t, findings(), "error drift .codex/config.toml:1…cannot plan", "error rejected .codex/config.toml:1")
	write(t, p, tree{"dotpack.cue": "hosts: [\n"})
	wantLines(t, findings(), "error drift dotpack.cue…cannot plan", "error rejected .codex/config.toml:1")
}

func TestWithoutADeclaration(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	wantLines(t, []string{p.Must(1, "doctor").Stderr}, "no host is declared…dotpack init")
	write(t, p, tree{"QWEN.md": "Mine.\n"})
	if hosts := examine(t, p).Hosts; len(hosts) != 1 || hosts[0].Name != "qwen-code" || len(hosts[0].Loads) != 1 {
		t.Errorf("hosts: %+v", hosts)
	}
}

func TestTrustIsReadFromTheHostsRecords(t *testing.T) {
	t.Parallel()
	p := newProject(t, everyKind("codex", "gemini-cli", "qwen-code"))
	p.Must(0, "apply")
	findings := func() []string { return lines(examine(t, p), "installed") }
	wantLines(t, findings(), "warning trust…codex…agent scout", "warning trust…codex…hook", "gemini-cli…skill lint", "gemini-cli…uses agent scout", "qwen-code…mcp-server db, mcp-server docs")

	agent := testenv.Read(t, p.Dir)[".gemini/agents/scout.md"]
	write(t, p, tree{
		"~/.codex/config.toml": `projects."<project>".trust_level = "trusted"
hooks.state."<project>/.codex/hooks.json:pre_tool_use:0:0".trusted_hash = "sha256:any"
`,
		"~/.gemini/trustedFolders.json":         fmt.Sprintf(`{%q: "TRUST_FOLDER"}`, filepath.Dir(p.Dir)),
		"~/.gemini/acknowledgments/agents.json": fmt.Sprintf(`{"<project>": {"scout": "%x"}}`, sha256.Sum256([]byte(agent))),
		"~/.qwen/mcpApprovals.json":             `{"<project>": {"db": {"status": "approved"}, "docs": {"status": "rejected"}}}`,
	})
	wantLines(t, findings(), "qwen-code…uses mcp-server docs")

	write(t, p, tree{"main/agents/scout.md": page("name: scout\ndescription: Changed."), "~/.gemini/trustedFolders.json": `{"/": "TRUST_FOLDER", "<project>": "DO_NOT_TRUST"}`})
	p.Must(0, "apply")
	wantLines(t, findings(), "gemini-cli…skill lint", "gemini-cli…uses agent scout", "qwen-code")
}

func TestNoValueIsPrinted(t *testing.T) {
	t.Parallel()
	p := newProject(t, tree{
		".mcp.json":             `{"mcpServers": {"a": {"command": "absent --key canary-123", "args": ["canary-123"], "env": {"A": "${TOKEN}", "B": "canary-123"}}}}`,
		".claude/settings.json": strings.Replace(stopHook, "bell", "bell canary-123", 1),
		".codex/config.toml":    "[mcp_servers.a]\nurl = 'u'\nbearer_token_env_var = 'canary-123'\n",
		".qwen/settings.json":   `{"key": "canary-123" "next": 1}`,
	})
	p.Env = append(p.Env, "TOKEN=canary-123")
	for _, flag := range []string{"-v", "--format=json"} {
		if result := p.Must(2, "doctor", flag); strings.Contains(result.Stdout+result.Stderr, "canary-123") {
			t.Errorf("a secret is shown:\n%s%s", result.Stdout, result.Stderr)
		}
	}
}

func TestVersionsComeFromPathWithAScratchHome(t *testing.T) {
	t.Parallel()
	const planted = "#!/bin/sh\necho >'<project>/ran'\necho 6.6.6\n"
	p := newProject(t, tree{
		"~/bin/codex*":  "#!/bin/sh\necho \"$HOME\" >'<project>/home'\necho >\"${CODEX_HOME:-$HOME}/litter\"\necho \"codex-cli 1.2.3$TOKEN\"\n",
		"~/bin/pi*":     "#!/bin/sh\necho 0.73.1 >&2\n",
		"~/bin/qwen*":   "#!/bin/sh\necho 'node 1.0 is too old'\nexit 1\n",
		"~/bin/gemini@": "<project>/tools/gemini",
		"tools/gemini*": planted, "tools/codex*": planted, "claude*": planted,
	})
	p.Env = []string{"PATH=.:tools::" + p.Dir + "/tools:" + p.Home + "/bin", "CODEX_HOME=" + p.Home, "TOKEN=9"}
	home := testenv.Read(t, p.Home)
	report := examine(t, p, "claude-code", "codex", "gemini-cli", "pi", "qwen-code")
	var got []string
	for _, host := range report.Hosts {
		got = append(got, fmt.Sprintf("%s %t %q", host.Name, host.Installed, host.Version))
	}
	wantLines(t, got, `claude-code false ""`, `codex true "1.2.3"`, `gemini-cli false ""`, `pi true "0.73.1"`, `qwen-code true ""`)
	wantLines(t, lines(report), "warning installed…claude", "warning installed…gemini", "note installed…qwen --version…failed")

	project := testenv.Read(t, p.Dir)
	if _, ran := project["ran"]; ran {
		t.Error("a program of the project was run")
	}
	if _, err := os.Stat(strings.TrimSpace(project["home"])); project["home"] == "" || err == nil {
		t.Errorf("the scratch home %q is still there", project["home"])
	}
	if diff := cmp.Diff(home, testenv.Read(t, p.Home)); diff != "" {
		t.Errorf("the home changed:\n%s", diff)
	}
}
