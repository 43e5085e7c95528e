// Package examples_test runs each example as a newcomer would.
package examples_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// shown holds, by example and file, the text that the example's comments promise.
var shown = map[string]map[string]string{
	"starter": {".mcp.json": "Bearer ${DOCS_TOKEN}"},
	"overlays": {
		"AGENTS.md": "Read them from the environment.\n\n## Load on demand\n\n" +
			"- Before you change Python code, read .agents/overlays/python/kb/python.md\n",
		".claude/commands/test.md": "pytest",
	},
	"guards": {".codex/rules/dotpack.rules": `["git", "push"]`, ".agents/bridge/pi.json": "Bash(git push *)"},
	"agents": {
		".claude/agents/reviewer.md": "its file and line.\n\nChange no file.",
		".claude/agents/fixer.md":    "what was wrong.\n\nEdit only the files that the task names.",
	},
}

// TestExamples works in a subfolder of a repository, which is where the examples are.
func TestExamples(t *testing.T) {
	for _, name := range exampleNames(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := committedCopy(t, name)
			before := testenv.Read(t, p.Dir)
			p.Must(2, "check")
			p.Must(0, "apply")
			p.Must(0, "check")
			for path, text := range shown[name] {
				if got := testenv.Read(t, p.Dir)[path]; !strings.Contains(got, text) {
					t.Errorf("%s lacks %q:\n%s", path, text, got)
				}
			}
			if status := testenv.Git(t, p.Dir, "status", "--porcelain"); status != "" {
				t.Errorf(".gitignore misses some of what apply writes:\n%s", status)
			}
			p.Must(0, "destroy")
			if diff := cmp.Diff(before, testenv.Read(t, p.Dir)); diff != "" {
				t.Errorf("destroy did not give back the example (-before +after):\n%s", diff)
			}
		})
	}
}

func exampleNames(t *testing.T) []string {
	t.Helper()
	declarations, err := filepath.Glob(filepath.Join("*", "dotpack.cue"))
	if err != nil || len(declarations) < len(shown) {
		t.Fatalf("found only %v: %v", declarations, err)
	}
	var names []string
	for _, declaration := range declarations {
		names = append(names, filepath.Dir(declaration))
	}
	return names
}

// committedCopy leaves out what someone's own apply of the example has written.
func committedCopy(t *testing.T, name string) *testenv.Project {
	p := testenv.NewProject(t, testenv.Tree{".gitignore": testenv.ReadFile(t, ".gitignore")})
	testenv.Write(t, filepath.Join(p.Dir, name), testenv.Read(t, name))
	testenv.Commit(t, p.Dir)
	testenv.Git(t, p.Dir, "clean", "-qfdX")
	p.Dir = filepath.Join(p.Dir, name)
	return p
}
