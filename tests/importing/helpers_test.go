package importing

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const (
	overlay = ".agents/overlays/main/"
	skill   = "---\nname: tidy\ndescription: Tidy up\n---\nTidy.\n"
)

type result struct {
	Hosts     []string
	Resources []struct {
		Resource, Overlay, Differs string
		Hosts                      []string
	}
	Left, Warnings []struct{ Path, Message, Mend string }
	Memory, Writes []string
}

// outline gives a line for each resource: its id, its overlay and its hosts.
func (r result) outline() []string {
	var lines []string
	for _, resource := range r.Resources {
		lines = append(lines, resource.Resource+" "+resource.Overlay+" "+strings.Join(resource.Hosts, ","))
	}
	return lines
}

func (r result) left() string {
	var out strings.Builder
	for _, problem := range r.Left {
		out.WriteString(problem.Path + ": " + problem.Message + "; " + problem.Mend + "\n")
	}
	return out.String()
}

func run(t *testing.T, p *testenv.Project, args ...string) result {
	t.Helper()
	var r result
	if err := json.Unmarshal([]byte(p.Must(0, append([]string{"import", "--format", "json"}, args...)...).Stdout), &r); err != nil {
		t.Fatal(err)
	}
	return r
}

// imported runs an import, and holds it to its promises: no host's file changes, only our own files appear, and check passes.
func imported(t *testing.T, p *testenv.Project, args ...string) result {
	t.Helper()
	before := testenv.Read(t, p.Dir)
	r := run(t, p, args...)
	after := testenv.Read(t, p.Dir)
	for _, tree := range []testenv.Tree{before, after} {
		maps.DeleteFunc(tree, func(name, _ string) bool { return name == "dotpack.cue" || strings.HasPrefix(name, ".dotpack/") })
	}
	maps.DeleteFunc(after, func(name, _ string) bool {
		_, was := before[name]
		return !was && strings.HasPrefix(name, ".agents/overlays/")
	})
	same(t, before, after)
	p.Must(0, "check")
	return r
}

func same[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +got)\n%s", diff)
	}
}

func has(t *testing.T, text string, parts ...string) {
	t.Helper()
	if at := slices.IndexFunc(parts, func(part string) bool { return !strings.Contains(text, part) }); at >= 0 {
		t.Fatalf("no %q in\n%s", parts[at], text)
	}
}

func read(t *testing.T, p *testenv.Project, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(p.Dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func edit(t *testing.T, p *testenv.Project, name, old, replacement string) {
	t.Helper()
	content := read(t, p, name)
	has(t, content, old)
	testenv.Write(t, p.Dir, testenv.Tree{name: strings.Replace(content, old, replacement, 1)})
}

// team has each kind in three hosts' forms.
func team() testenv.Tree {
	return testenv.Tree{
		"CLAUDE.md":                    "By hand.\n",
		".claude/skills/tidy/SKILL.md": skill, ".claude/skills/tidy/run.sh*": "echo\n",
		".agents/skills/tidy/SKILL.md": strings.ReplaceAll(skill, "\n", "\r\n"), ".agents/skills/tidy/run.sh*": "echo\n",
		".claude/agents/review.md":      "---\n# why\nname: reviewer\ndescription: Reviews: all\ntools: Read, Grep\n---\nReview well.\n",
		".gemini/agents/reviewer.md":    "---\nname: reviewer\ndescription: 'Reviews: all'\ntools: [grep_search, read_file]\ntemperature: 0.2\n---\nReview well.\n",
		".claude/commands/git/fix.md":   "Fix $ARGUMENTS now.\n",
		".gemini/commands/git/fix.toml": "# mine\nprompt = 'Fix {{args}} now.'\n",
		".claude/rules/go.md":           "---\npaths: ['**/*.go']\n---\nUse gofmt.\n",
		".mcp.json":                     `{"mcpServers": {"wiki": {"type": "stdio", "command": "wiki-mcp", "args": [], "env": {"TOKEN": "${TOKEN}"}}}}`,
		".codex/config.toml":            "# ours\nmodel = 'gpt-5'\n\n[mcp_servers.wiki]\ncommand = 'wiki-mcp' # fast\nenv_vars = ['TOKEN']\nstartup_timeout_sec = 20\n",
		".claude/settings.json":         `{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "./guard.sh", "timeout": 5}]}]}}`,
		".gemini/settings.json": `{ // comment
  "hooks": {"BeforeTool": [{"matcher": "run_shell_command", "hooks": [{"type": "command", "command": "./guard.sh", "timeout": 5000}]}]}}`,
	}
}
