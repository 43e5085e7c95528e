package scopes_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/schema"
)

const user = "--scope=user"

func TestEachHostGetsEachOfItsKindsAtHome(t *testing.T) {
	t.Parallel()
	for _, host := range adapters.Default().Hosts() {
		t.Run(host.Name, func(t *testing.T) {
			t.Parallel()
			own := testenv.Tree{}
			for _, file := range host.Locations[schema.KindMemory].User {
				own[file[len("~/"):]] = "My own notes.\n"
			}
			p := atHome(t, declaring(".agents/", host.Name), own)
			before := snapshot(t, p.Home)
			changes := decode(t, p.Must(0, "apply", user, "--format=json")).Changes
			for kind, location := range host.Locations {
				if len(location.User) > 0 && !slices.ContainsFunc(changes, func(c change) bool {
					return schema.ID(c.Resource).Kind() == kind && strings.HasPrefix(c.Path, location.User[0])
				}) {
					t.Errorf("no %s went to %s", kind, location.User[0])
				}
			}
			p.Must(0, "check", user)
			wantSame(t, "the project", testenv.Tree{}, snapshot(t, p.Dir))
			p.Must(0, "destroy", user)
			wantSame(t, "destroy", before, snapshot(t, p.Home))
		})
	}
}

func TestHomeVariablesMoveAHostsFiles(t *testing.T) {
	t.Parallel()
	cases := map[string]struct {
		host      string
		moved     []string // under the variable
		untouched string   // under the home
	}{
		"CLAUDE_CONFIG_DIR":   {"claude-code", []string{"skills/lint/SKILL.md", ".claude.json", "settings.json", "CLAUDE.md"}, ".claude"},
		"CODEX_HOME":          {"codex", []string{"config.toml", "hooks.json", "AGENTS.md", "agents/scout.toml"}, ".codex"},
		"COPILOT_HOME":        {"copilot-cli", []string{"mcp-config.json", "skills/lint/SKILL.md", "hooks/guard.json"}, ".copilot"},
		"GEMINI_CLI_HOME":     {"gemini-cli", []string{".gemini/settings.json", ".agents/skills/lint/SKILL.md"}, ".gemini"},
		"HERMES_HOME":         {"hermes", []string{"config.yaml", "skills/lint/SKILL.md"}, ".hermes"},
		"OPENCODE_CONFIG_DIR": {"opencode", []string{"AGENTS.md"}, ".config/opencode/AGENTS.md"},
		"PI_CODING_AGENT_DIR": {"pi", []string{"AGENTS.md", "prompts/ship.md", "extensions/guard.js"}, ".pi"},
		"QWEN_HOME":           {"qwen-code", []string{"settings.json", "QWEN.md"}, ".qwen"},
		"XDG_CONFIG_HOME":     {"opencode", []string{"opencode/opencode.json", "opencode/AGENTS.md"}, ".config"},
	}
	for _, variable := range adapters.Default().HomeVariables() {
		c, known := cases[variable]
		if !known {
			t.Fatalf("%s needs a case", variable)
		}
		t.Run(variable, func(t *testing.T) {
			t.Parallel()
			p, profile := atHome(t, declaring(".agents/", c.host)), filepath.Join(testenv.Dir(t), "profile b")
			testenv.Write(t, profile, testenv.Tree{"mine.txt": "Mine.\n"})
			p.Env = []string{variable + "=" + profile}
			before := snapshot(t, p.Home)
			p.Must(0, "apply", user)
			moved := snapshot(t, profile)
			for _, name := range c.moved {
				if moved[name] == "" {
					t.Errorf("%s did not get %s", variable, name)
				}
			}
			for name := range snapshot(t, p.Home) {
				if strings.HasPrefix(name, c.untouched) {
					t.Errorf("the default place got %s", name)
				}
			}
			wantNoMachinePath(t, filepath.Join(p.Home, ".agents"), p.Home, profile)
			p.Must(0, "check", user)
			p.Must(0, "destroy", user)
			wantSame(t, "the home", before, snapshot(t, p.Home))
			wantSame(t, "the profile", testenv.Tree{"mine.txt": "Mine.\n"}, snapshot(t, profile))
		})
	}
}

func wantNoMachinePath(t *testing.T, store string, locations ...string) {
	t.Helper()
	ledger := testenv.Read(t, filepath.Join(store, ".dotpack"), "local")
	if len(ledger) == 0 {
		t.Fatal("there is no ledger")
	}
	for name, content := range ledger {
		if slices.ContainsFunc(locations, func(location string) bool { return strings.Contains(content, filepath.ToSlash(location)) }) {
			t.Errorf("%s has a machine path:\n%s", name, content)
		}
	}
}

func TestAShellWithoutTheVariableLeavesTheProfileAlone(t *testing.T) {
	t.Parallel()
	p, profile := atHome(t, declaring(".agents/", "claude-code")), testenv.Dir(t)
	p.Env = []string{"CLAUDE_CONFIG_DIR=" + profile}
	p.Must(0, "apply", user)
	installed := snapshot(t, profile)

	p.Env = nil
	wantIn(t, "the answer", p.Run("apply", user).Stderr, "CLAUDE_CONFIG_DIR")
	wantSame(t, "the profile", installed, snapshot(t, profile))

	p.Env = []string{"CLAUDE_CONFIG_DIR=" + profile}
	p.Must(0, "destroy", user)
	wantSame(t, "destroy", testenv.Tree{}, snapshot(t, profile))
}

func TestLookingAtTheUserScopeWritesNothing(t *testing.T) {
	t.Parallel()
	p, store := testenv.NewProject(t, nil), testenv.Dir(t)
	testenv.Write(t, store, declaring(""))
	p.Env = []string{"AGENTS_HOME=" + store}
	p.Must(0, "plan", user, "--diff")
	p.Must(2, "check", user)
	wantSame(t, "the home", testenv.Tree{}, testenv.Read(t, p.Home))
	wantSame(t, "the project", testenv.Tree{}, testenv.Read(t, p.Dir))
	wantSame(t, "the store", declaring(""), testenv.Read(t, store))
}

func TestAStoreOutsideTheHome(t *testing.T) {
	t.Parallel()
	p, store := testenv.NewProject(t, nil), testenv.Dir(t)
	testenv.Write(t, store, declaring(""))
	p.Env = []string{"AGENTS_HOME=" + store}
	p.Must(0, "apply", user)
	home := snapshot(t, p.Home)
	// Hosts do not know AGENTS_HOME, so skills stay where they look.
	wantIn(t, "the skill", home[".agents/skills/lint/SKILL.md"], "Does lint.")
	wantIn(t, "the store's memory", snapshot(t, store)["AGENTS.md"], "Use tabs.")
	wantNoMachinePath(t, store, store, p.Home)
	p.Must(0, "check", user)
	p.Must(0, "destroy", user)
	wantSame(t, "the home", testenv.Tree{}, snapshot(t, p.Home))
	wantSame(t, "the store", declaring(""), snapshot(t, store))
}

func TestLinkedDotfilesStayLinks(t *testing.T) {
	t.Parallel()
	needsUnix(t)
	for _, where := range []string{"in the home", "outside it"} {
		t.Run(where, func(t *testing.T) {
			t.Parallel()
			p, dotfiles := testenv.NewProject(t, nil), testenv.Dir(t)
			if where == "in the home" {
				dotfiles = filepath.Join(p.Home, "dotfiles")
			}
			testenv.Write(t, dotfiles, joined(declaring("agents/"), testenv.Tree{
				"codex.toml": "# mine\nmodel = \"m\"\n", "claude/settings.json": "{\n\t\"model\": \"opus\"\n}\n", "notes.md": "My notes.\n",
			}))
			testenv.Write(t, p.Home, testenv.Tree{
				".agents@": dotfiles + "/agents", ".claude@": dotfiles + "/claude", ".codex/config.toml@": dotfiles + "/codex.toml",
				".codex/AGENTS.md@": dotfiles + "/notes.md", ".gemini/GEMINI.md@": dotfiles + "/notes.md",
			})
			home, linked := snapshot(t, p.Home), snapshot(t, dotfiles)
			p.Must(0, "apply", user)
			after := snapshot(t, p.Home)
			for name, target := range home {
				if strings.HasSuffix(name, "@") && after[name] != target {
					t.Errorf("%s is no longer a link", name)
				}
			}
			after = snapshot(t, dotfiles)
			wantIn(t, "codex.toml", after["codex.toml"], "# mine\n", "[mcp_servers.db]")
			wantIn(t, "settings.json", after["claude/settings.json"], "guard --strict")
			wantIn(t, "the skill", after["agents/skills/lint/SKILL.md"], "Does lint.")
			if count := strings.Count(after["notes.md"], "Use tabs."); count != 1 {
				t.Errorf("the file that two hosts link to has the memory %d times", count)
			}
			wantNoMachinePath(t, filepath.Join(dotfiles, "agents"), dotfiles, p.Home)
			p.Must(0, "check", user)
			p.Must(0, "destroy", user)
			wantSame(t, "the home", home, snapshot(t, p.Home))
			wantSame(t, "the dotfiles", linked, snapshot(t, dotfiles))
		})
	}
}

func TestModesAreKeptAndNewSettingsArePrivate(t *testing.T) {
	t.Parallel()
	needsUnix(t)
	p := atHome(t, declaring(".agents/"), testenv.Tree{".claude.json": "{}\n", ".qwen/settings.json": "{}\n", ".codex/AGENTS.md": "Mine.\n"})
	kept := map[string]os.FileMode{".claude.json": 0o600, ".qwen/settings.json": 0o640, ".codex/AGENTS.md": 0o600}
	for name, mode := range kept {
		must(t, os.Chmod(filepath.Join(p.Home, name), mode))
	}
	p.Must(0, "apply", user)
	withServers := holding(snapshot(t, p.Home), "db-mcp")
	if len(withServers) != 9 {
		t.Errorf("the server is in %q", withServers)
	}
	for _, name := range withServers {
		if mode := modeOf(t, filepath.Join(p.Home, name)); kept[name] == 0 && mode != 0o600 {
			t.Errorf("the new %s has mode %o", name, mode)
		}
	}
	for _, next := range []string{"destroy", "revert", "check"} {
		for name, want := range kept {
			if mode := modeOf(t, filepath.Join(p.Home, name)); mode != want {
				t.Errorf("before %s, %s has mode %o, want %o", next, name, mode, want)
			}
		}
		p.Must(0, next, user)
	}
	if mode := modeOf(t, filepath.Join(p.Home, ".codex", "config.toml")); mode != 0o600 {
		t.Errorf("revert brought back config.toml with mode %o", mode)
	}
}

func TestInitInTheUserScope(t *testing.T) {
	t.Parallel()
	p, profile := atHome(t, testenv.Tree{".qwen/settings.json": "{}"}), testenv.Dir(t)
	testenv.Write(t, profile, testenv.Tree{"config.toml": ""})
	testenv.Write(t, p.Dir, testenv.Tree{"CLAUDE.md": "The project's.\n"})
	p.Env = []string{"CODEX_HOME=" + profile}
	wantIn(t, "the error", p.Must(1, "plan", user).Stderr, "dotpack init --scope user")
	p.Must(0, "init", user)
	wantIn(t, "the declaration", snapshot(t, p.Home)[".agents/dotpack.cue"], `hosts: ["codex", "qwen-code"]`)
	wantSame(t, "the project", testenv.Tree{"CLAUDE.md": "The project's.\n"}, snapshot(t, p.Dir))
	p.Must(0, "check", user)
	p.Must(1, "init", user)
}
