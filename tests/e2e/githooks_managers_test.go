//go:build !windows

package e2e

import (
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/dotpack/dotpack/internal/command/githooks"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// frameworkConfig has this repository's own entries.
// They run the binary under test, since building one needs the network.
func frameworkConfig(t *testing.T) tree {
	testenv.Program(t, "pre-commit")
	hooks := readYAML[[]map[string]any](t, ".pre-commit-hooks.yaml")
	for _, hook := range hooks {
		hook["language"] = "system"
		if hook["id"] == "dotpack-pre-commit" {
			hook["args"] = []string{"--fix"}
		}
	}
	data, err := yaml.Marshal(map[string]any{
		"default_install_hook_types": githooks.Names(), "repos": []any{map[string]any{"repo": "local", "hooks": hooks}},
	})
	must(t, err)
	return tree{".pre-commit-config.yaml": string(data)}
}

func TestFrameworkFixLosesNoUnstagedWork(t *testing.T) {
	t.Parallel()
	r := withPack(t, "ignore", frameworkConfig(t), ownFiles(), oneResource("memory", "a", "v1"),
		oneResource("skill", "a", "v1"), tree{"notes": "old\n"})
	r.applyAndCommit()
	r.mustExec("pre-commit", "install")
	r.write(oneResource("skill", "a", "draft"))
	r.Must(0, "apply")
	r.write(oneResource("memory", "b", "v1"), tree{
		"notes": "draft\n", "AGENTS.md": r.read("AGENTS.md") + "A draft line.\n",
	})
	r.git("add", "pack/memory")
	index := r.git("write-tree")
	contains(t, r.gitFails("commit", "-m", "memory"), "Stashing unstaged", "not staged", "Restored changes")
	same(t, r.git("write-tree"), index)
	contains(t, r.read("AGENTS.md"), "A draft line.")
	contains(t, r.read(installedSkill("a")), "a-draft")
	same(t, r.read("notes"), "draft\n")

	r.applyAndCommit()
	r.wantSettled()

	// Where the framework can put the work back, the fix stays, and staging it is enough.
	r.write(oneResource("memory", "b", "v2"), tree{"notes": "later\n"})
	r.git("add", "pack")
	contains(t, r.gitFails("commit", "-m", "memory"), "not staged")
	r.git("add", "AGENTS.md", ".dotpack")
	r.git("commit", "-m", "memory")
	contains(t, r.git("show"), "+Remember b-v2")
	same(t, r.git("status", "--porcelain"), " M notes\n")

	// Ignored output is no part of the commit, and follows it.
	r.write(oneResource("skill", "a", "v3"))
	r.git("add", "pack")
	contains(t, r.gitFails("commit", "-m", "skill"), "not staged")
	r.git("add", ".dotpack")
	contains(t, r.git("commit", "-m", "skill"), "ignored files updated")
	contains(t, r.read(installedSkill("a")), "a-v3")
}

func TestFrameworkReconcilesNoStashedTree(t *testing.T) {
	t.Parallel()
	for name, install := range map[string]func(project){
		"every hook": func(r project) { r.mustExec("pre-commit", "install") },
		"beside ours": func(r project) {
			r.withHooks().mustExec("pre-commit", "install", "--hook-type", "pre-commit", "--overwrite")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := withPack(t, "ignore", frameworkConfig(t), oneResource("skill", "a", "v1"))
			r.applyAndCommit()
			install(r)
			r.write(oneResource("skill", "a", "v2"), tree{"other": "other\n"})
			r.Must(0, "apply")
			runs := r.Must(0, "history").Stdout
			r.git("add", "other")
			for _, command := range [][]string{
				{"commit", "-m", "other"}, {"commit", "--amend", "-m", "again"}, {"checkout", "-b", "topic", "HEAD^"},
				{"merge", "main"},
			} {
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
	t.Parallel()
	origin := withPack(t, "ignore", frameworkConfig(t), ownFiles(), oneResource("skill", "a", "v1"), tree{
		"my notes": "old\n",
	})
	origin.applyAndCommit()
	mate := origin.clone("mate")
	mate.mustExec("pre-commit", "install")
	mate.write(tree{"my notes": "draft \n"})
	origin.applyAndCommit(oneResource("skill", "a", "v2"))
	contains(t, mate.git("pull"), "Stashing unstaged", "ignored files updated")
	contains(t, mate.read(installedSkill("a")), "a-v2")

	// Of a new source that is applied, only the output is tracked, and so stashed.
	mate.write(oneResource("memory", "b", "v1"))
	mate.Must(0, "apply")
	contains(t, mate.git("checkout", "-b", "topic"), "pre-commit has unstaged work set aside")
}

func TestLefthookFixLosesNoUnstagedWork(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "lefthook")
	r := withPack(t, "ignore", ownFiles(), oneResource("memory", "a", "v1"), tree{
		".git/hooks/pre-commit*": "#!/bin/sh\ncall_lefthook\n",
	})
	_, config, _ := strings.Cut(r.Must(0, "git-hooks", "install", "--fix").Stdout, "\n\n")
	r.remove(".git/hooks/pre-commit")
	r.applyAndCommit(tree{"lefthook.yml": config})
	r.mustExec("lefthook", "install")
	r.write(oneResource("memory", "b", "v1"))
	r.edit("AGENTS.md", "Our own", "Our staged")
	r.git("add", "-A")
	r.write(tree{"AGENTS.md": r.read("AGENTS.md") + "A draft line.\n"})
	before := r.tree()
	contains(t, r.gitFails("commit", "-m", "memory"), "lefthook has unstaged work set aside")
	same(t, r.tree(), before)
	contains(t, r.commit(), "applied and staged")
	r.wantSettled()
}

// lint-staged, for one, hides unstaged work with a checkout from inside pre-commit.
func TestCheckoutInsideACommitReconcilesNothing(t *testing.T) {
	t.Parallel()
	r := withPack(t, "ignore", oneResource("skill", "a", "v1"))
	r.applyAndCommit()
	r.write(oneResource("skill", "a", "v2"), tree{
		".git/hooks/pre-commit*": "#!/bin/sh\ngit diff >../patch && git checkout -q -- . && git apply ../patch && exit 1\n",
	})
	r.withHooks().gitFails("commit", "--allow-empty", "-m", "stopped")
	contains(t, r.read(installedSkill("a")), "a-v2")
	r.git("checkout", "--", ".")
	contains(t, r.read(installedSkill("a")), "a-v1")
}

func TestAutostashUndoesNoApply(t *testing.T) {
	t.Parallel()
	for _, pull := range []string{"--rebase", "--no-rebase"} {
		t.Run(pull, func(t *testing.T) {
			t.Parallel()
			origin := withPack(t, "ignore", oneResource("skill", "a", "v1"), oneResource("skill", "b", "v1"), tree{
				"notes": "old\n",
			})
			origin.applyAndCommit()
			mate := origin.clone("mate").withHooks()
			mate.commit()
			mate.write(tree{"notes": "draft\n"})
			origin.applyAndCommit(oneResource("skill", "b", "v2"))
			contains(t, mate.git("pull", pull, "--autostash", "--no-edit"), "ignored files updated")

			mate.write(oneResource("skill", "a", "draft"))
			mate.Must(0, "apply")
			origin.applyAndCommit(oneResource("skill", "b", "v3"))
			contains(t, mate.git("pull", pull, "--autostash", "--no-edit"), "git has unstaged work set aside")
			contains(t, mate.read(installedSkill("a")), "a-draft")
		})
	}
}

func TestGitLFSGoesFirst(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "git-lfs")
	r := withPack(t, "ignore", oneResource("skill", "a", "v1"))
	hooks := r.at(".git/hooks")
	r.withHooks()
	contains(t, r.gitFails("lfs", "install"), "Hook already exists")
	r.Must(0, "git-hooks", "uninstall")
	r.git("lfs", "install")
	theirs := hooks.tree()
	r.withHooks().git("lfs", "track", "*.bin")
	r.applyAndCommit(tree{"large.bin": "large\n"})
	r.applyAndCommit(oneResource("skill", "a", "v2"))
	r.Env = []string{"GIT_TRACE=1"}
	contains(t, r.git("checkout", "HEAD^"), "git-lfs post-checkout", "ignored files updated")
	r.Must(0, "git-hooks", "uninstall")
	same(t, hooks.tree(), theirs)
}
