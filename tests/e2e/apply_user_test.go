package e2e

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/schema"
)

type planChange struct {
	Path, Resource string
	Hosts          []string
}

type planResult struct {
	Version int
	Changes []planChange
	Losses  []struct{ Resource, Host, What string }
}

// withRulesAndSettings adds the kinds that the first release lacks to the declaration in dir.
func withRulesAndSettings(files tree, dir string, hosts ...string) tree {
	files[dir+"dotpack.cue"] += `permissions: deny: ["Bash(git push *)"]` + "\n"
	for _, host := range hosts {
		files[dir+"dotpack.cue"] += `settings: "` + host + `": model: "small"` + "\n"
	}
	return files
}

func TestEachHostGetsEachOfItsKindsAtHome(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for _, host := range adapters.Default().Hosts() {
		t.Run(host.Name, func(t *testing.T) {
			t.Parallel()
			own := tree{}
			for _, file := range host.Locations[schema.KindMemory].User {
				own[file[len("~/"):]] = "My own notes.\n"
			}
			if servers := host.Locations[schema.KindServer]; servers.NeedsFile {
				own[servers.User[0][len("~/"):]] = "name: Mine\n"
			}
			sources := withRulesAndSettings(declaring(".agents/", host.Name), ".agents/", host.Name)
			sources[".agents/dotpack.cue"] += `bridge: "auto"` + "\n" + `hooks: bell: {event: "Stop", command: "bell"}`
			p := atHome(t, sources, own)
			before := snapshot(t, p.Home)
			changes := decode[planResult](t, p.Must(0, "apply", userScope, "--format=json").Stdout).Changes
			for kind, location := range host.Locations {
				isInPlace := func(c planChange) bool {
					// Text may also lie in the store: a memory file that the host reads, or a rule that one points to.
					isText := kind == schema.KindMemory || kind == schema.KindRule
					return schema.ID(c.Resource).Kind() == kind &&
						(strings.HasPrefix(c.Path, location.User[0]) || isText && strings.HasPrefix(c.Path, "~/.agents/"))
				}
				if len(location.User) > 0 && !slices.ContainsFunc(changes, isInPlace) {
					t.Errorf("no %s went to %s", kind, location.User[0])
				}
			}
			p.Must(0, "check", userScope)
			same(t, snapshot(t, p.Dir), tree{})
			p.Must(0, "destroy", userScope)
			same(t, snapshot(t, p.Home), before)
		})
	}
}

// The places are stated apart from the tables, so that a wrong table cannot agree with itself.
func TestHomeVariablesMoveAHostsFiles(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	cases := map[string]struct {
		host      string
		moved     []string // under the variable
		untouched string   // under the home
	}{
		"CLAUDE_CONFIG_DIR": {
			"claude-code", []string{"skills/lint/SKILL.md", ".claude.json", "settings.json", "CLAUDE.md"}, ".claude",
		},
		"CODEX_HOME": {"codex", []string{"config.toml", "hooks.json", "AGENTS.md", "agents/scout.toml"}, ".codex"},
		"COPILOT_HOME": {
			"copilot-cli", []string{"mcp-config.json", "skills/lint/SKILL.md", "hooks/guard.json"}, ".copilot",
		},
		"KIRO_HOME":           {"kiro", []string{"settings/mcp.json", "skills/lint/SKILL.md", "steering/go.md"}, ".kiro"},
		"KIMI_CODE_HOME":      {"kimi-code", []string{"config.toml", "mcp.json"}, ".kimi-code"},
		"GOOSE_PATH_ROOT":     {"goose", []string{"config/config.yaml", "config/AGENTS.md"}, ".config"},
		"GEMINI_CLI_HOME":     {"gemini-cli", []string{".gemini/settings.json", ".agents/skills/lint/SKILL.md"}, ".gemini"},
		"HERMES_HOME":         {"hermes", []string{"config.yaml", "skills/lint/SKILL.md"}, ".hermes"},
		"OPENCODE_CONFIG_DIR": {"opencode", []string{"AGENTS.md"}, ".config/opencode/AGENTS.md"},
		"PI_CODING_AGENT_DIR": {"pi", []string{"AGENTS.md", "prompts/ship.md", "extensions/guard.js"}, ".pi"},
		"QWEN_HOME":           {"qwen-code", []string{"settings.json", "QWEN.md"}, ".qwen"},
		"XDG_CONFIG_HOME":     {"opencode", []string{"opencode/opencode.json", "opencode/AGENTS.md"}, ".config"},
	}
	for variable, c := range cases {
		t.Run(variable, func(t *testing.T) {
			t.Parallel()
			p, profile := atHome(t, declaring(".agents/", c.host)), filepath.Join(testenv.Dir(t), "profile b")
			testenv.Write(t, profile, tree{"mine.txt": "Mine.\n"})
			p.Env = []string{variable + "=" + profile}
			before := snapshot(t, p.Home)
			p.Must(0, "apply", userScope)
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
			p.Must(0, "check", userScope)
			p.Must(0, "destroy", userScope)
			same(t, snapshot(t, p.Home), before)
			same(t, snapshot(t, profile), tree{"mine.txt": "Mine.\n"})
		})
	}
}

func TestEachHomeVariableMovesWhatItsTableSays(t *testing.T) {
	t.Parallel()
	for _, host := range adapters.Default().Hosts() {
		for _, home := range host.Homes {
			t.Run(host.Name+"/"+home.Variable, func(t *testing.T) {
				t.Parallel()
				if host.Name == "hermes" {
					testenv.Unix(t) // on Windows, its usual home is another
				}
				sources, profile := declaring(".agents/", host.Name), testenv.Dir(t)
				usual, p := atHome(t, sources), atHome(t, sources)
				p.Env = []string{home.Variable + "=" + profile}
				usual.Must(0, "apply", userScope)
				p.Must(0, "apply", userScope)
				var want []string
				for _, change := range decode[planResult](t, usual.Must(0, "destroy", userScope, "--format=json").Stdout).Changes {
					place, isMoved := movedPath(home, change.Path)
					if isMoved && isHostsPlace(host, change.Path) {
						want = append(want, place)
						same(t, p.home().has(strings.TrimPrefix(change.Path, "~/")), false)
					}
				}
				// A host that looks for the store's memory file under the variable needs one of its own.
				if _, movesStore := movedPath(home, "~/.agents/AGENTS.md"); movesStore {
					place, _ := movedPath(home, host.Locations[schema.KindMemory].User[0])
					want = append(want, place)
				}
				slices.Sort(want)
				same(t, slices.Sorted(maps.Keys(snapshot(t, profile))), slices.Compact(want))
				wantNoMachinePath(t, filepath.Join(p.Home, ".agents"), p.Home, profile)
				p.Must(0, "check", userScope)
				p.Must(0, "destroy", userScope)
				same(t, snapshot(t, p.Home), sources)
				same(t, snapshot(t, profile), tree{})
			})
		}
	}
}

// isHostsPlace tells a host's own files from those of the store, such as ~/.agents/AGENTS.md, which no host moves.
func isHostsPlace(host *adapters.Host, file string) bool {
	for _, location := range host.Locations {
		if slices.ContainsFunc(location.User, func(place string) bool { return strings.HasPrefix(file, place) }) {
			return true
		}
	}
	return false
}

// movedPath returns where a file such as "~/.codex/config.toml" lies below a home variable.
func movedPath(home adapters.Home, file string) (place string, isMoved bool) {
	for from := file; from != "."; from = path.Dir(from) {
		if to, ok := home.Moves[from]; ok {
			return strings.TrimPrefix(path.Join(to, file[len(from):]), "/"), true
		}
	}
	return "", false
}

func wantNoMachinePath(t *testing.T, store string, locations ...string) {
	t.Helper()
	if len(testenv.Read(t, filepath.Join(store, ".dotpack"))) == 0 {
		t.Fatal("there is no ledger")
	}
	for name, content := range testenv.Read(t, filepath.Join(store, ".dotpack"), "local") {
		if slices.ContainsFunc(locations, func(location string) bool {
			return strings.Contains(content, filepath.ToSlash(location))
		}) {
			t.Errorf("%s has a machine path:\n%s", name, content)
		}
	}
}

func TestAShellWithoutTheVariableLeavesTheProfileAlone(t *testing.T) {
	t.Parallel()
	p, profile := atHome(t, declaring(".agents/", "claude-code")), testenv.Dir(t)
	p.Env = []string{"CLAUDE_CONFIG_DIR=" + profile}
	p.Must(0, "apply", userScope)
	installed := snapshot(t, profile)

	p.Env = nil
	contains(t, p.Run("apply", userScope).Stderr, "CLAUDE_CONFIG_DIR")
	same(t, snapshot(t, profile), installed)

	p.Env = []string{"CLAUDE_CONFIG_DIR=" + profile}
	p.Must(0, "destroy", userScope)
	same(t, snapshot(t, profile), tree{})
}

func TestLookingAtTheUserScopeWritesNothing(t *testing.T) {
	t.Parallel()
	p, store := newProject(t), testenv.Dir(t)
	testenv.Write(t, store, declaring(""))
	p.Env = []string{"AGENTS_HOME=" + store}
	p.Must(0, "plan", userScope, "--diff")
	p.Must(2, "check", userScope)
	same(t, p.home().tree(), tree{})
	same(t, p.tree(), tree{})
	same(t, testenv.Read(t, store), declaring(""))
}

func TestAStoreOutsideTheHome(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p, store := newProject(t), testenv.Dir(t)
	testenv.Write(t, store, declaring(""))
	p.Env = []string{"AGENTS_HOME=" + store}
	p.Must(0, "apply", userScope)
	home := snapshot(t, p.Home)
	// Hosts do not know AGENTS_HOME, so skills stay where they look.
	contains(t, home[".agents/skills/lint/SKILL.md"], "Does lint.")
	contains(t, snapshot(t, store)["AGENTS.md"], "Use tabs.")
	wantNoMachinePath(t, store, store, p.Home)
	p.Must(0, "check", userScope)
	p.Must(0, "destroy", userScope)
	same(t, snapshot(t, p.Home), tree{})
	same(t, snapshot(t, store), declaring(""))
}

func TestLinkedDotfilesStayLinks(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	testenv.Unix(t)
	for _, where := range []string{"in the home", "outside it"} {
		t.Run(where, func(t *testing.T) {
			t.Parallel()
			p, dotfiles := newProject(t), testenv.Dir(t)
			if where == "in the home" {
				dotfiles = filepath.Join(p.Home, "dotfiles")
			}
			testenv.Write(t, dotfiles, merged(declaring("agents/"), tree{
				"codex.toml":           "# mine\nmodel = \"m\"\n",
				"claude/settings.json": "{\n\t\"model\": \"opus\"\n}\n",
				"notes.md":             "My notes.\n",
			}))
			p.home().write(tree{
				".agents@": dotfiles + "/agents", ".claude@": dotfiles + "/claude", ".codex/config.toml@": dotfiles + "/codex.toml",
				".codex/AGENTS.md@": dotfiles + "/notes.md", ".gemini/GEMINI.md@": dotfiles + "/notes.md",
			})
			home, linked := snapshot(t, p.Home), snapshot(t, dotfiles)
			p.Must(0, "apply", userScope)
			after := snapshot(t, p.Home)
			for name, target := range home {
				if strings.HasSuffix(name, "@") && after[name] != target {
					t.Errorf("%s is no longer a link", name)
				}
			}
			after = snapshot(t, dotfiles)
			contains(t, after["codex.toml"], "# mine\n", "[mcp_servers.db]")
			contains(t, after["claude/settings.json"], "guard --strict")
			contains(t, after["agents/skills/lint/SKILL.md"], "Does lint.")
			if count := strings.Count(after["notes.md"], "Use tabs."); count != 1 {
				t.Errorf("the file that two hosts link to has the memory %d times", count)
			}
			wantNoMachinePath(t, filepath.Join(dotfiles, "agents"), dotfiles, p.Home)
			p.Must(0, "check", userScope)
			p.Must(0, "destroy", userScope)
			same(t, snapshot(t, p.Home), home)
			same(t, snapshot(t, dotfiles), linked)
		})
	}
}

func TestModesAreKeptAndNewSettingsArePrivate(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	testenv.Unix(t)
	p := atHome(t, declaring(".agents/"), tree{
		".claude.json": "{}\n", ".qwen/settings.json": "{}\n", ".codex/AGENTS.md": "Mine.\n",
	})
	kept := map[string]os.FileMode{".claude.json": 0o600, ".qwen/settings.json": 0o640, ".codex/AGENTS.md": 0o600}
	for name, mode := range kept {
		must(t, os.Chmod(filepath.Join(p.Home, name), mode))
	}
	p.Must(0, "apply", userScope)
	withServers := hostFilesHolding(snapshot(t, p.Home), "db-mcp")
	hosts := slices.DeleteFunc(slices.Clone(adapters.Default().Hosts()), func(host *adapters.Host) bool {
		servers := host.Locations[schema.KindServer]
		return len(servers.User) == 0 || servers.NeedsFile
	})
	if len(withServers) != len(hosts) {
		t.Errorf("%d hosts have servers, and the server is in %q", len(hosts), withServers)
	}
	for _, name := range withServers {
		if mode := p.home().mode(name); kept[name] == 0 && mode != 0o600 {
			t.Errorf("the new %s has mode %o", name, mode)
		}
	}
	for _, next := range []string{"destroy", "revert", "check"} {
		for name, want := range kept {
			if mode := p.home().mode(name); mode != want {
				t.Errorf("before %s, %s has mode %o, want %o", next, name, mode, want)
			}
		}
		p.Must(0, next, userScope)
	}
	if mode := p.home().mode(".codex/config.toml"); mode != 0o600 {
		t.Errorf("revert brought back config.toml with mode %o", mode)
	}
}

func TestFlatOverlaysRouteToFilesThatExist(t *testing.T) {
	t.Parallel()
	p := atHome(t, tree{
		"packs/go/overlay.toml": `requires = ["refs"]
routing = ["Go code: read ~/.agents/kb/GO.md", "Flags: read ${AGENTS_OVERLAY_DIR}/kb/FLAGS.md"]`,
		"packs/go/kb/GO.md": "Go.\n", "packs/go/kb/FLAGS.md": "Flags.\n", "packs/go/setup": "exit 1\n",
		"packs/refs/overlay.toml":  `routing = ["New repository: read ~/.agents/refs/START.md"]`,
		"packs/refs/refs/START.md": "Start.\n",
		".agents/dotpack.cue": `hosts: ["claude-code", "codex"]
overlays: go: {source: "~/packs/go", files: "flat", setup: false}
`,
	})
	before := snapshot(t, p.Home)
	if warnings := p.Must(0, "apply", userScope, "--yes").Stderr; strings.Contains(warnings, "warning") {
		t.Errorf("apply warned:\n%s", warnings)
	}
	home := snapshot(t, p.Home)
	for _, memory := range []string{".agents/AGENTS.md", ".claude/CLAUDE.md", ".codex/AGENTS.md"} {
		routes := regexp.MustCompile(`read ~/(\S+)`).FindAllStringSubmatch(home[memory], -1)
		if len(routes) != 3 {
			t.Errorf("%s has %d routes:\n%s", memory, len(routes), home[memory])
		}
		for _, route := range routes {
			if home[filepath.ToSlash(route[1])] == "" {
				t.Errorf("%s points at %s, which is not there", memory, route[1])
			}
		}
	}
	p.Must(0, "destroy", userScope)
	same(t, snapshot(t, p.Home), before)
}
