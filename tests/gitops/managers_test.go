//go:build !windows

package gitops

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/dotpack/dotpack/internal/command/githooks"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func needProgram(t *testing.T, name string) {
	t.Helper()
	if _, err := exec.LookPath(name); err != nil {
		testenv.Missing(t, "needs "+name+" on PATH")
	}
}

func (r repo) runs(program string, args ...string) {
	r.t.Helper()
	if result := r.Exec(program, args...); result.Code != 0 {
		r.t.Fatalf("%s %s: exit code %d\n%s", program, strings.Join(args, " "), result.Code, said(result))
	}
}

// frameworkConfig has this repository's own entries. They run the binary under test, since building one needs the network.
func frameworkConfig(t *testing.T) testenv.Tree {
	needProgram(t, "pre-commit")
	data, err := os.ReadFile(filepath.Join(testenv.ModuleDir(), ".pre-commit-hooks.yaml"))
	var hooks []map[string]any
	if err == nil {
		err = yaml.Unmarshal(data, &hooks)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, hook := range hooks {
		if hook["language"] = "system"; hook["id"] == "dotpack-pre-commit" {
			hook["args"] = []string{"--fix"}
		}
	}
	data, err = yaml.Marshal(map[string]any{"default_install_hook_types": githooks.Names(), "repos": []any{map[string]any{"repo": "local", "hooks": hooks}}})
	if err != nil {
		t.Fatal(err)
	}
	return testenv.Tree{".pre-commit-config.yaml": string(data)}
}

func TestFrameworkFixLosesNoUnstagedWork(t *testing.T) {
	r := newRepo(t, "ignore", frameworkConfig(t), ownFiles(), one("memory", "a", "v1"), one("skill", "a", "v1"), testenv.Tree{"notes": "old\n"})
	r.publish()
	r.runs("pre-commit", "install")
	r.write(one("skill", "a", "draft"))
	r.Must(0, "apply")
	r.write(one("memory", "b", "v1"), testenv.Tree{"notes": "draft\n", "AGENTS.md": r.read("AGENTS.md") + "A draft line.\n"})
	r.git("add", "pack/memory")
	index := r.git("write-tree")
	contains(t, r.gitFails("commit", "-m", "memory"), "Stashing unstaged", "not staged", "Restored changes")
	same(t, r.git("write-tree"), index)
	contains(t, r.read("AGENTS.md"), "A draft line.")
	contains(t, r.read(installedSkill("a")), "a-draft")
	same(t, r.read("notes"), "draft\n")

	r.publish()
	r.settled()

	// Where the framework can put the work back, the fix stays, and staging it is enough.
	r.write(one("memory", "b", "v2"), testenv.Tree{"notes": "later\n"})
	r.git("add", "pack")
	contains(t, r.gitFails("commit", "-m", "memory"), "not staged")
	r.git("add", "AGENTS.md", ".dotpack")
	r.git("commit", "-m", "memory")
	contains(t, r.git("show"), "+Remember b-v2")
	same(t, r.git("status", "--porcelain"), " M notes\n")

	// Ignored output is no part of the commit, and follows it.
	r.write(one("skill", "a", "v3"))
	r.git("add", "pack")
	contains(t, r.gitFails("commit", "-m", "skill"), "not staged")
	r.git("add", ".dotpack")
	contains(t, r.git("commit", "-m", "skill"), "ignored files updated")
	contains(t, r.read(installedSkill("a")), "a-v3")
}

func TestFrameworkReconcilesNoStashedTree(t *testing.T) {
	t.Parallel()
	for name, install := range map[string]func(repo){
		"every hook": func(r repo) { r.runs("pre-commit", "install") },
		"beside ours": func(r repo) {
			r.hooked().runs("pre-commit", "install", "--hook-type", "pre-commit", "--overwrite")
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepo(t, "ignore", frameworkConfig(t), one("skill", "a", "v1"))
			r.publish()
			install(r)
			r.write(one("skill", "a", "v2"), testenv.Tree{"other": "other\n"})
			r.Must(0, "apply")
			runs := r.Must(0, "history").Stdout
			r.git("add", "other")
			for _, command := range [][]string{{"commit", "-m", "other"}, {"commit", "--amend", "-m", "again"}, {"checkout", "-b", "topic", "HEAD^"}, {"merge", "main"}} {
				same(t, strings.Contains(r.git(command...), "pre-commit has unstaged work set aside"), name == "every hook")
				contains(t, r.read(installedSkill("a")), "a-v2")
			}
			same(t, strings.Count(r.Must(0, "history").Stdout, "\n"), strings.Count(runs, "\n"))

			r.commit()
			contains(t, r.git("checkout", "main"), "ignored files updated")
			contains(t, r.read(installedSkill("a")), "a-v1")
		})
	}
}

func TestFrameworkReconcilesBesideUnrelatedWork(t *testing.T) {
	origin := newRepo(t, "ignore", frameworkConfig(t), ownFiles(), one("skill", "a", "v1"), testenv.Tree{"my notes": "old\n"})
	origin.publish()
	mate := origin.clone("mate")
	mate.runs("pre-commit", "install")
	mate.write(testenv.Tree{"my notes": "draft \n"})
	origin.publish(one("skill", "a", "v2"))
	contains(t, mate.git("pull"), "Stashing unstaged", "ignored files updated")
	contains(t, mate.read(installedSkill("a")), "a-v2")

	// Of a new source that is applied, only the output is tracked, and so stashed.
	mate.write(one("memory", "b", "v1"))
	mate.Must(0, "apply")
	contains(t, mate.git("checkout", "-b", "topic"), "pre-commit has unstaged work set aside")
}

func TestLefthookFixLosesNoUnstagedWork(t *testing.T) {
	needProgram(t, "lefthook")
	r := newRepo(t, "ignore", ownFiles(), one("memory", "a", "v1"), testenv.Tree{".git/hooks/pre-commit*": "#!/bin/sh\ncall_lefthook\n"})
	_, config, _ := strings.Cut(r.Must(0, "git-hooks", "install", "--fix").Stdout, "\n\n")
	r.must(os.Remove(filepath.Join(r.Dir, ".git/hooks/pre-commit")))
	r.publish(testenv.Tree{"lefthook.yml": config})
	r.runs("lefthook", "install")
	r.write(one("memory", "b", "v1"))
	r.replace("AGENTS.md", "Our own", "Our staged")
	r.git("add", "-A")
	r.write(testenv.Tree{"AGENTS.md": r.read("AGENTS.md") + "A draft line.\n"})
	before := r.tree()
	contains(t, r.gitFails("commit", "-m", "memory"), "lefthook has unstaged work set aside")
	same(t, r.tree(), before)
	contains(t, r.commit(), "applied and staged")
	r.settled()
}

// lint-staged, for one, hides unstaged work with a checkout from inside pre-commit.
func TestCheckoutInsideACommitReconcilesNothing(t *testing.T) {
	r := newRepo(t, "ignore", one("skill", "a", "v1"))
	r.publish()
	r.write(one("skill", "a", "v2"), testenv.Tree{
		".git/hooks/pre-commit*": "#!/bin/sh\ngit diff >../patch && git checkout -q -- . && git apply ../patch && exit 1\n",
	})
	r.hooked().gitFails("commit", "--allow-empty", "-m", "stopped")
	contains(t, r.read(installedSkill("a")), "a-v2")
	r.git("checkout", "--", ".")
	contains(t, r.read(installedSkill("a")), "a-v1")
}

func TestAutostashUndoesNoApply(t *testing.T) {
	t.Parallel()
	for _, pull := range []string{"--rebase", "--no-rebase"} {
		t.Run(pull, func(t *testing.T) {
			origin := newRepo(t, "ignore", one("skill", "a", "v1"), one("skill", "b", "v1"), testenv.Tree{"notes": "old\n"})
			origin.publish()
			mate := origin.clone("mate").hooked()
			mate.commit()
			mate.write(testenv.Tree{"notes": "draft\n"})
			origin.publish(one("skill", "b", "v2"))
			contains(t, mate.git("pull", pull, "--autostash", "--no-edit"), "ignored files updated")

			mate.write(one("skill", "a", "draft"))
			mate.Must(0, "apply")
			origin.publish(one("skill", "b", "v3"))
			contains(t, mate.git("pull", pull, "--autostash", "--no-edit"), "git has unstaged work set aside")
			contains(t, mate.read(installedSkill("a")), "a-draft")
		})
	}
}

func TestGitLFSGoesFirst(t *testing.T) {
	needProgram(t, "git-lfs")
	r := newRepo(t, "ignore", one("skill", "a", "v1"))
	hooks := r.at(".git/hooks")
	r.hooked()
	contains(t, r.gitFails("lfs", "install"), "Hook already exists")
	r.Must(0, "git-hooks", "uninstall")
	r.git("lfs", "install")
	theirs := hooks.tree()
	r.hooked().git("lfs", "track", "*.bin")
	r.publish(testenv.Tree{"large.bin": "large\n"})
	r.publish(one("skill", "a", "v2"))
	r.Env = []string{"GIT_TRACE=1"}
	contains(t, r.git("checkout", "HEAD^"), "git-lfs post-checkout", "ignored files updated")
	r.Must(0, "git-hooks", "uninstall")
	same(t, hooks.tree(), theirs)
}
