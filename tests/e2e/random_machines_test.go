//go:build !windows

package e2e

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// modelMachine is a home whose store is a clone that others share. Its model works in that store.
type modelMachine struct {
	*model
	places map[string]string // where the hosts' usual folders are on this machine
}

// TestNoHistoryOfTwoMachinesLosesAForeignByte plays in the user scope. One machine has a link and a host home variable.
func TestNoHistoryOfTwoMachinesLosesAForeignByte(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			origin := withPack(t, "commit", everyKind("v0", "a"), scripted, tree{"dotpack.cue": machinesDeclaration})
			origin.commit()
			origin.git("config", "receive.denyCurrentBranch", "ignore")
			c := newRandomHistory(seed)
			machines := []modelMachine{newModelMachine(origin, c, false), newModelMachine(origin, c, true)}
			for range 10 {
				i := c.random.IntN(2)
				m := machines[i]
				t.Log("on machine", i)
				pick(c, []func(){m.change, m.change, m.change, m.pull, m.pull, m.editOwn, m.undo})()
				machines[0].verifyForeign()
				machines[1].verifyForeign()
			}
			for _, m := range machines {
				m.pull()
				m.Must(0, "destroy", "--scope", "user")
				m.verifyForeign()
				same(t, marksIn(m.hostFiles()), nil)
			}
		})
	}
}

const machinesDeclaration = "hosts: [\"claude-code\", \"codex\"]\noverlays: main: source: \"./pack\"\n"

func newModelMachine(origin project, c *randomHistory, isUnusual bool) modelMachine {
	p := origin.withNewHome()
	p.Dir = filepath.Join(p.Home, ".agents")
	origin.git("clone", "-q", ".", p.Dir)
	m := modelMachine{model: &model{project: p, randomHistory: c, foreign: map[string]string{}}}
	if isUnusual {
		m.places = map[string]string{".claude/skills/": "dots/skills/", ".codex/": "elsewhere/codex/"}
		m.home().write(tree{"dots/skills/": "", ".claude/skills@": "../dots/skills"})
		m.Env = []string{"CODEX_HOME=" + filepath.Join(m.Home, "elsewhere/codex")}
	}
	for _, path := range []string{".codex/config.toml", ".claude/settings.json"} {
		m.write(tree{m.place(path): ownFiles()[path]})
	}
	return m
}

// place returns the path, from the store, of a file that is usually at path in the home.
func (m modelMachine) place(path string) string {
	for usual, here := range m.places {
		if rest, ok := strings.CutPrefix(path, usual); ok {
			return "../" + here + rest
		}
	}
	return "../" + path
}

// hostFiles returns the home without the store's sources and records.
func (m modelMachine) hostFiles() tree {
	return m.home().tree(".agents/.git", ".agents/.dotpack", ".agents/pack", ".agents/dotpack.cue", ".cache")
}

var versionMark = regexp.MustCompile(`\b[a-z]+-v[0-9]+`)

// marksIn returns the versions of the resources that a tree holds.
func marksIn(files tree) []string {
	marks := versionMark.FindAllString(strings.Join(slices.Collect(maps.Values(files)), "\n"), -1)
	slices.Sort(marks)
	return slices.Compact(marks)
}

// settle applies, and requires that the hosts then have just what a first apply on a new machine writes.
// Nobody edits what dotpack owns, so there is never a conflict.
func (m modelMachine) settle() {
	m.t.Helper()
	m.Must(0, "apply", "--scope", "user")
	m.Must(0, "check", "--scope", "user")
	sources := m.tree()
	maps.DeleteFunc(sources, func(path, _ string) bool {
		return !strings.HasPrefix(path, "pack/") && path != "dotpack.cue"
	})
	fresh := modelMachine{model: &model{project: newProject(m.t)}}
	fresh.home().at(".agents").write(sources)
	fresh.Must(0, "apply", "--scope", "user")
	for path, want := range fresh.hostFiles() {
		m.verifyMeaning(path, want, m.readOrEmpty(m.place(path)))
	}
	same(m.t, marksIn(m.hostFiles()), marksIn(fresh.hostFiles()))
}

// pull takes the other machine's work, in place of whatever this one has undone in the store.
func (m modelMachine) pull() {
	m.t.Log("pull")
	m.git("fetch", "-q")
	m.git("reset", "-q", "--hard", "origin/main")
	m.settle()
}

func (m modelMachine) change() {
	m.pull()
	m.declare()
	m.settle()
	m.commit()
	m.git("push", "-q")
}

func (m modelMachine) undo() {
	m.attempt(pick(m.randomHistory, []string{"revert", "destroy"}), "--scope", "user")
}

func (m modelMachine) editOwn() {
	word := m.fresh("mine")
	m.insert(pick(m.randomHistory, [][3]string{
		{m.place(".codex/config.toml"), "# own comment\n", word + "  =  'x' # why\n"},
		{m.place(".claude/settings.json"), "{\n", `  "` + word + `": 1.50,` + "\n"},
	}))
}
