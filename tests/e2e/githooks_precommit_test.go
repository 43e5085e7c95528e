//go:build !windows

package e2e

import (
	"path/filepath"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestPreCommitJudgesTheIndex(t *testing.T) {
	testenv.Slow(t)
	eachOutput(t, func(t *testing.T, output string) {
		p := withPack(t, output, ownFiles(), everyKind("v1", "a"))
		p.withHooks().commit()
		source, _ := sourceOf("skill", "a", "")

		p.write(oneResource("skill", "a", "v2"))
		p.Must(0, "check", "--staged")
		contains(t, p.gitFails("commit", "-am", "stale"), "skill/a", "source changed", "dotpack apply")
		p.Must(0, "apply")
		p.gitFails("commit", "-m", "only the source", source)
		p.git("add", source)
		p.Must(0, "check")
		p.Must(2, "check", "--staged")
		p.git("commit", "-am", "whole")
		p.wantSettled()

		p.write(everyKind("v3", "a"))
		p.Must(0, "apply")
		p.git("add", "-A")
		p.write(oneResource("skill", "a", "v4"), tree{"dotpack.local.cue": `mcp: mine: command: "mine"`})
		p.Must(2, "check")
		p.git("commit", "-m", "the staged part")
		p.clone("fresh").Must(0, "check")
	})
}

func TestPreCommitStopsAHandEditAndAnUnpinnedSource(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := withPack(t, "commit", oneResource("skill", "a", "v1"))
	p.withHooks("--fix").commit()
	p.write(tree{installedSkill("a"): "mine\n"})
	contains(t, p.gitFails("commit", "-am", "edited"), "edited by hand")
	same(t, p.read(installedSkill("a")), "mine\n")
	p.git("checkout", ".")

	p.write(tree{"dotpack.cue": packDeclaration("commit", p.remote("far").declared("far"))})
	contains(t, p.gitFails("commit", "-am", "never fetched"), "dotpack apply")
	p.applyAndCommit()
	p.Env = []string{"DOTPACK_CACHE_DIR=" + testenv.Dir(t)}
	same(t, p.commit(), "")
}

func TestFixAppliesAndStages(t *testing.T) {
	eachOutput(t, func(t *testing.T, output string) {
		for name, commit := range map[string][]string{
			"index": {}, "all": {"-a"}, "path": {"pack"}, "autocrlf": {}, "applied": {},
		} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				p := withPack(t, output, ownFiles(), everyKind("v1", "a", "gone"))
				p.applyAndCommit()
				if name == "autocrlf" {
					p = p.clone("mate", "-c", "core.autocrlf=true")
				}
				p.withHooks("--fix").removeFiles(everyKind("v1", "gone"))
				p.write(everyKind("v2", "new"))
				p.git("add", "pack")
				p.write(everyKind("v2", "a"))
				if len(commit) == 0 {
					p.git("add", "pack")
				}
				if name == "applied" {
					p.Must(0, "apply")
				}
				out := p.git(append([]string{"commit", "-q", "-m", "sources only"}, commit...)...)
				contains(t, out, "applied and staged")
				lacks(t, out, "left to do")
				p.wantSettled()
			})
		}
	})
}

func TestFixStagesNoUnstagedWork(t *testing.T) {
	testenv.Slow(t)
	eachOutput(t, func(t *testing.T, output string) {
		p := withPack(t, output, ownFiles(), everyKind("v1", "a", "b"))
		p.withHooks("--fix").commit()
		refused := func(file string) {
			t.Helper()
			files, index := p.tree(), p.git("write-tree")
			contains(t, p.gitFails("commit", "-m", "refused"), "unstaged work", file)
			same(t, p.tree(), files)
			same(t, p.git("write-tree"), index)
			p.git("checkout", ".")
		}
		p.write(oneResource("rule", "a", "v2"), oneResource("skill", "a", "v2"))
		p.git("add", "pack")
		p.edit("AGENTS.md", "Our own", "Our draft")
		refused("AGENTS.md")
		p.write(oneResource("skill", "a", "draft"))
		refused(installedSkill("a"))
		p.write(oneResource("memory", "untracked", "draft"))
		refused("AGENTS.md")
		p.removeFiles(oneResource("memory", "untracked", "draft"))

		p.write(oneResource("skill", "b", "draft"), tree{"notes": "draft"})
		p.git("commit", "-m", "apart from other work")
		lacks(t, p.git("show"), "draft")
		p.clone("fresh").Must(0, "check")
	})
}

func TestFixMakesTheFirstCommit(t *testing.T) {
	testenv.Slow(t)
	eachOutput(t, func(t *testing.T, output string) {
		p := withPack(t, output, everyKind("v1", "a"), tree{
			".claude/": "", "dotpack.local.cue": `mcp: mine: command: "mine"`,
		})
		p.Must(0, "git-hooks", "install", "--fix")
		p.git("add", "dotpack.cue", "pack")
		p.git("commit", "-m", "first")
		p.wantSettled()
	})
}

func TestTheHookKeepsACacheInACloneThatNeverApplied(t *testing.T) {
	testenv.Unix(t)
	t.Parallel()
	origin := newProject(t, tree{"dotpack.cue": claudeOverlay, "o/commands/a.md": "Do it.\n"})
	origin.Must(0, "apply")
	origin.commit()
	p := origin.freshClone()
	p.Must(0, "check", "--staged")
	same(t, p.has(".dotpack/local"), false)
	p.Must(0, "git-hooks", "run", "pre-commit")
	saved, _ := filepath.Glob(filepath.Join(p.Dir, ".dotpack", "local", "stat-????"))
	same(t, len(saved), 1)
	same(t, p.git("status", "--porcelain"), "")
	p.write(tree{"o/commands/a.md": "Do it again.\n"})
	p.git("add", "--all")
	p.Must(2, "git-hooks", "run", "pre-commit")
}
