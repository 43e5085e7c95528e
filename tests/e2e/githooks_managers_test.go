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
	p := withPack(t, "ignore", frameworkConfig(t), ownFiles(), oneResource("memory", "a", "v1"),
		oneResource("skill", "a", "v1"), tree{"notes": "old\n"})
	p.applyAndCommit()
	p.mustExec("pre-commit", "install")
	p.write(oneResource("skill", "a", "draft"))
	p.Must(0, "apply")
	p.write(oneResource("memory", "b", "v1"), tree{
		"notes": "draft\n", "AGENTS.md": p.read("AGENTS.md") + "A draft line.\n",
	})
	p.git("add", "pack/memory")
	index := p.git("write-tree")
	contains(t, p.gitFails("commit", "-m", "memory"), "Stashing unstaged", "not staged", "Restored changes")
	same(t, p.git("write-tree"), index)
	contains(t, p.read("AGENTS.md"), "A draft line.")
	contains(t, p.read(installedSkill("a")), "a-draft")
	same(t, p.read("notes"), "draft\n")

	p.applyAndCommit()
	p.wantSettled()

	// Where the framework can put the work back, the fix stays, and staging it is enough.
	p.write(oneResource("memory", "b", "v2"), tree{"notes": "later\n"})
	p.git("add", "pack")
	contains(t, p.gitFails("commit", "-m", "memory"), "not staged")
	p.git("add", "AGENTS.md", ".dotpack")
	p.git("commit", "-m", "memory")
	contains(t, p.git("show"), "+Remember b-v2")
	same(t, p.git("status", "--porcelain"), " M notes\n")

	// Ignored output is no part of the commit, and follows it.
	p.write(oneResource("skill", "a", "v3"))
	p.git("add", "pack")
	contains(t, p.gitFails("commit", "-m", "skill"), "not staged")
	p.git("add", ".dotpack")
	contains(t, p.git("commit", "-m", "skill"), "ignored files updated")
	contains(t, p.read(installedSkill("a")), "a-v3")
}

func TestFrameworkReconcilesNoStashedTree(t *testing.T) {
	t.Parallel()
	for name, install := range map[string]func(project){
		"every hook": func(p project) { p.mustExec("pre-commit", "install") },
		"beside ours": func(p project) {
			p.withHooks().mustExec("pre-commit", "install", "--hook-type", "pre-commit", "--overwrite")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := withPack(t, "ignore", frameworkConfig(t), oneResource("skill", "a", "v1"))
			p.applyAndCommit()
			install(p)
			p.write(oneResource("skill", "a", "v2"), tree{"other": "other\n"})
			p.Must(0, "apply")
			runs := p.Must(0, "history").Stdout
			p.git("add", "other")
			for _, command := range [][]string{
				{"commit", "-m", "other"}, {"commit", "--amend", "-m", "again"}, {"checkout", "-b", "topic", "HEAD^"},
				{"merge", "main"},
			} {
				same(t, strings.Contains(p.git(command...), "pre-commit has unstaged work set aside"), name == "every hook")
				contains(t, p.read(installedSkill("a")), "a-v2")
			}
			same(t, strings.Count(p.Must(0, "history").Stdout, "\n"), strings.Count(runs, "\n"))

			p.commit()
			contains(t, p.git("checkout", "main"), "ignored files updated")
			contains(t, p.read(installedSkill("a")), "a-v1")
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
	p := withPack(t, "ignore", ownFiles(), oneResource("memory", "a", "v1"), tree{
		".git/hooks/pre-commit*": "#!/bin/sh\ncall_lefthook\n",
	})
	_, config, _ := strings.Cut(p.Must(0, "git-hooks", "install", "--fix").Stdout, "\n\n")
	p.remove(".git/hooks/pre-commit")
	p.applyAndCommit(tree{"lefthook.yml": config})
	p.mustExec("lefthook", "install")
	p.write(oneResource("memory", "b", "v1"))
	p.edit("AGENTS.md", "Our own", "Our staged")
	p.git("add", "-A")
	p.write(tree{"AGENTS.md": p.read("AGENTS.md") + "A draft line.\n"})
	before := p.tree()
	contains(t, p.gitFails("commit", "-m", "memory"), "lefthook has unstaged work set aside")
	same(t, p.tree(), before)
	contains(t, p.commit(), "applied and staged")
	p.wantSettled()
}

// lint-staged, for one, hides unstaged work with a checkout from inside pre-commit.
func TestCheckoutInsideACommitReconcilesNothing(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := withPack(t, "ignore", oneResource("skill", "a", "v1"))
	p.applyAndCommit()
	p.write(oneResource("skill", "a", "v2"), tree{
		".git/hooks/pre-commit*": "#!/bin/sh\ngit diff >../patch && git checkout -q -- . && git apply ../patch && exit 1\n",
	})
	p.withHooks().gitFails("commit", "--allow-empty", "-m", "stopped")
	contains(t, p.read(installedSkill("a")), "a-v2")
	p.git("checkout", "--", ".")
	contains(t, p.read(installedSkill("a")), "a-v1")
}

func TestAutostashUndoesNoApply(t *testing.T) {
	testenv.Slow(t)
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
	p := withPack(t, "ignore", oneResource("skill", "a", "v1"))
	hooks := p.at(".git/hooks")
	p.withHooks()
	contains(t, p.gitFails("lfs", "install"), "Hook already exists")
	p.Must(0, "git-hooks", "uninstall")
	p.git("lfs", "install")
	theirs := hooks.tree()
	p.withHooks().git("lfs", "track", "*.bin")
	p.applyAndCommit(tree{"large.bin": "large\n"})
	p.applyAndCommit(oneResource("skill", "a", "v2"))
	p.Env = []string{"GIT_TRACE=1"}
	contains(t, p.git("checkout", "HEAD^"), "git-lfs post-checkout", "ignored files updated")
	p.Must(0, "git-hooks", "uninstall")
	same(t, hooks.tree(), theirs)
}
