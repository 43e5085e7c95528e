//go:build !windows

package gitops

import (
	"context"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/reconcile"
	"github.com/dotpack/dotpack/state"
)

// checkouts are the ways in which a teammate may have the repository, each with the hooks installed.
var checkouts = map[string]func(origin repo) repo{
	"clone":     func(origin repo) repo { return origin.clone("mate").hooked() },
	"hooksPath": func(origin repo) repo { return origin.clone("mate", "-c", "core.hooksPath=.git/other").hooked() },
	"autocrlf":  func(origin repo) repo { return origin.clone("mate", "-c", "core.autocrlf=true").hooked() },
	"worktree": func(origin repo) repo {
		main := origin.clone("mate").hooked()
		main.git("switch", "-q", "--detach")
		main.git("worktree", "add", "-q", "../linked", "main")
		return main.at("../linked")
	},
	"sparse": func(origin repo) repo {
		mate := origin.clone("mate")
		mate.git("sparse-checkout", "set", "src", ".dotpack", ".claude", ".codex", ".agents")
		return mate.hooked()
	},
}

func (r repo) hooked(flags ...string) repo {
	r.t.Helper()
	r.Must(0, append([]string{"git-hooks", "install"}, flags...)...)
	r.Must(0, "apply")
	return r
}

// installed is the tree without its sources and line endings, which differ between checkouts.
func (r repo) installed() testenv.Tree {
	tree := r.tree("pack", "src")
	for path, content := range tree {
		tree[path] = strings.ReplaceAll(content, "\r\n", "\n")
	}
	return tree
}

func TestHooksFollowPullCheckoutAndRebase(t *testing.T) {
	testenv.Slow(t)
	eachOutput(t, func(t *testing.T, output string) {
		t.Parallel()
		for name, checkOut := range checkouts {
			t.Run(name, func(t *testing.T) {
				origin := newRepo(t, output, ownFiles(), everyKind("v1", "kept", "gone"))
				origin.publish(testenv.Tree{"src/a": "a\n"})
				mate, first := checkOut(origin), origin.installed()
				follows := func(want testenv.Tree, args ...string) {
					t.Helper()
					if out := mate.git(args...); output == "commit" {
						lacks(t, out, "dotpack")
					} else {
						same(t, strings.Count(out, "dotpack"), 1)
						contains(t, out, "dotpack: ignored files updated")
					}
					same(t, mate.installed(), want)
					mate.settled()
				}
				same(t, mate.installed(), first)

				origin.remove(everyKind("v1", "gone"))
				origin.publish(everyKind("v2", "kept", "new"))
				follows(origin.installed(), "pull", "-q", "--ff-only")
				follows(first, "checkout", "-q", "-b", "topic", "HEAD^")
				for _, content := range []string{"b\n", "c\n"} {
					mate.write(testenv.Tree{"src/a": content})
					lacks(t, mate.commit(), "dotpack")
				}
				follows(origin.installed(), "rebase", "-q", "main")
			})
		}
	})
}

func TestRebaseWithNothingToReplay(t *testing.T) {
	r := newRepo(t, "ignore", one("skill", "a", "v1"))
	r.hooked().commit()
	r.publish(one("skill", "a", "v2"))
	r.git("switch", "-qc", "behind", "HEAD^")
	contains(t, r.git("rebase", "main"), "ignored files updated")
	r.settled()
}

func TestSparseCheckoutWithoutTheOutput(t *testing.T) {
	eachOutput(t, func(t *testing.T, output string) {
		origin := newRepo(t, output, ownFiles(), everyKind("v1", "a"))
		origin.publish(testenv.Tree{"src/a": "a\n"})
		mate := origin.clone("mate")
		mate.git("sparse-checkout", "set", "src")
		mate.Must(0, "check")
		mate.hooked()
		origin.publish(everyKind("v2", "a", "b"))
		lacks(t, mate.git("pull", "-q"), "Run `dotpack")
		mate.settled()

		mate.write(testenv.Tree{"dotpack.cue": declaration(output, `mcp: extra: command: "extra"`)})
		before := mate.tree()
		contains(t, mate.Must(1, "apply").Stderr, "sparse-checkout add")
		same(t, mate.tree(), before)
	})
}

func TestHookLeavesTrackedFilesAndSaysSo(t *testing.T) {
	eachOutput(t, func(t *testing.T, output string) {
		origin := newRepo(t, output, everyKind("v1", "a"))
		origin.publish()
		mate := origin.clone("mate").hooked()
		origin.write(everyKind("v2", "a", "b"))
		origin.commit()
		contains(t, mate.git("pull", "-q"), "left to do", "mcp-server/b", "`dotpack apply`")
		same(t, mate.git("status", "--porcelain"), "")
		same(t, strings.Contains(mate.read(installedSkill("a")), "a-v2"), output == "ignore")
		mate.Must(0, "apply")
		origin.Must(0, "apply")
		same(t, mate.tree(), origin.tree())
	})
}

func TestHookNeverForces(t *testing.T) {
	origin := newRepo(t, "ignore", everyKind("v1", "a", "b", "c"))
	origin.publish()
	mate := origin.clone("mate").hooked()
	mate.write(testenv.Tree{installedSkill("a"): "mine\n", installedSkill("c"): "mine too\n"})
	origin.remove(everyKind("v1", "c"))
	origin.publish(everyKind("v2", "a", "b"))
	contains(t, mate.git("pull", "-q"), "skill/a", "edited by hand")
	same(t, mate.read(installedSkill("a"))+mate.read(installedSkill("c")), "mine\nmine too\n")
	contains(t, mate.read(installedSkill("b")), "b-v2")
}

func TestHookRunsNoScriptAndReadsNoOtherSource(t *testing.T) {
	origin := newRepo(t, "ignore", one("skill", "a", "v1"))
	origin.publish()
	mate := origin.clone("mate").hooked()
	mate.Env = []string{"DOTPACK_CACHE_DIR=" + testenv.Dir(t)}
	remote := origin.remote("far")
	origin.at("../beside").write(one("skill", "near", "v1"))
	origin.write(testenv.Tree{
		"pack/setup*": "#!/bin/sh\necho ran >\"$HOME/ran\"\n",
		"dotpack.cue": declaration("ignore", remote.declared("far"), `overlays: near: source: "../beside/pack"`),
	})
	origin.publish()
	contains(t, mate.git("pull", "-q"), "left to do", "skill/far", "skill/near", "setup of main")
	same(t, mate.read(installedSkill("far"))+mate.read(installedSkill("near"))+mate.read("../home/ran"), "")

	mate.Must(0, "plan") // fills the cache
	mate.git("checkout", "-q", "-b", "other")
	contains(t, mate.read(installedSkill("far")), "far-v1")
	same(t, mate.read(installedSkill("near")), "")
}

// remote returns another repository, which holds one skill.
func (r repo) remote(name string) repo {
	r.git("init", "-q", "../"+name)
	remote := r.at("../" + name)
	remote.write(one("skill", name, "v1"))
	remote.commit()
	return remote
}

func (r repo) declared(name string) string {
	return "overlays: " + name + `: {source: "file://` + r.Dir + `", dir: "pack"}` + "\n"
}

func TestHookServesEveryDeclaration(t *testing.T) {
	origin := newRepo(t, "ignore", one("skill", "top", "v1"))
	api := origin.at("services/my api")
	api.write(one("skill", "api", "v1"), testenv.Tree{"dotpack.cue": declaration("ignore")})
	api.Must(0, "apply")
	origin.publish(testenv.Tree{".agents/overlays/copy/dotpack.cue": "no project"})
	mate := origin.clone("mate")
	mate.at("services").Must(0, "git-hooks", "install")
	contains(t, mate.at("services").git("checkout", "-q", "-b", "other"), "dotpack: ignored", "dotpack, in services/my api: ignored")
	contains(t, mate.read(installedSkill("top"))+mate.read("services/my api/"+installedSkill("api")), "top-v1", "api-v1")

	mate.at("services/my api").write(one("skill", "api", "v2"))
	contains(t, mate.gitFails("commit", "-am", "stale"), "dotpack -C 'services/my api' apply")

	// A recursive command takes the same folders for projects, and so does not fail over the one in the store.
	mate.Must(2, "check", "--recursive")
	origin.Must(0, "check", "--recursive", "--staged")
}

func TestHookPassesOverAnInstalledDeclaration(t *testing.T) {
	r := newRepo(t, "commit")
	remote := r.remote("a")
	remote.write(testenv.Tree{"pack/skills/a/dotpack.cue": "no project"})
	remote.commit()
	r.publish(testenv.Tree{"dotpack.cue": declaration("commit", remote.declared("a"))})
	contains(t, r.git("ls-files"), ".claude/skills/a/dotpack.cue")
	same(t, said(r.Must(0, "git-hooks", "run", "post-merge")), "")
	r.write(testenv.Tree{".config/dotpack.cue": "hosts: ["})
	contains(t, said(r.Must(0, "git-hooks", "run", "post-merge")), "dotpack, in .config")
}

func TestHooksAreSilentAndHarmless(t *testing.T) {
	r := newRepo(t, "commit", everyKind("v1", "a"))
	r.write(testenv.Tree{"dotpack.cue": strings.Replace(declaration("commit"), `"codex"`, `"pi"`, 1)})
	r.Must(0, "git-hooks", "install")
	r.git("commit", "-q", "--allow-empty", "-m", "none")
	contains(t, r.Must(0, "apply").Stderr, "warning:")
	same(t, r.commit(), "")
	same(t, r.git("checkout", "-q", "HEAD^"), "")
	same(t, r.git("commit", "-q", "--allow-empty", "-m", "undeclared"), "")
	same(t, said(r.at("../home").Must(0, "git-hooks", "run", "pre-commit")), "")
	contains(t, r.at("../home").Must(1, "git-hooks", "install").Stderr, "not in a git repository")
	contains(t, r.Must(1, "git-hooks", "run", "post-merg").Stderr, "post-merge")

	r.write(testenv.Tree{"dotpack.cue": "hosts: ["})
	contains(t, said(r.Must(0, "git-hooks", "run", "post-merge", "--", "0")), "dotpack.cue:1", "not reconciled")
	r.git("add", "dotpack.cue")
	contains(t, r.gitFails("commit", "-m", "broken"), "dotpack.cue:1")
}

func TestInstallKeepsHooksAndUninstallRestoresThem(t *testing.T) {
	r := newRepo(t, "commit", one("skill", "a", "v1"), testenv.Tree{
		".git/hooks/post-rewrite*": "#!/bin/sh\necho \"own $1 $(wc -w | tr -d ' ')\"\n",
		".git/hooks/pre-commit@":   "../../lint.sh", "lint.sh*": "#!/bin/sh\necho linted\n[ ! -e refuse ]\n",
	})
	hooks := r.at(".git/hooks")
	before := hooks.tree()
	contains(t, r.Must(0, "git-hooks", "install").Stdout, ".git/hooks/pre-commit")
	contains(t, r.Must(0, "git-hooks", "install").Stdout, "No changes")
	r.publish()
	same(t, r.git("commit", "-q", "--amend", "-m", "again"), "linted\nown amend 2\n")
	r.write(testenv.Tree{"refuse": ""})
	same(t, r.gitFails("commit", "--allow-empty", "-m", "refused"), "linted\n")
	r.Must(0, "git-hooks", "uninstall")
	same(t, hooks.tree(), before)

	r.git("config", "core.hooksPath", ".husky/_")
	contains(t, r.Must(0, "git-hooks", "install").Stdout, "husky owns", "\n# .husky/pre-commit\n")
	r.git("config", "core.hooksPath", "~/hooks")
	contains(t, r.Must(0, "git-hooks", "install").Stdout, "--force")
	r.Must(0, "git-hooks", "install", "--force")
	same(t, len(r.at("../home/hooks").tree()), 5)
}

func (r repo) lock() *reconcile.Session {
	session, err := reconcile.Lock(context.Background(), state.Root{Dir: r.Dir}, "a test", nil)
	r.must(err)
	r.t.Cleanup(func() { session.Close() })
	return session
}

func TestHookGivesUpOnALockAndRollsNothingBack(t *testing.T) {
	r := newRepo(t, "ignore", one("skill", "a", "v1"))
	r.publish()
	r.hooked().publish(one("skill", "a", "v2"))
	session := r.lock()
	same(t, r.git("checkout", "-q", "-b", "other"), "")
	contains(t, r.git("checkout", "-q", "HEAD^"), "(a test) is at work")
	r.must(session.Close())

	r.write(testenv.Tree{".dotpack/local/journal/": ""})
	before := r.tree()
	contains(t, said(r.Must(0, "git-hooks", "run", "post-merge")), "a run was interrupted")
	same(t, r.tree(), before)
	contains(t, r.Must(0, "apply").Stderr, "rolled back")
	r.settled()
}

func TestIgnoredOutput(t *testing.T) {
	r := newRepo(t, "commit", ownFiles(), everyKind("v1", "a"))
	r.publish()
	r.hooked().write(testenv.Tree{"dotpack.cue": declaration("ignore")})
	contains(t, r.Must(0, "apply").Stderr, "git rm --cached -- "+installedSkill("a"))
	r.git(append([]string{"rm", "-q", "--cached"}, strings.Fields(r.git("ls-files", "-ci", "--exclude-standard"))...)...)
	r.commit()
	r.settled()
	contains(t, r.git("ls-files"), "AGENTS.md", ".mcp.json")
	lacks(t, r.git("ls-files"), installedSkill("a"))

	fresh := r.clone("fresh")
	fresh.Must(0, "check")
	fresh.Must(0, "apply")
	fresh.settled()
	same(t, fresh.tree(), r.tree())
	for _, commit := range []string{"HEAD^", "main"} {
		r.git("checkout", "-q", commit)
		r.settled()
	}
	same(t, fresh.tree(), r.tree())
}
