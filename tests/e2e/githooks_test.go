//go:build !windows

package e2e

import (
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// teammateCheckouts are the ways in which a teammate may have the repository, each with the hooks installed.
var teammateCheckouts = map[string]func(origin project) project{
	"clone": func(origin project) project { return origin.clone("mate").withHooks() },
	"hooksPath": func(origin project) project {
		return origin.clone("mate", "-c", "core.hooksPath=.git/other").withHooks()
	},
	"autocrlf": func(origin project) project { return origin.clone("mate", "-c", "core.autocrlf=true").withHooks() },
	"worktree": func(origin project) project {
		main := origin.clone("mate").withHooks()
		main.git("switch", "-q", "--detach")
		main.git("worktree", "add", "-q", "../linked", "main")
		return main.at("../linked")
	},
	"sparse": func(origin project) project {
		mate := origin.clone("mate")
		mate.git("sparse-checkout", "set", "src", ".dotpack", ".claude", ".codex", ".agents")
		return mate.withHooks()
	},
}

// installedTree is the tree without its sources and line endings, which differ between checkouts.
func (p project) installedTree() tree {
	files := p.tree("pack", "src")
	for path, content := range files {
		files[path] = strings.ReplaceAll(content, "\r\n", "\n")
	}
	return files
}

func TestHooksFollowPullCheckoutAndRebase(t *testing.T) {
	testenv.Slow(t)
	eachOutput(t, func(t *testing.T, output string) {
		for name, checkOut := range teammateCheckouts {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				origin := withPack(t, output, ownFiles(), everyKind("v1", "kept", "gone"))
				origin.applyAndCommit(tree{"src/a": "a\n"})
				mate, first := checkOut(origin), origin.installedTree()
				follows := func(want tree, args ...string) {
					t.Helper()
					out := mate.git(args...)
					if output == "commit" {
						lacks(t, out, "dotpack")
					} else {
						same(t, strings.Count(out, "dotpack"), 1)
						contains(t, out, "dotpack: ignored files updated")
					}
					same(t, mate.installedTree(), want)
					mate.wantSettled()
				}
				same(t, mate.installedTree(), first)

				origin.removeFiles(everyKind("v1", "gone"))
				origin.applyAndCommit(everyKind("v2", "kept", "new"))
				follows(origin.installedTree(), "pull", "-q", "--ff-only")
				follows(first, "checkout", "-q", "-b", "topic", "HEAD^")
				for _, content := range []string{"b\n", "c\n"} {
					mate.write(tree{"src/a": content})
					lacks(t, mate.commit(), "dotpack")
				}
				follows(origin.installedTree(), "rebase", "-q", "main")
			})
		}
	})
}

func TestRebaseWithNothingToReplay(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := withPack(t, "ignore", oneResource("skill", "a", "v1"))
	p.withHooks().commit()
	p.applyAndCommit(oneResource("skill", "a", "v2"))
	p.git("switch", "-qc", "behind", "HEAD^")
	contains(t, p.git("rebase", "main"), "ignored files updated")
	p.wantSettled()
}

func TestSparseCheckoutWithoutTheOutput(t *testing.T) {
	testenv.Slow(t)
	eachOutput(t, func(t *testing.T, output string) {
		origin := withPack(t, output, ownFiles(), everyKind("v1", "a"))
		origin.applyAndCommit(tree{"src/a": "a\n"})
		mate := origin.clone("mate")
		mate.git("sparse-checkout", "set", "src")
		mate.Must(0, "check")
		mate.withHooks()
		origin.applyAndCommit(everyKind("v2", "a", "b"))
		lacks(t, mate.git("pull", "-q"), "Run `dotpack")
		mate.wantSettled()

		mate.write(tree{"dotpack.cue": packDeclaration(output, `mcp: extra: command: "extra"`)})
		before := mate.tree()
		contains(t, mate.Must(1, "apply").Stderr, "sparse-checkout add")
		same(t, mate.tree(), before)
	})
}

func TestHookLeavesTrackedFilesAndSaysSo(t *testing.T) {
	testenv.Slow(t)
	eachOutput(t, func(t *testing.T, output string) {
		origin := withPack(t, output, everyKind("v1", "a"))
		origin.applyAndCommit()
		mate := origin.clone("mate").withHooks()
		origin.write(everyKind("v2", "a", "b"))
		origin.commit()
		contains(t, mate.git("pull", "-q"), "left to do", "mcp-server/b", "`dotpack apply`")
		same(t, mate.git("status", "--porcelain"), "")
		same(t, strings.Contains(mate.readOrEmpty(installedSkill("a")), "a-v2"), output == "ignore")
		mate.Must(0, "apply")
		origin.Must(0, "apply")
		same(t, mate.tree(), origin.tree())
	})
}

func TestHookNeverForces(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	origin := withPack(t, "ignore", everyKind("v1", "a", "b", "c"))
	origin.applyAndCommit()
	mate := origin.clone("mate").withHooks()
	mate.write(tree{installedSkill("a"): "mine\n", installedSkill("c"): "mine too\n"})
	origin.removeFiles(everyKind("v1", "c"))
	origin.applyAndCommit(everyKind("v2", "a", "b"))
	contains(t, mate.git("pull", "-q"), "skill/a", "edited by hand")
	same(t, mate.readOrEmpty(installedSkill("a"))+mate.readOrEmpty(installedSkill("c")), "mine\nmine too\n")
	contains(t, mate.read(installedSkill("b")), "b-v2")
}

func TestHookRunsNoScriptAndReadsNoOtherSource(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	origin := withPack(t, "ignore", oneResource("skill", "a", "v1"))
	origin.applyAndCommit()
	mate := origin.clone("mate").withHooks()
	mate.Env = []string{"DOTPACK_CACHE_DIR=" + testenv.Dir(t)}
	remote := origin.remote("far")
	origin.at("../beside").write(oneResource("skill", "near", "v1"))
	origin.write(tree{
		"pack/setup*": "#!/bin/sh\necho ran >\"$HOME/ran\"\n",
		"dotpack.cue": packDeclaration("ignore", remote.declared("far"), `overlays: near: source: "../beside/pack"`),
	})
	origin.applyAndCommit()
	contains(t, mate.git("pull", "-q"), "left to do", "skill/far", "skill/near", "setup of main")
	same(t,
		mate.readOrEmpty(installedSkill("far"))+mate.readOrEmpty(installedSkill("near"))+mate.readOrEmpty("../home/ran"), "")

	mate.Must(0, "plan") // fills the cache
	mate.git("checkout", "-q", "-b", "other")
	contains(t, mate.read(installedSkill("far")), "far-v1")
	same(t, mate.readOrEmpty(installedSkill("near")), "")
}

func TestHookServesEveryDeclaration(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	origin := withPack(t, "ignore", oneResource("skill", "top", "v1"))
	api := origin.at("services/my api")
	api.write(oneResource("skill", "api", "v1"), tree{"dotpack.cue": packDeclaration("ignore")})
	api.Must(0, "apply")
	origin.applyAndCommit(tree{".agents/overlays/copy/dotpack.cue": "no project"})
	mate := origin.clone("mate")
	mate.at("services").Must(0, "git-hooks", "install")
	contains(t, mate.at("services").git("checkout", "-q", "-b", "other"), "dotpack: ignored",
		"dotpack, in services/my api: ignored")
	contains(t, mate.readOrEmpty(installedSkill("top"))+mate.readOrEmpty("services/my api/"+installedSkill("api")),
		"top-v1", "api-v1")

	mate.at("services/my api").write(oneResource("skill", "api", "v2"))
	contains(t, mate.gitFails("commit", "-am", "stale"), "dotpack -C 'services/my api' apply")

	// A recursive command takes the same folders for projects, and so does not fail over the one in the store.
	mate.Must(2, "check", "--recursive")
	origin.Must(0, "check", "--recursive", "--staged")
}

func TestHookPassesOverAnInstalledDeclaration(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := withPack(t, "commit")
	remote := p.remote("a")
	remote.write(tree{"pack/skills/a/dotpack.cue": "no project"})
	remote.commit()
	p.applyAndCommit(tree{"dotpack.cue": packDeclaration("commit", remote.declared("a"))})
	contains(t, p.git("ls-files"), ".claude/skills/a/dotpack.cue")
	same(t, p.Must(0, "git-hooks", "run", "post-merge").Output(), "")
	p.write(tree{".config/dotpack.cue": "hosts: ["})
	contains(t, p.Must(0, "git-hooks", "run", "post-merge").Output(), "dotpack, in .config")
}

func TestHooksAreSilentAndHarmless(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := withPack(t, "commit", everyKind("v1", "a"))
	p.write(tree{"dotpack.cue": strings.Replace(packDeclaration("commit"), `"codex"`, `"pi"`, 1)})
	p.Must(0, "git-hooks", "install")
	p.git("commit", "-q", "--allow-empty", "-m", "none")
	contains(t, p.Must(0, "apply").Stderr, "warning:")
	same(t, p.commit(), "")
	same(t, p.git("checkout", "-q", "HEAD^"), "")
	same(t, p.git("commit", "-q", "--allow-empty", "-m", "undeclared"), "")
	same(t, p.at("../home").Must(0, "git-hooks", "run", "pre-commit").Output(), "")
	contains(t, p.at("../home").Must(1, "git-hooks", "install").Stderr, "not in a git repository")
	contains(t, p.Must(1, "git-hooks", "run", "post-merg").Stderr, "post-merge")

	p.write(tree{"dotpack.cue": "hosts: ["})
	contains(t, p.Must(0, "git-hooks", "run", "post-merge", "--", "0").Output(), "dotpack.cue:1", "not reconciled")
	p.git("add", "dotpack.cue")
	contains(t, p.gitFails("commit", "-m", "broken"), "dotpack.cue:1")
}

func TestInstallKeepsHooksAndUninstallRestoresThem(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := withPack(t, "commit", oneResource("skill", "a", "v1"), tree{
		".git/hooks/post-rewrite*": "#!/bin/sh\necho \"own $1 $(wc -w | tr -d ' ')\"\n",
		".git/hooks/pre-commit@":   "../../lint.sh", "lint.sh*": "#!/bin/sh\necho linted\n[ ! -e refuse ]\n",
	})
	hooks := p.at(".git/hooks")
	before := hooks.tree()
	contains(t, p.Must(0, "git-hooks", "install").Stdout, ".git/hooks/pre-commit")
	contains(t, p.Must(0, "git-hooks", "install").Stdout, "No changes")
	p.applyAndCommit()
	same(t, p.git("commit", "-q", "--amend", "-m", "again"), "linted\nown amend 2\n")
	p.write(tree{"refuse": ""})
	same(t, p.gitFails("commit", "--allow-empty", "-m", "refused"), "linted\n")
	p.Must(0, "git-hooks", "uninstall")
	same(t, hooks.tree(), before)

	p.git("config", "core.hooksPath", ".husky/_")
	contains(t, p.Must(0, "git-hooks", "install").Stdout, "husky owns", "\n# .husky/pre-commit\n")
	p.git("config", "core.hooksPath", "~/hooks")
	contains(t, p.Must(0, "git-hooks", "install").Stdout, "--force")
	p.Must(0, "git-hooks", "install", "--force")
	same(t, len(p.at("../home/hooks").tree()), 5)
}

func TestHookGivesUpOnALockAndRollsNothingBack(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := withPack(t, "ignore", oneResource("skill", "a", "v1"))
	p.applyAndCommit()
	p.withHooks().applyAndCommit(oneResource("skill", "a", "v2"))
	session := p.holdLock()
	same(t, p.git("checkout", "-q", "-b", "other"), "")
	contains(t, p.git("checkout", "-q", "HEAD^"), "(a test) is at work")
	must(t, session.Close())

	p.write(tree{".dotpack/local/journal/": ""})
	before := p.tree()
	contains(t, p.Must(0, "git-hooks", "run", "post-merge").Output(), "a run was interrupted")
	same(t, p.tree(), before)
	contains(t, p.Must(0, "apply").Stderr, "rolled back")
	p.wantSettled()
}

func TestIgnoredOutput(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := withPack(t, "commit", ownFiles(), everyKind("v1", "a"))
	p.applyAndCommit()
	p.withHooks().write(tree{"dotpack.cue": packDeclaration("ignore")})
	contains(t, p.Must(0, "apply").Stderr, "git rm --cached -- "+installedSkill("a"))
	p.git(append([]string{"rm", "-q", "--cached"}, strings.Fields(p.git("ls-files", "-ci", "--exclude-standard"))...)...)
	p.commit()
	p.wantSettled()
	contains(t, p.git("ls-files"), "AGENTS.md", ".mcp.json")
	lacks(t, p.git("ls-files"), installedSkill("a"))

	fresh := p.clone("fresh")
	fresh.Must(0, "check")
	fresh.Must(0, "apply")
	fresh.wantSettled()
	same(t, fresh.tree(), p.tree())
	for _, commit := range []string{"HEAD^", "main"} {
		p.git("checkout", "-q", commit)
		p.wantSettled()
	}
	same(t, fresh.tree(), p.tree())
}
