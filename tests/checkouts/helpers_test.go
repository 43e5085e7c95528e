//go:build !windows

package checkouts

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const (
	skill     = "---\nname: a\ndescription: d\n---\nBody\n"
	script    = "#!/bin/sh\necho ok\n"
	installed = ".agents/skills/a/run.sh"
	localPack = `hosts: ["codex"], overlays: o: source: "./o"`
)

type project struct {
	*testenv.Project
	t *testing.T
}

func newProject(t *testing.T, tree testenv.Tree) project {
	t.Helper()
	return project{testenv.NewProject(t, tree), t}
}

// withGitSource returns a project whose overlay is another repository, which has a skill with a script.
func withGitSource(t *testing.T) (p, source project) {
	t.Helper()
	source = newProject(t, testenv.Tree{"skills/a/SKILL.md": skill, "skills/a/run.sh*": script})
	source.commit()
	source.git("tag", "-am", "first", "v1")
	return newProject(t, testenv.Tree{"dotpack.cue": `hosts: ["codex"], overlays: o: {source: "file://` + source.Dir + `", ref: "v1"}`}), source
}

func (p project) git(args ...string) string { return testenv.Git(p.t, p.Dir, args...) }

func (p project) commit() {
	p.git("add", "-A")
	p.git("commit", "-qm", "change")
}

func (p project) clone(setting string) project {
	other := newProject(p.t, nil)
	other.Dir = filepath.Join(filepath.Dir(other.Dir), "clone")
	p.git("clone", "-q", "-c", setting, ".", other.Dir)
	return other
}

func (p project) write(tree testenv.Tree) { testenv.Write(p.t, p.Dir, tree) }

func (p project) read(name string) string {
	p.t.Helper()
	data, err := os.ReadFile(filepath.Join(p.Dir, name))
	p.ok(err)
	return string(data)
}

func (p project) replace(name, old, replacement string) {
	p.t.Helper()
	p.ok(os.WriteFile(filepath.Join(p.Dir, name), []byte(strings.ReplaceAll(p.read(name), old, replacement)), 0))
}

func (p project) ok(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p project) same(want, got string) {
	p.t.Helper()
	if want != got {
		p.t.Fatalf("got %q, want %q", got, want)
	}
}

// says runs dotpack, and returns its output, which must hold part. An empty part means no warning.
func (p project) says(code int, part string, args ...string) string {
	p.t.Helper()
	result := p.Must(code, args...)
	out := result.Stdout + result.Stderr
	if !strings.Contains(out, part) || part == "" && strings.Contains(out, "warning") {
		p.t.Fatalf("dotpack %s: want %q in\n%s", strings.Join(args, " "), part, out)
	}
	return out
}

// warm leaves the answer of check in the stat cache, which takes only files that have stopped changing.
func (p project) warm() {
	p.t.Helper()
	for range 300 {
		p.Must(0, "check")
		saved, _ := filepath.Glob(filepath.Join(p.Dir, ".dotpack", "local", "stat-*"))
		for _, location := range saved {
			if info, err := os.Stat(location); err == nil && info.Size() > 0 {
				return
			}
		}
		time.Sleep(10 * time.Millisecond)
	}
	p.t.Fatal("the stat cache stays empty")
}

// followAdvice runs the `git update-index` commands in some output.
func (p project) followAdvice(out string) {
	for _, command := range regexp.MustCompile("git (update-index[^`]*)`").FindAllStringSubmatch(out, -1) {
		p.git(strings.Fields(command[1])...)
	}
}
