package importing

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// TestRealFiles imports public repositories' files, each project holding one file of every sort.
func TestRealFiles(t *testing.T) {
	t.Parallel()
	places := map[string]string{
		"mcp-json": ".mcp.json", "claude-settings": ".claude/settings.json", "codex-config": ".codex/config.toml",
		"cursor-mcp": ".cursor/mcp.json", "gemini-settings": ".gemini/settings.json", "opencode": "opencode.json",
	}
	var trees []testenv.Tree
	for sort, place := range places {
		count := 0
		for _, content := range sorted(testenv.Read(t, testenv.Shared(t, "corpus/targets/"+sort))) {
			if count == len(trees) {
				trees = append(trees, testenv.Tree{})
			}
			trees[count][place], count = content, count+1
		}
	}
	total := 0
	for _, tree := range trees {
		r := imported(t, testenv.NewProject(t, tree))
		if total += len(r.Resources); strings.Contains(r.left(), "managing it would") {
			t.Errorf("a translation does not hold:\n%s", r.left())
		}
	}
	if total < len(trees) {
		t.Errorf("only %d resources came of %d projects", total, len(trees))
	}
}

func TestRealPages(t *testing.T) {
	t.Parallel()
	tree := testenv.Tree{}
	for folder, place := range map[string]string{
		"agents": ".claude/agents", "commands": ".claude/commands", "rules/claude": ".claude/rules",
		"rules/copilot": ".github/instructions", "rules/cursor": ".cursor/rules", "skills": ".claude/skills",
	} {
		for name, content := range testenv.Read(t, testenv.Shared(t, "corpus/sources/"+folder)) {
			tree[path.Join(place, name)] = content
		}
	}
	p := testenv.NewProject(t, tree)
	r := imported(t, p)
	if len(r.Resources) < 5*len(r.Left) || strings.Contains(r.left(), " would ") {
		t.Errorf("%d resources, and left:\n%s", len(r.Resources), r.left())
	}
	edit(t, p, "dotpack.cue", `hosts: [`, `hosts: ["qwen-code", `)
	p.Must(0, "apply")
	if _, err := os.Stat(filepath.Join(p.Dir, ".qwen/agents")); err != nil {
		t.Error(err)
	}
	p.Must(0, "check")
}

func sorted(tree testenv.Tree) []string {
	var contents []string
	for _, name := range slices.Sorted(maps.Keys(tree)) {
		contents = append(contents, tree[name])
	}
	return contents
}
