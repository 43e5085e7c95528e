package scopes_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// machine is a home whose store is a git repository.
type machine struct {
	*testenv.Project
	t     *testing.T
	store string
}

func firstMachine(t *testing.T, trees ...testenv.Tree) machine {
	p := atHome(t, trees...)
	m := machine{p, t, filepath.Join(p.Home, ".agents")}
	must(t, os.MkdirAll(m.store, 0o777))
	m.git("init", "-q")
	return m
}

// cloned returns another machine, with the store at a path below its home.
func (m machine) cloned(store string) machine {
	p := atHome(m.t)
	other := machine{p, m.t, filepath.Join(p.Home, store)}
	m.git("clone", "-q", m.store, other.store)
	return other
}

func (m machine) git(args ...string) string { return testenv.Git(m.t, m.store, args...) }

func (m machine) commit() {
	m.git("add", "-A")
	m.git("commit", "-qm", "change")
}

func (m machine) pull(from machine) { m.git("pull", "-q", "--ff-only", from.store, "HEAD") }

func (m machine) files() testenv.Tree {
	return testenv.Read(m.t, m.Home, ".agents/.git", ".agents/.dotpack/local")
}

func (m machine) edit(name, old, replacement string) {
	m.t.Helper()
	data, err := os.ReadFile(filepath.Join(m.Home, name))
	must(m.t, err)
	wantIn(m.t, name, string(data), old)
	testenv.Write(m.t, m.Home, testenv.Tree{name: strings.Replace(string(data), old, replacement, 1)})
}

func (m machine) wantClean() {
	m.t.Helper()
	if status := m.git("status", "--porcelain"); status != "" {
		m.t.Errorf("the store has changes:\n%s", status)
	}
}

// changeEverything changes a skill, the memory and a hook, and drops a server.
func (m machine) changeEverything() {
	m.edit(".agents/main/skills/lint/SKILL.md", "Do it.", "Do it well.")
	m.edit(".agents/main/memory/style.md", "tabs", "spaces")
	m.edit(".agents/dotpack.cue", "mcp: db: command: \"db-mcp\"\n", "")
	m.edit(".agents/dotpack.cue", "--strict", "--lax")
}

func TestASecondMachineEndsLikeTheFirst(t *testing.T) {
	t.Parallel()
	for name, ignored := range map[string]string{"git carries the output in the store": "", "git ignores it": "/skills/\n/overlays/\n/scoped-rules/\n/AGENTS.md\n"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := firstMachine(t, declaring(".agents/", "claude-code", "codex"), testenv.Tree{".agents/.gitignore": ignored, ".agents/main/notes.txt": "Notes.\n"})
			bare := a.files()
			a.Must(0, "apply", user)
			a.commit()
			b := a.cloned(".agents")
			b.Must(0, "apply", user)
			wantSame(t, "the first apply", a.files(), b.files())

			a.changeEverything()
			testenv.Write(t, a.store, testenv.Tree{"main/skills/new/SKILL.md": skill("new")})
			a.Must(0, "apply", user)
			a.commit()
			b.pull(a)
			b.Run("capture", user)
			b.wantClean()
			b.Must(2, "check", user)
			b.Must(0, "apply", user)
			b.Must(0, "check", user)
			wantSame(t, "after the pull", a.files(), b.files())
			b.wantClean()

			b.Must(0, "destroy", user)
			for name := range b.files() {
				if _, wasThere := bare[name]; !wasThere && !strings.HasPrefix(name, ".agents/main/") && name != ".agents/.dotpack/" {
					t.Errorf("destroy left %s", name)
				}
			}
		})
	}
}

func TestOutputThatGitCarriedIsNoHandEdit(t *testing.T) {
	t.Parallel()
	const source, output = ".agents/main/skills/lint/SKILL.md", ".agents/skills/lint/SKILL.md"
	a := firstMachine(t, declaring(".agents/", "codex"))
	a.Must(0, "apply", user)
	a.commit()
	b := a.cloned(".agents")
	b.Must(0, "apply", user)
	a.changeEverything()
	a.Must(0, "apply", user)
	a.commit()

	b.pull(a)
	b.edit(source, "Do it well.", "Do it best.")
	b.edit(".agents/main/memory/style.md", "spaces", "neither")
	b.Must(0, "apply", user)
	wantIn(t, "the skill", b.files()[output], "Do it best.")
	wantIn(t, "the memory", b.files()[".agents/AGENTS.md"], "Use neither.")

	b.edit(output, "best", "by hand")
	b.commit()
	a.pull(b)
	wantIn(t, "a real edit", a.Must(2, "apply", user).Stdout, "edited by hand")
	wantIn(t, "the skill", a.files()[output], "by hand")
}

func TestAMachineWithItsStoreElsewhereLeavesTheOthersOutput(t *testing.T) {
	t.Parallel()
	a := firstMachine(t, declaring(".agents/", "claude-code", "codex"))
	a.edit(".agents/dotpack.cue", `source: "./main"`, `{source: "./main", exclude: ["rule/*"]}`)
	a.Must(0, "apply", user)
	a.commit()
	b := a.cloned("dots/agents")
	profile := filepath.Join(b.Home, "work")
	b.Env = []string{"AGENTS_HOME=" + b.store, "CLAUDE_CONFIG_DIR=" + profile, "CODEX_HOME=" + testenv.Dir(t)}
	b.Must(0, "apply", user)
	wantIn(t, "the skill", b.files()["work/skills/lint/SKILL.md"], "Does lint.")
	wantIn(t, "the skill", b.files()[".agents/skills/lint/SKILL.md"], "Does lint.")
	b.wantClean()
}

func TestALostRecordIsTakenOverAgain(t *testing.T) {
	t.Parallel()
	m := firstMachine(t, declaring(".agents/", "claude-code"))
	m.Must(0, "apply", user)
	must(t, os.RemoveAll(filepath.Join(m.store, ".dotpack", "local")))
	m.edit(".claude/skills/lint/SKILL.md", "Do it.", "Mine.")
	out := m.Must(2, "apply", user).Stdout
	if wantIn(t, "the plan", out, "adopt", "exists and is not ours"); strings.Count(out, "exists and is not ours") != 1 {
		t.Errorf("more than the skill is in conflict:\n%s", out)
	}
	m.edit(".agents/dotpack.cue", "db-mcp", "db-next")
	m.Must(2, "apply", user)
	wantIn(t, "the server", m.files()[".claude.json"], "db-next")
	wantIn(t, "the skill", m.files()[".claude/skills/lint/SKILL.md"], "Mine.")
}

func TestAnImportNamesNoLinkOfItsMachine(t *testing.T) {
	t.Parallel()
	needsUnix(t)
	const own = ".claude/skills/notes/SKILL.md"
	cases := map[string]struct {
		home     testenv.Tree
		variable string
	}{
		"a linked folder": {home: testenv.Tree{"dots/skills/notes/SKILL.md": skill("notes"), ".claude/skills@": "../dots/skills"}},
		"a linked store":  {home: testenv.Tree{own: skill("notes"), "dots/agents/": "", ".agents@": "dots/agents"}},
		"a variable":      {home: testenv.Tree{"dots/skills/notes/SKILL.md": skill("notes")}, variable: "CLAUDE_CONFIG_DIR"},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := firstMachine(t, c.home)
			if c.variable != "" {
				a.Env = []string{c.variable + "=" + filepath.Join(a.Home, "dots")}
			}
			a.Must(0, "import", user, "--from=claude-code")
			a.Must(0, "check", user)
			a.commit()
			b := a.cloned(".agents")
			for name, content := range b.files() {
				if strings.Contains(content, "dots") || strings.Contains(content, "../") {
					t.Errorf("%s names a place of one machine:\n%s", name, content)
				}
			}
			b.Must(0, "apply", user)
			wantIn(t, "the skill", b.files()[own], "Does notes.")
			if _, err := os.Lstat(filepath.Join(b.Home, "dots")); err == nil {
				t.Error("the other machine got ~/dots")
			}
		})
	}
}
