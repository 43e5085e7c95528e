package scopes_test

import (
	"encoding/json"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/adapters"
	_ "github.com/dotpack/dotpack/adapters/all"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const entries = `
overlays: main: source: "./main"
mcp: db: command: "db-mcp"
mcp: wiki: {command: "wiki-mcp", env: WIKI_TOKEN: "${WIKI_TOKEN}"}
hooks: guard: {event: "PreToolUse", matcher: "Bash", command: "guard --strict"}
`

func skill(name string) string {
	return "---\nname: " + name + "\ndescription: Does " + name + ".\n---\nDo it.\n"
}

// declaring returns a declaration under dir with one resource of each kind. Without hosts it is for all.
func declaring(dir string, hosts ...string) testenv.Tree {
	if len(hosts) == 0 {
		hosts = adapters.Default().Names()
	}
	return testenv.Tree{
		dir + "dotpack.cue":               `hosts: ["` + strings.Join(hosts, `", "`) + `"]` + entries,
		dir + "main/skills/lint/SKILL.md": skill("lint"),
		dir + "main/agents/scout.md":      "---\nname: scout\ndescription: Looks.\n---\nLook around the code.\n",
		dir + "main/rules/go.md":          "---\npaths: [\"*.go\"]\n---\nRun gofmt.\n",
		dir + "main/commands/ship.md":     "---\ndescription: Ships.\n---\nShip it.\n",
		dir + "main/memory/style.md":      "Use tabs.\n",
	}
}

func joined(trees ...testenv.Tree) testenv.Tree {
	all := testenv.Tree{}
	for _, tree := range trees {
		maps.Copy(all, tree)
	}
	return all
}

// atHome returns an empty project whose home holds the trees.
func atHome(t *testing.T, trees ...testenv.Tree) *testenv.Project {
	t.Helper()
	p := testenv.NewProject(t, nil)
	testenv.Write(t, p.Home, joined(trees...))
	return p
}

// snapshot returns a tree without what a run keeps for itself.
func snapshot(t *testing.T, dir string) testenv.Tree {
	t.Helper()
	tree := testenv.Read(t, dir)
	maps.DeleteFunc(tree, func(name, _ string) bool { return strings.Contains(name, ".dotpack/local") || name == ".dotpack/" })
	return tree
}

func wantSame(t *testing.T, when string, before, after testenv.Tree) {
	t.Helper()
	if diff := cmp.Diff(before, after); diff != "" {
		t.Errorf("%s (-before +after):\n%s", when, diff)
	}
}

func wantIn(t *testing.T, what, content string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(content, part) {
			t.Errorf("%s lacks %q:\n%s", what, part, content)
		}
	}
}

// holding returns the files outside the sources and the ledger whose text has word.
func holding(tree testenv.Tree, word string) []string {
	var names []string
	for name, content := range tree {
		if strings.Contains(content, word) && !strings.Contains(name, "dotpack.") && !strings.Contains(name, ".dotpack/") && !strings.Contains(name, "main/") {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

type change struct {
	Path, Resource string
	Hosts          []string
}

type result struct {
	Changes []change
	Losses  []struct{ Resource, Host, What string }
}

func decode(t *testing.T, r testenv.Result) (decoded result) {
	t.Helper()
	must(t, json.Unmarshal([]byte(r.Stdout), &decoded))
	return decoded
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func needsUnix(t *testing.T) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs links and modes")
	}
}

func modeOf(t *testing.T, location string) os.FileMode {
	t.Helper()
	info, err := os.Stat(location)
	must(t, err)
	return info.Mode().Perm()
}
