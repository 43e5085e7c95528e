//go:build !windows

package checkouts

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const chmod = "git update-index --chmod=+x " + installed

func (p project) chmod(mode os.FileMode, names ...string) {
	for _, name := range names {
		p.ok(os.Chmod(filepath.Join(p.Dir, name), mode))
	}
}

func TestIndexThatLacksTheBitIsNamed(t *testing.T) {
	t.Parallel()
	p, _ := withGitSource(t)
	p.git("config", "core.fileMode", "false")
	p.says(0, chmod, "apply")
	p.chmod(0o644, installed) // as on a disk that has no such bit
	p.warm()
	p.Must(0, "git-hooks", "install")
	p.git("add", "-A")
	p.says(2, chmod, "check")
	p.says(2, chmod, "apply")
	p.says(2, chmod, "check", "--staged")
	refused := p.Exec("git", "commit", "-m", "change")
	if refused.Code == 0 {
		t.Fatal("the hook let the commit pass")
	}
	p.followAdvice(refused.Stdout + refused.Stderr)
	p.says(0, "", "check")
	p.git("commit", "--no-verify", "-m", "change")
	p.clone("core.fileMode=true").says(0, "", "check")
}

func TestModesComeFromGit(t *testing.T) {
	t.Parallel()
	origin := newProject(t, testenv.Tree{"dotpack.cue": localPack, "o/skills/a/SKILL.md": skill, "o/skills/a/run.sh*": script})
	origin.Must(0, "apply")
	origin.commit()
	for _, mode := range []os.FileMode{0o644, 0o755} {
		p := origin.clone("core.fileMode=false")
		p.chmod(mode, installed, "o/skills/a/run.sh", "o/skills/a/SKILL.md")
		p.says(0, "", "check")
		p.Env = []string{"PATH="}
		p.says(0, "", "apply")
		p.same("", p.git("status", "--porcelain"))
		p.git("config", "--replace-all", "core.fileMode", "true")
		p.Must(2, "check")
	}
}

func TestNewSourceKeepsItsBit(t *testing.T) {
	t.Parallel()
	p := newProject(t, testenv.Tree{"dotpack.cue": localPack, "o/skills/a/SKILL.md": skill, "o/skills/a/run.sh*": script})
	p.git("config", "core.fileMode", "false")
	advice := p.says(0, "o/skills/a/run.sh", "apply")
	p.git("add", "-A")
	p.says(2, "--chmod=+x o/skills/a/run.sh", "check", "--staged")
	p.followAdvice(advice)
	p.commit()
	p.clone("core.fileMode=true").says(0, "", "check")
}

func TestIgnoredOutputNeedsNoBitInGit(t *testing.T) {
	t.Parallel()
	p, _ := withGitSource(t)
	p.git("config", "core.fileMode", "false")
	p.replace("dotpack.cue", "hosts:", `output: "ignore", hosts:`)
	p.says(0, "", "apply")
	p.commit()
	p.says(0, "", "check")
}

func TestFixStagesTheBit(t *testing.T) {
	t.Parallel()
	p := newProject(t, testenv.Tree{"dotpack.cue": localPack, "o/skills/a/SKILL.md": skill, "o/skills/a/run.sh*": script})
	p.git("add", "-A")
	p.git("config", "core.fileMode", "false")
	p.Must(0, "git-hooks", "install", "--fix")
	p.git("add", "-A")
	if result := p.Exec("git", "commit", "-m", "change"); result.Code != 0 {
		t.Fatal(result.Stdout, result.Stderr)
	}
	p.same("100755", p.git("ls-tree", "HEAD", installed)[:6])
}
