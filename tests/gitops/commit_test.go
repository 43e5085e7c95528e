//go:build !windows

package gitops

import (
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestPreCommitJudgesTheIndex(t *testing.T) {
	eachOutput(t, func(t *testing.T, output string) {
		r := newRepo(t, output, ownFiles(), everyKind("v1", "a"))
		r.hooked().commit()
		source, _ := resource("skill", "a", "")

		r.write(one("skill", "a", "v2"))
		r.Must(0, "check", "--staged")
		contains(t, r.gitFails("commit", "-am", "stale"), "skill/a", "source changed", "dotpack apply")
		r.Must(0, "apply")
		r.gitFails("commit", "-m", "only the source", source)
		r.git("add", source)
		r.Must(0, "check")
		r.Must(2, "check", "--staged")
		r.git("commit", "-am", "whole")
		r.settled()

		r.write(everyKind("v3", "a"))
		r.Must(0, "apply")
		r.git("add", "-A")
		r.write(one("skill", "a", "v4"), testenv.Tree{"dotpack.local.cue": `mcp: mine: command: "mine"`})
		r.Must(2, "check")
		r.git("commit", "-m", "the staged part")
		r.clone("fresh").Must(0, "check")
	})
}

func TestPreCommitStopsAHandEditAndAnUnpinnedSource(t *testing.T) {
	r := newRepo(t, "commit", one("skill", "a", "v1"))
	r.hooked("--fix").commit()
	r.write(testenv.Tree{installedSkill("a"): "mine\n"})
	contains(t, r.gitFails("commit", "-am", "edited"), "edited by hand")
	same(t, r.read(installedSkill("a")), "mine\n")
	r.git("checkout", ".")

	r.write(testenv.Tree{"dotpack.cue": declaration("commit", r.remote("far").declared("far"))})
	contains(t, r.gitFails("commit", "-am", "never fetched"), "dotpack apply")
	r.publish()
	r.Env = []string{"DOTPACK_CACHE_DIR=" + testenv.Dir(t)}
	same(t, r.commit(), "")
}

func TestFixAppliesAndStages(t *testing.T) {
	eachOutput(t, func(t *testing.T, output string) {
		t.Parallel()
		for name, commit := range map[string][]string{"index": {}, "all": {"-a"}, "path": {"pack"}, "autocrlf": {}, "applied": {}} {
			t.Run(name, func(t *testing.T) {
				r := newRepo(t, output, ownFiles(), everyKind("v1", "a", "gone"))
				if r.publish(); name == "autocrlf" {
					r = r.clone("mate", "-c", "core.autocrlf=true")
				}
				r.hooked("--fix").remove(everyKind("v1", "gone"))
				r.write(everyKind("v2", "new"))
				r.git("add", "pack")
				if r.write(everyKind("v2", "a")); len(commit) == 0 {
					r.git("add", "pack")
				}
				if name == "applied" {
					r.Must(0, "apply")
				}
				out := r.git(append([]string{"commit", "-q", "-m", "sources only"}, commit...)...)
				contains(t, out, "applied and staged")
				lacks(t, out, "left to do")
				r.settled()
			})
		}
	})
}

func TestFixStagesNoUnstagedWork(t *testing.T) {
	eachOutput(t, func(t *testing.T, output string) {
		r := newRepo(t, output, ownFiles(), everyKind("v1", "a", "b"))
		r.hooked("--fix").commit()
		refused := func(file string) {
			t.Helper()
			tree, index := r.tree(), r.git("write-tree")
			contains(t, r.gitFails("commit", "-m", "refused"), "unstaged work", file)
			same(t, r.tree(), tree)
			same(t, r.git("write-tree"), index)
			r.git("checkout", ".")
		}
		r.write(one("rule", "a", "v2"), one("skill", "a", "v2"))
		r.git("add", "pack")
		r.replace("AGENTS.md", "Our own", "Our draft")
		refused("AGENTS.md")
		r.write(one("skill", "a", "draft"))
		refused(installedSkill("a"))
		r.write(one("memory", "untracked", "draft"))
		refused("AGENTS.md")
		r.remove(one("memory", "untracked", "draft"))

		r.write(one("skill", "b", "draft"), testenv.Tree{"notes": "draft"})
		r.git("commit", "-m", "apart from other work")
		lacks(t, r.git("show"), "draft")
		r.clone("fresh").Must(0, "check")
	})
}

func TestFixMakesTheFirstCommit(t *testing.T) {
	eachOutput(t, func(t *testing.T, output string) {
		r := newRepo(t, output, everyKind("v1", "a"), testenv.Tree{".claude/": "", "dotpack.local.cue": `mcp: mine: command: "mine"`})
		r.Must(0, "git-hooks", "install", "--fix")
		r.git("add", "dotpack.cue", "pack")
		r.git("commit", "-m", "first")
		r.settled()
	})
}
