//go:build !windows

package e2e

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// followAdvice runs the `git update-index` commands in some output.
func (p project) followAdvice(out string) {
	for _, command := range regexp.MustCompile("git (update-index[^`]*)`").FindAllStringSubmatch(out, -1) {
		p.git(strings.Fields(command[1])...)
	}
}

const chmodAdvice = "git update-index --chmod=+x " + skillScript

func TestIndexThatLacksTheBitIsNamed(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p, _ := withGitSource(t)
	p.git("config", "core.fileMode", "false")
	p.says(0, chmodAdvice, "apply")
	p.chmod(0o644, skillScript) // as on a disk that has no such bit
	p.warmStatCache()
	p.Must(0, "git-hooks", "install")
	p.git("add", "-A")
	p.says(2, chmodAdvice, "check")
	p.says(2, chmodAdvice, "apply")
	p.says(2, chmodAdvice, "check", "--staged")
	refused := p.Exec("git", "commit", "-m", "change")
	if refused.Code == 0 {
		t.Fatal("the hook let the commit pass")
	}
	p.followAdvice(refused.Output())
	p.says(0, "", "check")
	p.git("commit", "--no-verify", "-m", "change")
	p.freshClone("-c", "core.fileMode=true").says(0, "", "check")
}

func TestModesComeFromGit(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	origin := newProject(t, tree{
		"dotpack.cue": codexOverlay, "o/skills/a/SKILL.md": skillA, "o/skills/a/run.sh*": shellScript,
	})
	origin.Must(0, "apply")
	origin.commit()
	for _, mode := range []os.FileMode{0o644, 0o755} {
		p := origin.freshClone("-c", "core.fileMode=false")
		p.chmod(mode, skillScript, "o/skills/a/run.sh", "o/skills/a/SKILL.md")
		p.says(0, "", "check")
		p.Env = []string{"PATH="}
		p.says(0, "", "apply")
		same(t, p.git("status", "--porcelain"), "")
		p.git("config", "--replace-all", "core.fileMode", "true")
		p.Must(2, "check")
	}
}

func TestNewSourceKeepsItsBit(t *testing.T) {
	t.Parallel()
	p := newProject(t, tree{"dotpack.cue": codexOverlay, "o/skills/a/SKILL.md": skillA, "o/skills/a/run.sh*": shellScript})
	p.git("config", "core.fileMode", "false")
	advice := p.says(0, "o/skills/a/run.sh", "apply")
	p.git("add", "-A")
	p.says(2, "--chmod=+x o/skills/a/run.sh", "check", "--staged")
	p.followAdvice(advice)
	p.commit()
	p.freshClone("-c", "core.fileMode=true").says(0, "", "check")
}

func TestIgnoredOutputNeedsNoBitInGit(t *testing.T) {
	t.Parallel()
	p, _ := withGitSource(t)
	p.git("config", "core.fileMode", "false")
	p.replaceAll("dotpack.cue", "hosts:", `output: "ignore", hosts:`)
	p.says(0, "", "apply")
	p.commit()
	p.says(0, "", "check")
}

func TestFixStagesTheBit(t *testing.T) {
	t.Parallel()
	p := newProject(t, tree{"dotpack.cue": codexOverlay, "o/skills/a/SKILL.md": skillA, "o/skills/a/run.sh*": shellScript})
	p.git("add", "-A")
	p.git("config", "core.fileMode", "false")
	p.Must(0, "git-hooks", "install", "--fix")
	p.git("add", "-A")
	if result := p.Exec("git", "commit", "-m", "change"); result.Code != 0 {
		t.Fatal(result.Stdout, result.Stderr)
	}
	same(t, p.git("ls-tree", "HEAD", skillScript)[:6], "100755")
}
