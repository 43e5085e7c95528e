//go:build !windows

package e2e

import (
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestPreCommitJudgesTheIndex(t *testing.T) {
	eachOutput(t, func(t *testing.T, output string) {
		r := withPack(t, output, ownFiles(), everyKind("v1", "a"))
		r.withHooks().commit()
		source, _ := sourceOf("skill", "a", "")

		r.write(oneResource("skill", "a", "v2"))
		r.Must(0, "check", "--staged")
		contains(t, r.gitFails("commit", "-am", "stale"), "skill/a", "source changed", "dotpack apply")
		r.Must(0, "apply")
		r.gitFails("commit", "-m", "only the source", source)
		r.git("add", source)
		r.Must(0, "check")
		r.Must(2, "check", "--staged")
		r.git("commit", "-am", "whole")
		r.wantSettled()

		r.write(everyKind("v3", "a"))
		r.Must(0, "apply")
		r.git("add", "-A")
		r.write(oneResource("skill", "a", "v4"), tree{"dotpack.local.cue": `mcp: mine: command: "mine"`})
		r.Must(2, "check")
		r.git("commit", "-m", "the staged part")
		r.clone("fresh").Must(0, "check")
	})
}

func TestPreCommitStopsAHandEditAndAnUnpinnedSource(t *testing.T) {
	t.Parallel()
	r := withPack(t, "commit", oneResource("skill", "a", "v1"))
	r.withHooks("--fix").commit()
	r.write(tree{installedSkill("a"): "mine\n"})
	contains(t, r.gitFails("commit", "-am", "edited"), "edited by hand")
	same(t, r.read(installedSkill("a")), "mine\n")
	r.git("checkout", ".")

	r.write(tree{"dotpack.cue": packDeclaration("commit", r.remote("far").declared("far"))})
	contains(t, r.gitFails("commit", "-am", "never fetched"), "dotpack apply")
	r.applyAndCommit()
	r.Env = []string{"DOTPACK_CACHE_DIR=" + testenv.Dir(t)}
	same(t, r.commit(), "")
}

func TestFixAppliesAndStages(t *testing.T) {
	eachOutput(t, func(t *testing.T, output string) {
		for name, commit := range map[string][]string{
			"index": {}, "all": {"-a"}, "path": {"pack"}, "autocrlf": {}, "applied": {},
		} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				r := withPack(t, output, ownFiles(), everyKind("v1", "a", "gone"))
				r.applyAndCommit()
				if name == "autocrlf" {
					r = r.clone("mate", "-c", "core.autocrlf=true")
				}
				r.withHooks("--fix").removeFiles(everyKind("v1", "gone"))
				r.write(everyKind("v2", "new"))
				r.git("add", "pack")
				r.write(everyKind("v2", "a"))
				if len(commit) == 0 {
					r.git("add", "pack")
				}
				if name == "applied" {
					r.Must(0, "apply")
				}
				out := r.git(append([]string{"commit", "-q", "-m", "sources only"}, commit...)...)
				contains(t, out, "applied and staged")
				lacks(t, out, "left to do")
				r.wantSettled()
			})
		}
	})
}

func TestFixStagesNoUnstagedWork(t *testing.T) {
	eachOutput(t, func(t *testing.T, output string) {
		r := withPack(t, output, ownFiles(), everyKind("v1", "a", "b"))
		r.withHooks("--fix").commit()
		refused := func(file string) {
			t.Helper()
			files, index := r.tree(), r.git("write-tree")
			contains(t, r.gitFails("commit", "-m", "refused"), "unstaged work", file)
			same(t, r.tree(), files)
			same(t, r.git("write-tree"), index)
			r.git("checkout", ".")
		}
		r.write(oneResource("rule", "a", "v2"), oneResource("skill", "a", "v2"))
		r.git("add", "pack")
		r.edit("AGENTS.md", "Our own", "Our draft")
		refused("AGENTS.md")
		r.write(oneResource("skill", "a", "draft"))
		refused(installedSkill("a"))
		r.write(oneResource("memory", "untracked", "draft"))
		refused("AGENTS.md")
		r.removeFiles(oneResource("memory", "untracked", "draft"))

		r.write(oneResource("skill", "b", "draft"), tree{"notes": "draft"})
		r.git("commit", "-m", "apart from other work")
		lacks(t, r.git("show"), "draft")
		r.clone("fresh").Must(0, "check")
	})
}

func TestFixMakesTheFirstCommit(t *testing.T) {
	eachOutput(t, func(t *testing.T, output string) {
		r := withPack(t, output, everyKind("v1", "a"), tree{
			".claude/": "", "dotpack.local.cue": `mcp: mine: command: "mine"`,
		})
		r.Must(0, "git-hooks", "install", "--fix")
		r.git("add", "dotpack.cue", "pack")
		r.git("commit", "-m", "first")
		r.wantSettled()
	})
}
