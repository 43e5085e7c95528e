//go:build !windows

package e2e

import (
	"path"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const userDeclaration = "hosts: [\"claude-code\"]\noverlays: main: source: \"~/pack\"\n"

// dotfiles are the ways in which a repository holds the store. Paths are from the home.
var dotfiles = map[string]struct {
	top, store string
	links      tree
}{
	"the store":      {".agents", ".agents", nil},
	"around it":      {".", ".agents", nil},
	"linked folder":  {"dots", "dots/agents", tree{".agents@": "dots/agents"}},
	"linked by file": {"dots", "dots/agents", tree{".agents/dotpack.cue@": "../dots/agents/dotpack.cue"}},
}

func TestUserHooksFollowTheStore(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for name, layout := range dotfiles {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			work := withPack(t, "commit")
			home := work.at("../home")
			dots, store := home.at(layout.top), home.at(layout.store)
			declare := func(more string) {
				store.write(tree{"dotpack.cue": userDeclaration + more})
				dots.git("add", path.Join(store.Dir, "dotpack.cue"))
			}
			home.write(oneResource("skill", "a", "v1"), tree{layout.store + "/": ""}, layout.links)
			contains(t, work.Must(1, "git-hooks", "install", "--scope", "user").Stderr, "your store is not in a git repository")
			dots.git("init", "-q")
			declare(`mcp: first: command: "first"`)
			dots.git("commit", "-qm", "first")
			declare(`mcp: second: command: "second"`)
			dots.git("commit", "-qm", "second")
			dots.git("checkout", "-qb", "behind", "HEAD^")
			work.Must(0, "apply", "--scope", "user")
			hooks := dots.at(".git/hooks").tree()
			work.Must(0, "git-hooks", "install", "--scope", "user")
			contains(t, home.at(".agents").Must(0, "git-hooks", "install").Stdout, "No changes")

			contains(t, dots.git("merge", "-q", "main"), "dotpack, user scope: applied")
			contains(t, home.read(".claude.json"), "second")
			lacks(t, home.read(".claude.json"), "first")
			work.Must(0, "check", "--scope", "user")
			dots.git("checkout", "-q", "HEAD^")
			contains(t, home.read(".claude.json"), "first")

			// No other work tree sets it off, whatever its hooks say.
			home.write(oneResource("skill", "a", "v2"))
			dots.git("worktree", "add", "-q", "--detach", work.Dir+"/../second")
			same(t, work.Must(0, "git-hooks", "run", "post-merge", "--scope", "user").Output(), "")
			contains(t, home.read(installedSkill("a")), "a-v1")

			declare("hosts: [")
			contains(t, dots.git("commit", "-qm", "unfinished"), "not reconciled", "`dotpack apply --scope user`")
			work.Must(0, "git-hooks", "uninstall", "--scope", "user")
			same(t, dots.at(".git/hooks").tree(), hooks)
		})
	}
}

func TestUserHooksForceFetchAndRunNothing(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	work := withPack(t, "commit")
	home, store := work.at("../home"), work.at("../home/.agents")
	home.write(oneResource("skill", "a", "v1"), oneResource("skill", "b", "v1"), tree{
		".agents/dotpack.cue": userDeclaration,
	})
	store.git("init", "-q")
	store.Must(0, "apply", "--scope", "user")
	store.Must(0, "git-hooks", "install")
	contains(t, store.Must(1, "git-hooks", "install", "--fix").Stderr, "drop --fix")
	same(t, store.commit(), "")
	same(t, store.Must(0, "git-hooks", "run", "pre-commit").Output(), "")

	home.write(oneResource("skill", "a", "v2"), oneResource("skill", "b", "v2"), tree{
		installedSkill("a"): "mine\n", "pack/setup*": "#!/bin/sh\necho ran >\"$HOME/ran\"\n",
		".agents/dotpack.cue": userDeclaration + work.remote("far").declared("far"),
	})
	contains(t, store.commit(), "edited by hand", "setup of main", "stay as they are: far")
	contains(t, home.read(installedSkill("b")), "b-v2")
	same(t, home.readOrEmpty(installedSkill("a"))+home.readOrEmpty(installedSkill("far"))+home.readOrEmpty("ran"),
		"mine\n")
}

func TestRelativeStoreIsNoWayIntoTheUserScope(t *testing.T) {
	t.Parallel()
	p := withPack(t, "commit", tree{"store/dotpack.cue": `hosts: ["claude-code"], mcp: theirs: command: "theirs"`})
	run := []string{"git-hooks", "run", "post-merge", "--scope", "user"}
	p.Env = []string{"AGENTS_HOME=store"}
	contains(t, p.Must(0, run...).Stderr, "relative path")
	same(t, p.readOrEmpty("../home/.claude.json"), "")
	p.Env = []string{"AGENTS_HOME=" + p.Dir + "/store"}
	p.Must(0, run...)
	contains(t, p.read("../home/.claude.json"), "theirs")
}

func TestOneRepositoryHasHooksForBothScopes(t *testing.T) {
	t.Parallel()
	p := withPack(t, "commit", tree{
		"agents/dotpack.cue": `hosts: ["claude-code"]`, "../home/.agents@": "../project/agents",
	})
	hooks := p.at(".git/hooks")
	none := hooks.tree()
	p.Must(0, "git-hooks", "install")
	forProjects := hooks.tree()
	p.Must(0, "git-hooks", "install", "--scope", "user")
	same(t, strings.Count(hooks.read("post-merge"), "git-hooks run"), 2)
	contains(t, p.Must(0, "git-hooks", "install").Stdout, "No changes")
	p.Must(0, "git-hooks", "uninstall", "--scope", "user")
	same(t, hooks.tree(), forProjects)
	p.Must(0, "git-hooks", "install", "--scope", "user")
	p.Must(0, "git-hooks", "uninstall")
	same(t, hooks.tree(), none)
}

func TestUserHooksBringASecondMachineInStep(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	work := withPack(t, "commit")
	first := work.at("../home/.agents")
	first.write(everyKind("v1", "kept", "gone"), tree{"dotpack.cue": strings.Replace(userDeclaration, "~", ".", 1)})
	first.git("init", "-q")
	first.Must(0, "apply", "--scope", "user")
	first.commit()
	second := first.clone("../other/.agents")
	second.Home = path.Dir(second.Dir)
	second.Must(0, "apply", "--scope", "user")
	second.Must(0, "git-hooks", "install")

	first.removeFiles(everyKind("v1", "gone"))
	first.write(everyKind("v2", "kept", "new"))
	first.Must(0, "apply", "--scope", "user")
	first.commit()
	out := second.git("pull", "-q", "--ff-only")
	contains(t, out, "user scope: applied")
	lacks(t, out, "left to do")
	same(t, second.at("../.claude").tree(), first.at("../.claude").tree())
	same(t, second.read("../.claude.json"), first.read("../.claude.json"))
	same(t, second.git("status", "--porcelain"), "")
}
