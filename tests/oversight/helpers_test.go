package oversight

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

type tree = testenv.Tree

const twoHosts = `hosts: ["claude-code", "codex"]` + "\n"

func skill(name, body string) string {
	return "---\nname: " + name + "\ndescription: About " + name + ".\n---\n" + body + "\n"
}

// gitSource commits files to a new repository, and returns its URL and the commit.
func gitSource(t *testing.T, files tree) (url, commit string) {
	t.Helper()
	dir := testenv.Dir(t)
	testenv.Write(t, dir, files)
	testenv.Git(t, dir, "init", "--quiet")
	testenv.Git(t, dir, "add", "-A")
	testenv.Git(t, dir, "commit", "--quiet", "-m", "Start")
	return "file://" + filepath.ToSlash(dir), testenv.Git(t, dir, "rev-parse", "HEAD")
}

func decode[T any](t *testing.T, text string) (decoded T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &decoded); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return decoded
}

// wantText compares without regard to how columns are padded.
func wantText(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(strings.Join(strings.Fields(got), " "), part) {
			t.Errorf("no %q in:\n%s", part, got)
		}
	}
}

func wantNoText(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(got, part) {
			t.Errorf("%q in:\n%s", part, got)
		}
	}
}

// everyOutput returns all that the commands which look at a project print, in each of their formats.
func everyOutput(t *testing.T, p *testenv.Project, why ...string) string {
	t.Helper()
	commands := [][]string{{"plan"}, {"plan", "-v", "--diff"}, {"plan", "-r"}, {"check"}, {"list", "--unmanaged"}}
	for _, query := range why {
		commands = append(commands, []string{"why", "-v", query}, []string{"why", query})
	}
	var all strings.Builder
	run := func(args ...string) {
		result := p.Run(args...)
		if result.Code == 1 {
			t.Errorf("%q failed: %s", args, result.Stderr)
		}
		all.WriteString(result.Stdout + result.Stderr)
	}
	for _, command := range commands {
		run(command...)
		run(append(command, "--format", "json")...)
	}
	for _, format := range []string{"github", "markdown", "sarif"} {
		run("check", "--format", format)
	}
	return all.String()
}
