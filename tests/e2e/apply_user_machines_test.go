package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// machine is a home whose store is a git repository.
type machine struct {
	project
	store project
}

func firstMachine(t *testing.T, trees ...tree) machine {
	p := atHome(t, trees...)
	m := machine{p, p.home().at(".agents")}
	must(t, os.MkdirAll(m.store.Dir, 0o777))
	m.store.git("init", "-q")
	return m
}

// cloned returns another machine, with the store at a path below its home.
func (m machine) cloned(store string) machine {
	p := atHome(m.t)
	other := machine{p, p.home().at(store)}
	m.store.git("clone", "-q", m.store.Dir, other.store.Dir)
	return other
}

func (m machine) pull(from machine) { m.store.git("pull", "-q", "--ff-only", from.store.Dir, "HEAD") }

func (m machine) files() tree {
	return m.home().tree(".agents/.git", ".agents/.dotpack/local")
}

func (m machine) wantClean() {
	m.t.Helper()
	same(m.t, m.store.git("status", "--porcelain"), "")
}

// changeEverything changes a skill, the memory and a hook, and drops a server.
func (m machine) changeEverything() {
	m.home().edit(".agents/main/skills/lint/SKILL.md", "Do it.", "Do it well.")
	m.home().edit(".agents/main/memory/style.md", "tabs", "spaces")
	m.home().edit(".agents/dotpack.cue", "mcp: db: command: \"db-mcp\"\n", "")
	m.home().edit(".agents/dotpack.cue", "--strict", "--lax")
}

func TestASecondMachineEndsLikeTheFirst(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for name, ignored := range map[string]string{
		"git carries the output in the store": "", "git ignores it": "/skills/\n/overlays/\n/scoped-rules/\n/AGENTS.md\n",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := firstMachine(t, declaring(".agents/", "claude-code", "codex"), tree{
				".agents/.gitignore": ignored, ".agents/main/notes.txt": "Notes.\n",
			})
			bare := a.files()
			a.Must(0, "apply", userScope)
			a.store.commit()
			b := a.cloned(".agents")
			b.Must(0, "apply", userScope)
			same(t, b.files(), a.files())

			a.changeEverything()
			a.store.write(tree{"main/skills/new/SKILL.md": namedSkill("new")})
			a.Must(0, "apply", userScope)
			a.store.commit()
			b.pull(a)
			b.Run("capture", userScope)
			b.wantClean()
			b.Must(2, "check", userScope)
			b.Must(0, "apply", userScope)
			b.Must(0, "check", userScope)
			same(t, b.files(), a.files())
			b.wantClean()

			b.Must(0, "destroy", userScope)
			for name := range b.files() {
				_, wasThere := bare[name]
				if !wasThere && !strings.HasPrefix(name, ".agents/main/") && name != ".agents/.dotpack/" {
					t.Errorf("destroy left %s", name)
				}
			}
		})
	}
}

func TestOutputThatGitCarriedIsNoHandEdit(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const source, output = ".agents/main/skills/lint/SKILL.md", ".agents/skills/lint/SKILL.md"
	a := firstMachine(t, declaring(".agents/", "codex"))
	a.Must(0, "apply", userScope)
	a.store.commit()
	b := a.cloned(".agents")
	b.Must(0, "apply", userScope)
	a.changeEverything()
	a.Must(0, "apply", userScope)
	a.store.commit()

	b.pull(a)
	b.home().edit(source, "Do it well.", "Do it best.")
	b.home().edit(".agents/main/memory/style.md", "spaces", "neither")
	b.Must(0, "apply", userScope)
	contains(t, b.files()[output], "Do it best.")
	contains(t, b.files()[".agents/AGENTS.md"], "Use neither.")

	b.home().edit(output, "best", "by hand")
	b.store.commit()
	a.pull(b)
	contains(t, a.Must(2, "apply", userScope).Stdout, "edited by hand")
	contains(t, a.files()[output], "by hand")
}

func TestAMachineWithItsStoreElsewhereLeavesTheOthersOutput(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	a := firstMachine(t, declaring(".agents/", "claude-code", "codex"))
	a.home().edit(".agents/dotpack.cue", `source: "./main"`, `{source: "./main", exclude: ["rule/*"]}`)
	a.Must(0, "apply", userScope)
	a.store.commit()
	b := a.cloned("dots/agents")
	profile := filepath.Join(b.Home, "work")
	b.Env = []string{"AGENTS_HOME=" + b.store.Dir, "CLAUDE_CONFIG_DIR=" + profile, "CODEX_HOME=" + testenv.Dir(t)}
	b.Must(0, "apply", userScope)
	contains(t, b.files()["work/skills/lint/SKILL.md"], "Does lint.")
	contains(t, b.files()[".agents/skills/lint/SKILL.md"], "Does lint.")
	b.wantClean()
}

func TestALostRecordIsTakenOverAgain(t *testing.T) {
	t.Parallel()
	m := firstMachine(t, declaring(".agents/", "claude-code"))
	m.Must(0, "apply", userScope)
	must(t, os.RemoveAll(filepath.Join(m.store.Dir, ".dotpack", "local")))
	m.home().edit(".claude/skills/lint/SKILL.md", "Do it.", "Mine.")
	out := m.Must(2, "apply", userScope).Stdout
	contains(t, out, "adopt", "exists and is not ours")
	if strings.Count(out, "exists and is not ours") != 1 {
		t.Errorf("more than the skill is in conflict:\n%s", out)
	}
	m.home().edit(".agents/dotpack.cue", "db-mcp", "db-next")
	m.Must(2, "apply", userScope)
	contains(t, m.files()[".claude.json"], "db-next")
	contains(t, m.files()[".claude/skills/lint/SKILL.md"], "Mine.")
}
