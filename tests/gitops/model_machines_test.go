//go:build !windows

package gitops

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

// machine is a home whose store is a clone that others share. Its model works in that store.
type machine struct {
	*model
	places map[string]string // where the hosts' usual folders are on this machine
}

// TestNoHistoryOfTwoMachinesLosesAForeignByte plays in the user scope. One machine has a link and a host home variable.
func TestNoHistoryOfTwoMachinesLosesAForeignByte(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			origin := newRepo(t, "commit", everyKind("v0", "a"), scripted, testenv.Tree{"dotpack.cue": machinesDeclaration})
			origin.commit()
			origin.git("config", "receive.denyCurrentBranch", "ignore")
			c := newPlay(seed)
			machines := []machine{newMachine(origin, c, false), newMachine(origin, c, true)}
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

func newMachine(origin repo, c *play, isUnusual bool) machine {
	project := *origin.Project
	project.Home = testenv.Dir(origin.t)
	project.Dir = filepath.Join(project.Home, ".agents")
	origin.git("clone", "-q", ".", project.Dir)
	m := machine{model: &model{repo: repo{&project, origin.t}, play: c, foreign: map[string]string{}}}
	if isUnusual {
		m.places = map[string]string{".claude/skills/": "dots/skills/", ".codex/": "elsewhere/codex/"}
		testenv.Write(m.t, m.Home, testenv.Tree{"dots/skills/": "", ".claude/skills@": "../dots/skills"})
		m.Env = []string{"CODEX_HOME=" + filepath.Join(m.Home, "elsewhere/codex")}
	}
	for _, path := range []string{".codex/config.toml", ".claude/settings.json"} {
		m.write(testenv.Tree{m.place(path): ownFiles()[path]})
	}
	return m
}

// place returns the path, from the store, of a file that is usually at path in the home.
func (m machine) place(path string) string {
	for usual, here := range m.places {
		if rest, ok := strings.CutPrefix(path, usual); ok {
			return "../" + here + rest
		}
	}
	return "../" + path
}

// hostFiles returns the home without the store's sources and records.
func (m machine) hostFiles() testenv.Tree {
	return testenv.Read(m.t, m.Home, ".agents/.git", ".agents/.dotpack", ".agents/pack", ".agents/dotpack.cue", ".cache")
}

var mark = regexp.MustCompile(`\b[a-z]+-v[0-9]+`)

// marksIn returns the versions of the resources that a tree holds.
func marksIn(tree testenv.Tree) []string {
	return slices.Compact(slices.Sorted(slices.Values(mark.FindAllString(strings.Join(slices.Collect(maps.Values(tree)), "\n"), -1))))
}

// settle applies, and requires that the hosts then have just what a first apply on a new machine writes.
// Nobody edits what dotpack owns, so there is never a conflict.
func (m machine) settle() {
	m.t.Helper()
	m.Must(0, "apply", "--scope", "user")
	m.Must(0, "check", "--scope", "user")
	sources := m.tree()
	maps.DeleteFunc(sources, func(path, _ string) bool { return !strings.HasPrefix(path, "pack/") && path != "dotpack.cue" })
	fresh := machine{model: &model{repo: repo{testenv.NewProject(m.t, nil), m.t}}}
	testenv.Write(m.t, filepath.Join(fresh.Home, ".agents"), sources)
	fresh.Must(0, "apply", "--scope", "user")
	for path, want := range fresh.hostFiles() {
		m.verifyMeaning(path, want, m.read(m.place(path)))
	}
	same(m.t, marksIn(m.hostFiles()), marksIn(fresh.hostFiles()))
}

// pull takes the other machine's work, in place of whatever this one has undone in the store.
func (m machine) pull() {
	m.t.Log("pull")
	m.git("fetch", "-q")
	m.git("reset", "-q", "--hard", "origin/main")
	m.settle()
}

func (m machine) change() {
	m.pull()
	m.declare()
	m.settle()
	m.commit()
	m.git("push", "-q")
}

func (m machine) undo() {
	m.attempt(pick(m.play, []string{"revert", "destroy"}), "--scope", "user")
}

func (m machine) editOwn() {
	word := m.fresh("mine")
	m.insert(pick(m.play, [][3]string{
		{m.place(".codex/config.toml"), "# own comment\n", word + "  =  'x' # why\n"},
		{m.place(".claude/settings.json"), "{\n", `  "` + word + `": 1.50,` + "\n"},
	}))
}
