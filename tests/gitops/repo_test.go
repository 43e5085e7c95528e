//go:build !windows

package gitops

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

var (
	outputs = []string{"commit", "ignore"}
	kinds   = []string{"skill", "agent", "rule", "scoped-rule", "command", "memory", "mcp-server", "hook"}
)

func declaration(output string, more ...string) string {
	return fmt.Sprintf("hosts: [\"claude-code\", \"codex\"]\noutput: %q\noverlays: main: source: \"./pack\"\n%s", output, strings.Join(more, ""))
}

// resource returns the source of a resource. Whatever is installed from it holds NAME-VERSION.
func resource(kind, name, version string) (path, content string) {
	mark := name + "-" + version
	switch kind {
	case "skill":
		return "pack/skills/" + name + "/SKILL.md", "---\nname: " + name + "\ndescription: A skill.\n---\n" + mark + "\n"
	case "agent":
		return "pack/agents/" + name + ".md", "---\nname: " + name + "\ndescription: An agent.\n---\n" + mark + "\n"
	case "rule":
		return "pack/rules/" + name + ".md", "- **Rule** " + mark + "\n"
	case "scoped-rule":
		return "pack/rules/in-" + name + ".md", "---\nglobs: [\"" + mark + "/**\"]\n---\nScoped " + mark + "\n"
	case "command":
		return "pack/commands/do-" + name + ".md", "---\ndescription: A command.\n---\n" + mark + "\n"
	case "memory":
		return "pack/memory/" + name + ".md", "Remember " + mark + ".\n"
	case "mcp-server":
		return "pack/mcp-servers/" + name + ".mcp.json", `{"mcpServers": {"` + name + `": {"command": "` + mark + `", "args": ["--stdio"]}}}` + "\n"
	}
	return "pack/hooks/" + name + ".hook.json",
		`{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "` + mark + `"}]}]}}` + "\n"
}

// everyKind returns one resource of each kind for each name.
func everyKind(version string, names ...string) testenv.Tree {
	tree := testenv.Tree{}
	for _, name := range names {
		for _, kind := range kinds {
			path, content := resource(kind, name, version)
			tree[path] = content
		}
	}
	return tree
}

func one(kind, name, version string) testenv.Tree {
	path, content := resource(kind, name, version)
	return testenv.Tree{path: content}
}

func installedSkill(name string) string { return ".claude/skills/" + name + "/SKILL.md" }

// ownFiles are the user's, in places that dotpack shares.
func ownFiles() testenv.Tree {
	return testenv.Tree{
		"AGENTS.md":             "# Project\n\nOur own words.\n",
		".gitignore":            "*.log\n",
		".mcp.json":             "{\n  \"mcpServers\": {\n    \"own\": {\"command\": \"own-server\"}\n  }\n}\n",
		".codex/config.toml":    "# own comment\nmodel = \"own-model\"\n",
		".claude/settings.json": "{\n  \"model\": \"own-model\"\n}\n",
	}
}

// repo is a work tree in which git and dotpack run.
type repo struct {
	*testenv.Project
	t *testing.T
}

// newRepo makes the test parallel. Nothing is applied or committed yet.
func newRepo(t *testing.T, output string, trees ...testenv.Tree) repo {
	t.Parallel()
	return serialRepo(t, output, trees...)
}

func serialRepo(t *testing.T, output string, trees ...testenv.Tree) repo {
	all := testenv.Tree{"dotpack.cue": declaration(output), "pack/README.md": "A pack.\n"}
	for _, tree := range trees {
		maps.Copy(all, tree)
	}
	return repo{testenv.NewProject(t, all), t}
}

func (r repo) at(dir string) repo {
	other := *r.Project
	other.Dir = filepath.Join(r.Dir, dir)
	return repo{&other, r.t}
}

func (r repo) clone(name string, flags ...string) repo {
	r.t.Helper()
	r.git(append(append([]string{"clone", "-q"}, flags...), ".", "../"+name)...)
	return r.at("../" + name)
}

// git returns all that git and its hooks printed.
func (r repo) git(args ...string) string {
	r.t.Helper()
	result := r.Exec("git", args...)
	if result.Code != 0 {
		r.t.Fatalf("git %s: exit code %d\n%s", strings.Join(args, " "), result.Code, said(result))
	}
	return said(result)
}

func (r repo) gitFails(args ...string) string {
	r.t.Helper()
	result := r.Exec("git", args...)
	if result.Code == 0 {
		r.t.Fatalf("git %s went through\n%s", strings.Join(args, " "), said(result))
	}
	return said(result)
}

func said(result testenv.Result) string { return result.Stdout + result.Stderr }

func (r repo) commit() string {
	r.t.Helper()
	r.git("add", "-A")
	return r.git("commit", "-q", "--allow-empty", "-m", "change")
}

// publish writes files, applies and commits.
func (r repo) publish(trees ...testenv.Tree) {
	r.t.Helper()
	r.write(trees...)
	r.Must(0, "apply")
	r.commit()
}

func (r repo) write(trees ...testenv.Tree) {
	r.t.Helper()
	for _, tree := range trees {
		testenv.Write(r.t, r.Dir, tree)
	}
}

// remove deletes files, and the folders that this empties.
func (r repo) remove(tree testenv.Tree) {
	r.t.Helper()
	for path := range tree {
		location := filepath.Join(r.Dir, path)
		r.must(os.Remove(location))
		for dir := filepath.Dir(location); os.Remove(dir) == nil; {
			dir = filepath.Dir(dir)
		}
	}
}

// read returns "" for a file that is absent.
func (r repo) read(path string) string {
	data, _ := os.ReadFile(filepath.Join(r.Dir, path))
	return string(data)
}

func (r repo) replace(path, old, with string) {
	r.t.Helper()
	contains(r.t, r.read(path), old)
	r.write(testenv.Tree{path: strings.Replace(r.read(path), old, with, 1)})
}

func (r repo) tree(skip ...string) testenv.Tree { return testenv.Read(r.t, r.Dir, skip...) }

func (r repo) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// settled requires that neither git nor dotpack has anything to report.
func (r repo) settled() {
	r.t.Helper()
	same(r.t, r.git("status", "--porcelain"), "")
	r.Must(0, "plan", "--detailed-exitcode")
	r.Must(0, "check", "--staged")
}

// holding returns the files of a tree that hold some text.
func holding(tree testenv.Tree, text string) (paths []string) {
	for path, content := range tree {
		if strings.Contains(content, text) {
			paths = append(paths, path)
		}
	}
	return paths
}

func eachOutput(t *testing.T, test func(t *testing.T, output string)) {
	t.Parallel()
	for _, output := range outputs {
		t.Run(output, func(t *testing.T) { test(t, output) })
	}
}

func same[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +got):\n%s", diff)
	}
}

func contains(t testing.TB, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Fatalf("%q is missing from:\n%s", want, got)
		}
	}
}

func lacks(t testing.TB, got, unwanted string) {
	t.Helper()
	if strings.Contains(got, unwanted) {
		t.Fatalf("%q is in:\n%s", unwanted, got)
	}
}
