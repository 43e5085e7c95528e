//go:build !windows

package gitops

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testenv"
)

var seeds = flag.Int("seeds", 4, "how many random histories to play")

// model plays a random history. Each edit by hand leaves a text that no later step may lose.
type model struct {
	repo
	random  *rand.Rand
	count   int
	foreign map[string]string // the path that each text must stay in
}

func TestNoHistoryLosesAForeignByte(t *testing.T) {
	t.Parallel()
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r := newRepo(t, outputs[seed%2], ownFiles(), everyKind("v0", "a"))
			m := &model{repo: r, random: rand.New(rand.NewPCG(uint64(seed), 0)), foreign: map[string]string{}}
			for path, content := range ownFiles() {
				for line := range strings.Lines(content) {
					if strings.Contains(line, "own") && !strings.Contains(line, "{") || strings.HasPrefix(line, "*") {
						m.foreign[strings.TrimSpace(line)] = path
					}
				}
			}
			m.foreign[`"own": {"command": "own-server"}`] = ".mcp.json"
			steps := []func(){m.declare, m.declare, m.apply, m.apply, m.editOwn, m.editInstalled, m.merge, m.revert, m.destroy}
			for range 30 {
				pick(m, steps)()
				m.verify()
			}
			m.destroy()
			m.verify()
		})
	}
}

func pick[T any](m *model, choices []T) T { return choices[m.random.IntN(len(choices))] }

func (m *model) fresh(prefix string) string {
	m.count++
	return fmt.Sprintf("%s%03d", prefix, m.count)
}

func (m *model) verify() {
	for text, path := range m.foreign {
		if !strings.Contains(m.read(path), text) {
			m.t.Fatalf("%s lost %q:\n%s", path, text, m.read(path))
		}
	}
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
		path, content := resource(pick(m, kinds), pick(m, names), m.fresh("v"))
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

func (m *model) revert()  { m.attempt("revert") }
func (m *model) destroy() { m.attempt("destroy") }

// editOwn adds something of the user's to a shared file.
func (m *model) editOwn() {
	word := m.fresh("mine")
	edit := pick(m, [][3]string{
		{"AGENTS.md", "# Project\n", word + "  \n"},
		{".gitignore", "*.log\n", word + "\n"},
		{".codex/config.toml", "# own comment\n", word + "  =  'x' # why\n"},
		{".mcp.json", "\"mcpServers\": {\n", `    "` + word + `" : { "command":"x" },` + "\n"},
		{".claude/settings.json", "{\n", `  "` + word + `": 1.50,` + "\n"},
	})
	m.t.Log("edit", edit[0])
	m.replace(edit[0], edit[1], edit[1]+edit[2])
	m.foreign[edit[2]] = edit[0]
}

// editInstalled adds a line to a file that dotpack owns whole, or puts a new file beside it.
func (m *model) editInstalled() {
	paths := slices.DeleteFunc(slices.Sorted(maps.Keys(m.tree())), func(path string) bool {
		return !strings.HasPrefix(path, ".claude/") || !strings.HasSuffix(path, ".md")
	})
	if len(paths) == 0 {
		return
	}
	path, line := pick(m, paths)+pick(m, []string{"", ".txt"}), m.fresh("mine")+"\n"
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
	m.count = mate.count + 1
	m.declare()
	m.attempt("apply")
	m.commit()
	m.t.Log("merge", m.Exec("git", "pull", "--no-rebase", "--no-edit", mate.Dir).Code)
	m.apply()
	same(m.t, holding(m.tree(), "<<<<<<<"), nil)
	m.commit()
}
