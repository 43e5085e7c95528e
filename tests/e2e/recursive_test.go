package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func monorepo(t *testing.T) project {
	t.Helper()
	files := tree{
		".gitignore": "build/\n", "build/dotpack.cue": "ignored", "vendor/lib/dotpack.cue": "another repository's",
	}
	for _, dir := range []string{"", "apps/a/", "apps/b/"} {
		files[dir+"dotpack.cue"], files[dir+"o/commands/go.md"] = claudeOverlay, "Go.\n"
	}
	p := newProject(t, files)
	p.at("vendor/lib").git("init", "--quiet")
	return p
}

func TestRecursive(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := monorepo(t)
	p.Must(0, "plan", "--recursive")
	out := p.Must(2, "plan", "--recursive", "--detailed-exitcode").Stdout
	root, a, b := strings.Index(out, "==> dotpack.cue"), strings.Index(out, "==> apps/a/"), strings.Index(out,
		"==> apps/b/")
	if root != 0 || a < root || b < a {
		t.Errorf("order of:\n%s", out)
	}
	r := decode[checkResult](t, p.Must(2, "-C", "apps", "check", "-r", "--format", "json").Stdout)
	const fix = "run `dotpack -C %s apply`, and commit what it changes"
	same(t, r.Changes, []checkItem{
		{
			Project:  "a",
			Path:     "a/.claude/commands/go.md",
			Resource: "command/go",
			Cause:    "declaration changed",
			Mend:     fmt.Sprintf(fix, "a"),
		},
		{
			Project:  "b",
			Path:     "b/.claude/commands/go.md",
			Resource: "command/go",
			Cause:    "declaration changed",
			Mend:     fmt.Sprintf(fix, "b"),
		},
	})
	contains(t, p.Must(2, "-C", "apps", "check", "-r", "--format", "github").Stdout, "file=apps/b/dotpack.cue")
	contains(t, p.Must(0, "apply", "-r").Stdout, "3 projects: 3 in step.")
	if quiet := p.Must(0, "check", "-r", "-q"); quiet.Output() != "" {
		t.Errorf("%+v", quiet)
	}
	p.write(tree{"apps/a/.claude/commands/go.md": "Mine.\n", "policy.cue": `resources: "rule/x"!: _`})
	contains(t, p.Must(2, "apply", "-r").Stdout, "2 in step, 1 with conflicts.")
	contains(t, p.Must(2, "check", "-r", "--policy", "policy.cue", "--format", "github").Stdout, "file=policy.cue,line=1,",
		"in apps/b, the policy requires rule/x")
}

func TestOneProjectsErrorHidesNoOther(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := monorepo(t)
	p.write(tree{"apps/a/dotpack.cue": "hosts: [\"codx\"]\n"})
	for _, command := range []string{"plan", "check", "apply"} {
		run := p.Must(1, command, "-r", "--format", "json")
		r := decode[checkResult](t, run.Stdout)
		contains(t, run.Stderr, "apps/a/dotpack.cue:1")
		if len(r.Changes) != 2 || len(r.Errors) != 1 || r.Errors[0].Path != "apps/a/dotpack.cue" || !r.Projects[1].Failed ||
			r.InStep {
			t.Errorf("%s: %+v", command, r)
		}
	}
	contains(t, p.Must(1, "check", "-r").Stdout, "3 projects: 2 in step, 1 failed.")
}

func TestRecursiveStaged(t *testing.T) {
	t.Parallel()
	p := monorepo(t)
	p.Must(0, "apply", "-r")
	p.git("add", "--", ".", ":!vendor")
	p.write(tree{"apps/a/o/commands/go.md": "Changed.\n", "apps/new/dotpack.cue": "untracked"})
	contains(t, p.Must(0, "check", "-r", "--staged").Stdout, "3 projects")
	p.git("add", "apps/a")
	p.remove("apps/a/dotpack.cue")
	contains(t, p.Must(2, "check", "-r", "--staged").Stdout, "2 in step, 1 not in step")
}

func TestRecursivePassesOverAnInstalledDeclaration(t *testing.T) {
	t.Parallel()
	p := newProject(t, tree{"dotpack.cue": "hosts: [\"claude-code\"]\noverlays: o: source: \"~/o\"\n"})
	p.home().write(tree{"o/overlay.toml": "", "o/example/dotpack.cue": "hosts: [\"codex\"]\nmcp: x: command: \"x\"\n"})
	p.Must(0, "apply")
	contains(t, p.tree()[".agents/overlays/o/example/dotpack.cue"], "codex")
	contains(t, p.Must(0, "check", "-r").Stdout, "1 project: 1 in step.")
}

func TestRecursiveWithoutGitAndItsRefusals(t *testing.T) {
	t.Parallel()
	p := monorepo(t)
	p.home().write(tree{"work/a/dotpack.cue": claudeOverlay, "work/a/o/commands/go.md": "Go.\n"})
	contains(t, p.Must(2, "-C", filepath.Join(p.Home, "work"), "check", "-r", "--format", "github").Stdout,
		"file=a/dotpack.cue")
	contains(t, p.Must(1, "-C", "o", "check", "-r").Stderr, "in this folder or below it")
	contains(t, p.Must(1, "check", "-r", "--scope", "user").Stderr, "user scope")
	contains(t, p.Must(1, "apply", "-r", "next.plan").Stderr, "one project")
	contains(t, p.Must(1, "plan", "-r", "--out", "next.plan").Stderr, "out")
}
