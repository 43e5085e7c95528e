package e2e

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// watcher is a running `dotpack apply --watch`.
type watcher struct {
	project
	cmd   *exec.Cmd
	lines chan string
}

func (p project) watch(flags ...string) *watcher {
	p.t.Helper()
	testenv.Unix(p.t)
	testenv.Slow(p.t)
	w := &watcher{p, p.command(append([]string{"apply", "--watch"}, flags...)...), make(chan string, 1000)}
	output, err := w.cmd.StdoutPipe()
	must(p.t, err)
	w.cmd.Stderr = w.cmd.Stdout
	must(p.t, w.cmd.Start())
	p.t.Cleanup(func() {
		_ = w.cmd.Process.Kill() // it may have ended
		_ = w.cmd.Wait()
	})
	go func() {
		for scanner := bufio.NewScanner(output); scanner.Scan(); {
			w.lines <- scanner.Text()
		}
		close(w.lines)
	}()
	return w
}

// until returns what is printed up to the next line that holds part.
func (w *watcher) until(part string) (printed string) {
	w.t.Helper()
	for {
		select {
		case line, isOpen := <-w.lines:
			if !isOpen {
				w.t.Fatalf("it ended without saying %q:\n%s", part, printed)
			}
			if printed += line + "\n"; strings.Contains(line, part) {
				return printed
			}
		case <-time.After(2 * time.Minute):
			w.t.Fatalf("it never said %q:\n%s", part, printed)
		}
	}
}

const watchedCopy = ".claude/skills/lint/SKILL.md"

func watchedProject(t *testing.T, more ...tree) project {
	return newProject(t, append([]tree{{
		"dotpack.cue":              hostsField("claude-code") + `overlays: kit: source: "./kit"` + "\n",
		"kit/skills/lint/SKILL.md": skillWithBody("lint", "First."),
	}}, more...)...)
}

func TestWatchFollowsSourcesAndTheDeclaration(t *testing.T) {
	t.Parallel()
	p := watchedProject(t)
	w := p.watch()
	w.until("watching for changes")
	contains(t, p.read(watchedCopy), "First.")

	// An editor saves by renaming.
	p.write(tree{"saved.tmp": skillWithBody("lint", "Second.")})
	must(t, os.Rename(filepath.Join(p.Dir, "saved.tmp"), filepath.Join(p.Dir, "kit/skills/lint/SKILL.md")))
	lacks(t, w.until("Applied"), "No changes")
	contains(t, p.read(watchedCopy), "Second.")

	p.write(tree{"kit/rules/go/style.md": "Use tabs.\n"})
	w.until("rule/go/style")
	p.write(tree{"kit/rules/go/style.md": "Use gofmt.\n"})
	w.until("~ rule/go/style")
	contains(t, strings.Join(holding(p.tree("kit"), "Use gofmt."), " "), "AGENTS.md")

	p.edit("dotpack.cue", `["claude-code"]`, `["claude-code", "codx"]`)
	w.until("codx")
	p.edit("dotpack.cue", "codx", "codex")
	w.until(".agents/skills/lint")

	p.remove("kit/skills/lint")
	w.until("- skill/lint")
	same(t, p.has(watchedCopy), false)

	testenv.Unix(t) // Windows cannot send the signal
	must(t, w.cmd.Process.Signal(os.Interrupt))
	must(t, w.cmd.Wait())
	p.Must(0, "check")
}

func TestWatchNeverForcesOrRunsASetupScript(t *testing.T) {
	t.Parallel()
	p := watchedProject(t, tree{"kit/setup": "#!/bin/sh\ntouch \"$AGENTS_HOME/ran\"\n"})
	p.chmod(0o755, "kit/setup")
	for _, flag := range []string{"--force", "--rerun-setup"} {
		p.says(1, "--watch never forces", "apply", "--watch", flag)
	}
	w := p.watch("--yes")
	contains(t, w.until("watching for changes"), "--watch runs no setup script")
	p.edit(watchedCopy, "First.", "By hand.")
	w.until("1 conflict")
	p.edit("kit/skills/lint/SKILL.md", "First.", "Second.")
	w.until("1 conflict")
	contains(t, p.read(watchedCopy), "By hand.")
	same(t, p.has(".agents/ran"), false)

	p.Must(0, "apply", "--yes", "--force")
	contains(t, p.read(watchedCopy), "Second.")
	same(t, p.has(".agents/ran"), true)
}

func TestWatchWaitsForGit(t *testing.T) {
	t.Parallel()
	p := watchedProject(t)
	w := p.watch()
	w.until("watching for changes")
	p.write(tree{".git/rebase-merge/head-name": "refs/heads/main\n"})
	p.edit("kit/skills/lint/SKILL.md", "First.", "Second.")
	w.until("waiting for git")
	contains(t, p.read(watchedCopy), "First.")
	p.remove(".git/rebase-merge")
	w.until("Applied")
	contains(t, p.read(watchedCopy), "Second.")
}

func TestWatchReadsOutsideOnlyWhereItDidAtFirst(t *testing.T) {
	t.Parallel()
	p := watchedProject(t)
	p.home().write(tree{"known/skills/a/SKILL.md": namedSkill("a"), "private/skills/b/SKILL.md": namedSkill("b")})
	p.edit("dotpack.cue", "overlays:", "overlays: known: source: \"~/known\"\noverlays:")
	w := p.watch()
	w.until("watching for changes")
	p.home().write(tree{"known/skills/a/SKILL.md": skillWithBody("a", "Edited.")})
	w.until("Applied")
	contains(t, p.read(".claude/skills/a/SKILL.md"), "Edited.")

	p.edit("dotpack.cue", "overlays:", "overlays: private: source: \"~/private\"\noverlays:")
	w.until("was not read when the watch began")
	same(t, p.has(".claude/skills/b"), false)
}

func TestWatchFetchesOnlyAtFirst(t *testing.T) {
	t.Parallel()
	p, upstream := watchedProject(t), newProject(t, tree{"skills/far/SKILL.md": namedSkill("far")})
	upstream.commit()
	w := p.watch()
	w.until("watching for changes")
	p.edit("dotpack.cue", "overlays:", "overlays: far: source: \"file://"+upstream.Dir+"\"\noverlays:")
	w.until("warning: dotpack.cue")
	same(t, p.has(".claude/skills/far"), false)
	p.Must(0, "apply")
	same(t, p.has(".claude/skills/far"), true)
}

func TestWatchKeepsToItsProject(t *testing.T) {
	t.Parallel()
	p := watchedProject(t, tree{"api/dotpack.cue": hostsField("codex")})
	w := p.watch("-C", "api")
	w.until("watching for changes")
	p.remove("api/dotpack.cue")
	w.until("is no longer the nearest declaration")
	same(t, p.has(watchedCopy), false)
}

func TestWatchCoversEachProject(t *testing.T) {
	t.Parallel()
	p := watchedProject(t, tree{
		"api/dotpack.cue":           hostsField("codex") + `overlays: kit: source: "./kit"` + "\n",
		"api/kit/skills/a/SKILL.md": namedSkill("a"),
	})
	w := p.watch("-r")
	w.until("watching for changes")
	p.write(tree{"api/kit/skills/a/SKILL.md": skillWithBody("a", "Edited.")})
	lacks(t, w.until("Applied"), "==> dotpack.cue")
	contains(t, p.read("api/.agents/skills/a/SKILL.md"), "Edited.")
}
