package e2e

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/command/doctor"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// doctorSources returns a declaration with one resource of each kind.
func doctorSources(hosts ...string) tree {
	return tree{
		"dotpack.cue": hostsField(hosts...) + `overlays: main: source: "./main"
mcp: db: command: "git"
mcp: docs: url: "https://docs.example.test/mcp"
hooks: guard: {event: "PreToolUse", matcher: "Bash", command: "true"}
`,
		"main/skills/lint/SKILL.md": "---\nname: lint\ndescription: Lints.\n---\nLint.\n",
		"main/agents/scout.md":      "---\nname: scout\ndescription: Looks.\ncolor: blue\n---\nLook around the code.\n",
		"main/rules/go.md":          "---\npaths: [\"*.go\"]\n---\nRun gofmt.\n",
		"main/commands/ship.md":     "---\ndescription: Ships.\n---\nShip it.\n",
		"main/memory/style.md":      "Use tabs.\n",
	}
}

// withOnlyGit returns a project whose PATH has git and nothing else, so that no host of this machine is run.
// A path that starts with "~/" is in the home.
func withOnlyGit(t *testing.T, files tree) project {
	t.Helper()
	testenv.Unix(t)
	git := testenv.Program(t, "git")
	p := newProject(t)
	p.home().write(tree{"bin/git@": git})
	p.Env = []string{"PATH=" + filepath.Join(p.Home, "bin")}
	p.writeExpanded(files)
	return p
}

// examine runs doctor, and checks its exit code and that each finding has a fix.
func examine(t *testing.T, p project, args ...string) *doctor.Report {
	t.Helper()
	result, report := p.Run(append([]string{"doctor", "--format=json"}, args...)...), &doctor.Report{}
	if err := json.Unmarshal([]byte(result.Stdout), report); err != nil {
		t.Fatalf("%v: %+v", err, result)
	}
	if want := min(report.Count(doctor.Error), 1) * 2; result.Code != want || strings.Contains(result.Stdout, "null") {
		t.Errorf("want exit code %d and no null: %+v", want, result)
	}
	for _, finding := range report.Findings {
		if finding.Mend == "" {
			t.Errorf("no fix: %+v", finding)
		}
	}
	return report
}

// findingLines returns the findings as "severity check path: message", without those of some checks.
func findingLines(report *doctor.Report, without ...string) []string {
	var all []string
	for _, f := range report.Findings {
		if !slices.Contains(without, f.Check) {
			all = append(all, string(f.Severity)+" "+f.Check+" "+f.String()+": "+f.Message)
		}
	}
	return all
}

func TestWhatDotpackWritesIsSound(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	// These are the overlaps that no placement avoids. The plan names them too.
	overlaps := map[string][]string{
		"project": {
			"warning twice…copilot-cli sees rule go twice", "warning ignored…rule go should not always apply, but does on crush",
			"warning twice…cursor sees skill lint twice", "warning twice…vscode sees rule go twice",
		},
		"user": {
			"warning twice…cursor sees skill lint twice", "warning twice…vscode sees agent scout twice",
			"warning twice…vscode sees rule go twice", "warning twice…vscode sees memory",
		},
	}
	for scope, prefix := range map[string]string{"project": "", "user": "~/.agents/"} {
		t.Run(scope, func(t *testing.T) {
			t.Parallel()
			p := withOnlyGit(t, nil)
			for name, content := range doctorSources(adapters.Default().Names()...) {
				p.writeExpanded(tree{prefix + name: content})
			}
			warnings := p.Must(0, "apply", "--scope", scope).Stderr
			for _, host := range []string{"cursor", "vscode"} {
				wantLines(t, []string{warnings}, host+" see…twice")
			}
			state := func() []tree {
				return []tree{p.tree(), p.home().tree(".agents/.dotpack/local")}
			}
			before := state()
			report := examine(t, p, "--scope", scope)
			wantLines(t, findingLines(report, "installed", "subfolder", "trust"), overlaps[scope]...)
			for _, host := range report.Hosts {
				if len(host.Loads) < 2 ||
					slices.ContainsFunc(host.Loads, func(item doctor.Item) bool { return item.Resource == "" }) {
					t.Errorf("%s should load only what is managed: %+v", host.Name, host.Loads)
				}
			}
			same(t, state(), before)
		})
	}
}

func TestLoadsTellOursFromTheUsers(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := withOnlyGit(t, doctorSources("claude-code"))
	p.writeExpanded(tree{
		".claude/settings.json":          stopHook,
		"~/profile/commands/git/tidy.md": "Tidy.\n",
		"~/.claude/commands/unread.md":   "No.\n",
	})
	p.Env = append(p.Env, "CLAUDE_CONFIG_DIR="+filepath.Join(p.Home, "profile"))
	p.Must(0, "apply")
	var got []string
	for _, item := range examine(t, p).Hosts[0].Loads {
		if item.Kind == "command" || item.Kind == "hook" {
			got = append(got, fmt.Sprintf("%s|%s|%s|%s|", item.Name, item.Scope, item.Path, item.Resource))
		}
	}
	wantLines(t, got, "ship|project|.claude/commands/ship.md|command/ship|",
		"git/tidy|user|~/profile/commands/git/tidy.md||",
		"Stop|project|.claude/settings.json||", "PreToolUse Bash|project|.claude/settings.json|hook/guard|")
	wantLines(t, []string{p.Must(0, "doctor").Stdout},
		"claude-code (not installed)…ship, git/tidy  (1 managed, 1 yours, 1 from your home)…0 errors, 1 warning.")
	wantLines(t, []string{p.Must(0, "doctor", "-v").Stdout}, "~/profile/commands/git/tidy.md")
	if quiet := p.Must(0, "doctor", "-q"); quiet.Output() != "" {
		t.Errorf("-q printed %+v", quiet)
	}
}

func TestDriftAndAPlanThatFails(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := withOnlyGit(t, doctorSources("codex"))
	findings := func() []string { return findingLines(examine(t, p), "installed", "trust") }
	wantLines(t, findings(), "warning drift…changes are pending for agent/scout")
	p.Must(0, "apply")
	p.writeExpanded(tree{".agents/skills/lint/SKILL.md": lintSkill + "Edited.\n", "AGENTS.override.md": "Mine.\n"})
	wantLines(t, findings(), "warning drift .agents/skills/lint/SKILL.md…edited by hand", "error hidden AGENTS.md")
	p.writeExpanded(tree{".codex/config.toml": "[broken\n", "AGENTS.override.md": ""})
	wantLines(t, findings(), "error drift .codex/config.toml:1…cannot plan", "error rejected .codex/config.toml:1")
	p.writeExpanded(tree{"dotpack.cue": "hosts: [\n"})
	wantLines(t, findings(), "error drift dotpack.cue…cannot plan", "error rejected .codex/config.toml:1")
}

func TestDoctorWithoutADeclaration(t *testing.T) {
	t.Parallel()
	p := withOnlyGit(t, nil)
	wantLines(t, []string{p.Must(1, "doctor").Stderr}, "no host is declared…dotpack init")
	p.writeExpanded(tree{"QWEN.md": "Mine.\n"})
	if hosts := examine(t, p).Hosts; len(hosts) != 1 || hosts[0].Name != "qwen-code" || len(hosts[0].Loads) != 1 {
		t.Errorf("hosts: %+v", hosts)
	}
}

func TestTrustIsReadFromTheHostsRecords(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := withOnlyGit(t, doctorSources("codex", "gemini-cli", "qwen-code"))
	p.Must(0, "apply")
	findings := func() []string { return findingLines(examine(t, p), "installed", "subfolder") }
	wantLines(t, findings(), "warning trust…codex…agent scout", "warning trust…codex…hook", "gemini-cli…skill lint",
		"gemini-cli…uses agent scout", "qwen-code…mcp-server db, mcp-server docs")

	agent := p.tree()[".gemini/agents/scout.md"]
	p.writeExpanded(tree{
		"~/.codex/config.toml": `projects."<project>".trust_level = "trusted"
hooks.state."<project>/.codex/hooks.json:pre_tool_use:0:0".trusted_hash = "sha256:any"
`,
		"~/.gemini/trustedFolders.json":         fmt.Sprintf(`{%q: "TRUST_FOLDER"}`, filepath.Dir(p.Dir)),
		"~/.gemini/acknowledgments/agents.json": fmt.Sprintf(`{"<project>": {"scout": "%x"}}`, sha256.Sum256([]byte(agent))),
		"~/.qwen/mcpApprovals.json": `{"<project>": {"db": {"status": "approved"}, ` +
			`"docs": {"status": "rejected"}}}`,
	})
	wantLines(t, findings(), "qwen-code…uses mcp-server docs")

	p.writeExpanded(tree{
		"main/agents/scout.md":          withFrontmatter("name: scout\ndescription: Changed."),
		"~/.gemini/trustedFolders.json": `{"/": "TRUST_FOLDER", "<project>": "DO_NOT_TRUST"}`,
	})
	p.Must(0, "apply")
	wantLines(t, findings(), "gemini-cli…skill lint", "gemini-cli…uses agent scout", "qwen-code")
}

func TestDoctorPrintsNoValue(t *testing.T) {
	t.Parallel()
	p := withOnlyGit(t, tree{
		".mcp.json": `{"mcpServers": {"a": {"command": "absent --key canary-123", "args": ["canary-123"], ` +
			`"env": {"A": "${TOKEN}", "B": "canary-123"}}}}`,
		".claude/settings.json": strings.Replace(stopHook, "bell", "bell canary-123", 1),
		".codex/config.toml":    "[mcp_servers.a]\nurl = 'u'\nbearer_token_env_var = 'canary-123'\n",
		".qwen/settings.json":   `{"key": "canary-123" "next": 1}`,
	})
	p.Env = append(p.Env, "TOKEN=canary-123")
	for _, flag := range []string{"-v", "--format=json"} {
		if result := p.Must(2, "doctor", flag); strings.Contains(result.Output(), "canary-123") {
			t.Errorf("a secret is shown:\n%s%s", result.Stdout, result.Stderr)
		}
	}
}

func TestVersionsComeFromPathWithAScratchHome(t *testing.T) {
	t.Parallel()
	const planted = "#!/bin/sh\necho >'<project>/ran'\necho 6.6.6\n"
	p := withOnlyGit(t, tree{
		"~/bin/codex*": "#!/bin/sh\necho \"$HOME\" >'<project>/home'\necho >\"${CODEX_HOME:-$HOME}/litter\"\n" +
			"echo \"codex-cli 1.2.3$TOKEN\"\n",
		"~/bin/pi*":     "#!/bin/sh\necho 0.73.1 >&2\n",
		"~/bin/qwen*":   "#!/bin/sh\necho 'node 1.0 is too old'\nexit 1\n",
		"~/bin/gemini@": "<project>/tools/gemini",
		"tools/gemini*": planted, "tools/codex*": planted, "claude*": planted,
	})
	p.Env = []string{"PATH=.:tools::" + p.Dir + "/tools:" + p.Home + "/bin", "CODEX_HOME=" + p.Home, "TOKEN=9"}
	home := p.home().tree()
	report := examine(t, p, "claude-code", "codex", "gemini-cli", "pi", "qwen-code")
	var got []string
	for _, host := range report.Hosts {
		got = append(got, fmt.Sprintf("%s %t %q", host.Name, host.Installed, host.Version))
	}
	wantLines(t, got, `claude-code false ""`, `codex true "1.2.3"`, `gemini-cli false ""`, `pi true "0.73.1"`,
		`qwen-code true ""`)
	wantLines(t, findingLines(report), "warning installed…claude", "warning installed…gemini",
		"note installed…qwen --version…failed")

	files := p.tree()
	if _, ran := files["ran"]; ran {
		t.Error("a program of the project was run")
	}
	if _, err := os.Stat(strings.TrimSpace(files["home"])); files["home"] == "" || err == nil {
		t.Errorf("the scratch home %q is still there", files["home"])
	}
	same(t, p.home().tree(), home)
}
