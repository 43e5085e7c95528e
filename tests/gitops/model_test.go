//go:build !windows

package gitops

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

var seeds = flag.Int("seeds", 2, "how many random histories to play")

// model plays a random history in one work tree. Each edit by hand leaves a text that no later step may lose.
type model struct {
	repo
	*play
	foreign map[string]string // the path that each text must stay in
	// hidesPersonal says that this work tree has applied its personal declaration, and not undone that.
	hidesPersonal bool
}

// play is shared by all the work trees and machines of one history.
type play struct {
	random  *rand.Rand
	count   int
	applied map[string]testenv.Tree // the results of firstApply
}

func newPlay(seed int) *play {
	return &play{random: rand.New(rand.NewPCG(uint64(seed), 0)), applied: map[string]testenv.Tree{}}
}

// A hook that runs a script, which is part of what must be in step.
var scripted = testenv.Tree{
	"pack/hooks/scripted.hook.json": `{"event": "Stop", "command": "sh ${AGENTS_OVERLAY_DIR}/stop.sh"}`,
	"pack/stop.sh":                  "echo stop-v0\n",
}

// TestNoHistoryLosesAForeignByte plays in two work trees of one repository, with git hooks, teammates and strangers.
func TestNoHistoryLosesAForeignByte(t *testing.T) {
	t.Parallel()
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r := newRepo(t, outputs[seed%2], ownFiles(), everyKind("v0", "a"), scripted)
			r.commit()
			r.git("worktree", "add", "-q", "../second")
			r.Must(0, "git-hooks", "install")
			r.must(os.Remove(filepath.Join(r.Dir, ".git/hooks/pre-commit"))) // histories commit drift too
			hideSecrets(r)
			c := newPlay(seed)
			trees := []*model{newModel(r, c), newModel(r.at("../second"), c)}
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

func newModel(r repo, c *play) *model {
	m := &model{repo: r, play: c, foreign: map[string]string{`"own": {"command": "own-server"}`: ".mcp.json"}}
	for path, content := range ownFiles() {
		for line := range strings.Lines(content) {
			if strings.Contains(line, "own") && !strings.Contains(line, "{") || strings.HasPrefix(line, "*") {
				m.foreign[strings.TrimSpace(line)] = path
			}
		}
	}
	m.write(testenv.Tree{privateNotes: "private notes\n", localSettings: "{\n  " + privateDenial + "\n}\n"})
	m.foreign["private notes\n"], m.foreign[privateDenial] = privateNotes, localSettings
	return m
}

func pick[T any](c *play, choices []T) T { return choices[c.random.IntN(len(choices))] }

func (c *play) fresh(prefix string) string {
	c.count++
	return fmt.Sprintf("%s%03d", prefix, c.count)
}

// attempt runs a command that may meet conflicts, but no error.
func (m *model) attempt(args ...string) int {
	m.t.Helper()
	result := m.Run(args...)
	m.t.Log(args, result.Code)
	if result.Code == 1 && !strings.Contains(result.Stderr, "no run to revert") {
		m.t.Fatal(said(result))
	}
	return result.Code
}

func (m *model) declare() { m.declareOneOf("a", "b", "c", "d") }

func (m *model) declareOneOf(names ...string) {
	for range 3 {
		path, content := resource(pick(m.play, kinds), pick(m.play, names), m.fresh("v"))
		if m.t.Log("declare", path); m.has(path) && m.random.IntN(2) == 0 {
			m.remove(testenv.Tree{path: ""})
		} else {
			m.write(testenv.Tree{path: content})
		}
	}
}

func (m *model) apply() {
	if m.attempt("apply") == 0 {
		m.Must(0, "check")
	}
}

func (m *model) revert()  { m.undo("revert") }
func (m *model) destroy() { m.undo("destroy") }

// undo may take away the line that hides the personal declaration, which then goes too.
func (m *model) undo(command string) {
	m.attempt(command)
	if m.hidesPersonal = false; m.has("dotpack.local.cue") {
		m.remove(testenv.Tree{"dotpack.local.cue": ""})
	}
}

// editOwn adds something of the user's to a shared file.
func (m *model) editOwn() {
	word := m.fresh("mine")
	m.insert(pick(m.play, [][3]string{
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
	m.replace(edit[0], edit[1], edit[1]+edit[2])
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
	path, line := pick(m.play, paths)+pick(m.play, []string{"", ".txt"}), m.fresh("mine")+"\n"
	m.t.Log("edit", path)
	m.write(testenv.Tree{path: m.read(path) + line})
	m.foreign[line] = path
}

// merge joins a teammate's work on other resources, and repairs what git leaves.
func (m *model) merge() {
	if m.attempt("apply") != 0 {
		return
	}
	m.commit()
	mate := *m
	mate.repo = m.clone(m.fresh("mate"))
	mate.declareOneOf("x", "y")
	mate.publish()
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
	personal := testenv.Tree{"dotpack.local.cue": `hooks: mine: {event: "Stop", command: "` + m.fresh("personal") + `"}` + "\n"}
	if m.t.Log("personalize"); m.has("dotpack.local.cue") && m.random.IntN(2) == 0 {
		m.remove(personal)
	} else {
		m.write(personal)
	}
	m.attempt("apply")
	m.hidesPersonal = m.has("dotpack.local.cue")
}
