//go:build !windows

package e2e

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

var seeds = flag.Int("seeds", 2, "how many random histories to play")

// model plays a random history in one work tree. Each edit by hand leaves a text that no later step may lose.
type model struct {
	project
	*randomHistory
	foreign map[string]string // the path that each text must stay in
	// hidesPersonal says that this work tree has applied its personal declaration, and not undone that.
	hidesPersonal bool
}

// randomHistory is shared by all the work trees and machines of one history.
type randomHistory struct {
	random  *rand.Rand
	count   int
	applied map[string]tree // the results of firstApply
}

func newRandomHistory(seed int) *randomHistory {
	return &randomHistory{random: rand.New(rand.NewPCG(uint64(seed), 0)), applied: map[string]tree{}}
}

// A hook that runs a script, which is part of what must be in step.
var scripted = tree{
	"pack/hooks/scripted.hook.json": `{"event": "Stop", "command": "sh ${AGENTS_OVERLAY_DIR}/stop.sh"}`,
	"pack/stop.sh":                  "echo stop-v0\n",
}

// TestNoHistoryLosesAForeignByte plays in two work trees of one repository, with git hooks, teammates and strangers.
func TestNoHistoryLosesAForeignByte(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			p := withPack(t, outputs[seed%2], ownFiles(), everyKind("v0", "a"), scripted)
			p.commit()
			p.git("worktree", "add", "-q", "../second")
			p.Must(0, "git-hooks", "install")
			p.remove(".git/hooks/pre-commit") // histories commit drift too
			hideSecrets(p)
			c := newRandomHistory(seed)
			trees := []*model{newModel(p, c), newModel(p.at("../second"), c)}
			for range 20 {
				m := pick(c, []*model{trees[0], trees[0], trees[1]})
				t.Log("in", filepath.Base(m.Dir))
				pick(c, []func(){
					m.declare, m.declare, m.apply, m.apply, m.editOwn, m.editInstalled, m.merge, m.revert, m.destroy,
					m.personalize, m.visitStranger, m.visitStranger,
				})()
				m.verifyCheck()
				trees[0].verify()
				trees[1].verify()
			}
			for _, m := range trees {
				m.destroy()
				m.verify()
			}
		})
	}
}

func newModel(p project, c *randomHistory) *model {
	m := &model{project: p, randomHistory: c, foreign: map[string]string{`"own": {"command": "own-server"}`: ".mcp.json"}}
	for path, content := range ownFiles() {
		for line := range strings.Lines(content) {
			if strings.Contains(line, "own") && !strings.Contains(line, "{") || strings.HasPrefix(line, "*") {
				m.foreign[strings.TrimSpace(line)] = path
			}
		}
	}
	m.write(tree{privateNotes: "private notes\n", privateSettings: "{\n  " + privateDenial + "\n}\n"})
	m.foreign["private notes\n"], m.foreign[privateDenial] = privateNotes, privateSettings
	return m
}

func pick[T any](c *randomHistory, choices []T) T { return choices[c.random.IntN(len(choices))] }

func (c *randomHistory) fresh(prefix string) string {
	c.count++
	return fmt.Sprintf("%s%03d", prefix, c.count)
}

// attempt runs a command that may meet conflicts, but no error.
func (m *model) attempt(args ...string) int {
	m.t.Helper()
	result := m.Run(args...)
	m.t.Log(args, result.Code)
	if result.Code == 1 && !strings.Contains(result.Stderr, "no run to revert") {
		m.t.Fatal(result.Output())
	}
	return result.Code
}

func (m *model) declare() { m.declareOneOf("a", "b", "c", "d") }

func (m *model) declareOneOf(names ...string) {
	for range 3 {
		path, content := sourceOf(pick(m.randomHistory, samples).kind, pick(m.randomHistory, names), m.fresh("v"))
		m.t.Log("declare", path)
		if m.has(path) && m.random.IntN(2) == 0 {
			m.removeFiles(tree{path: ""})
		} else {
			m.write(tree{path: content})
		}
	}
}

func (m *model) apply() {
	if m.attempt("apply") == 0 {
		m.Must(0, "check")
	}
}

func (m *model) revert() { m.undo("revert") }

func (m *model) destroy() { m.undo("destroy") }

// undo may take away the line that hides the personal declaration, which then goes too.
func (m *model) undo(command string) {
	m.attempt(command)
	m.hidesPersonal = false
	if m.has("dotpack.local.cue") {
		m.removeFiles(tree{"dotpack.local.cue": ""})
	}
}

// editOwn adds something of the user's to a shared file.
func (m *model) editOwn() {
	word := m.fresh("mine")
	m.insert(pick(m.randomHistory, [][3]string{
		{"AGENTS.md", "# Project\n", word + "  \n"},
		{".gitignore", "*.log\n", word + "\n"},
		{".codex/config.toml", "# own comment\n", word + "  =  'x' # why\n"},
		{".mcp.json", "\"mcpServers\": {\n", `    "` + word + `" : { "command":"x" },` + "\n"},
		{".claude/settings.json", "{\n", `  "` + word + `": 1.50,` + "\n"},
	}))
}

// insert takes a path, a text in that file, and a text of the user's to put after it.
func (m *model) insert(edit [3]string) {
	m.t.Log("edit", edit[0])
	m.edit(edit[0], edit[1], edit[1]+edit[2])
	m.foreign[edit[2]] = edit[0]
}

// editInstalled adds a line to a file that dotpack owns whole, or puts a new file beside it.
func (m *model) editInstalled() {
	paths := slices.DeleteFunc(slices.Sorted(maps.Keys(m.tree())), func(path string) bool {
		return (!strings.HasPrefix(path, ".claude/") || !strings.HasSuffix(path, ".md")) && path != installedScript
	})
	if len(paths) == 0 {
		return
	}
	path, line := pick(m.randomHistory, paths)+pick(m.randomHistory, []string{"", ".txt"}), m.fresh("mine")+"\n"
	m.t.Log("edit", path)
	m.write(tree{path: m.readOrEmpty(path) + line})
	m.foreign[line] = path
}

// merge joins a teammate's work on other resources, and repairs what git leaves.
func (m *model) merge() {
	if m.attempt("apply") != 0 {
		return
	}
	m.commit()
	mate := *m
	mate.project = m.clone(m.fresh("mate"))
	mate.declareOneOf("x", "y")
	mate.applyAndCommit()
	m.declare()
	m.attempt("apply")
	m.commit()
	m.t.Log("merge", m.Exec("git", "pull", "--no-rebase", "--no-edit", mate.Dir).Code)
	m.apply()
	same(m.t, holding(m.tree(), "<<<<<<<"), nil)
	m.commit()
}

// personalize starts, changes or ends this work tree's personal declaration, which git must never show.
func (m *model) personalize() {
	personal := tree{"dotpack.local.cue": `hooks: mine: {event: "Stop", command: "` + m.fresh("personal") + `"}` + "\n"}
	m.t.Log("personalize")
	if m.has("dotpack.local.cue") && m.random.IntN(2) == 0 {
		m.removeFiles(personal)
	} else {
		m.write(personal)
	}
	m.attempt("apply")
	m.hidesPersonal = m.has("dotpack.local.cue")
}
