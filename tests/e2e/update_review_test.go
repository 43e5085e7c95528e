//go:build !windows

package e2e

import (
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestAnUpdateIsReviewedTakenAndReverted(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for name, env := range map[string][]string{"git": nil, "without git": {"PATH=" + t.TempDir()}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newHTTPRemote(t)
			testenv.Git(t, r.dir, "tag", "v1.0.0")
			source := strings.Replace(r.server.URL, "//", "//me:"+password+"@", 1) + "/private/pack"
			p := newProject(t, declaringPack(source, `ref: "^1"`))
			p.Env = env
			p.Must(0, "apply")
			p.Must(0, "outdated", "--exit-code")
			before := p.tree()

			second := r.commit(tree{"commands/hi.md": "Two.\n", "skills/lint/run.sh*": "#!/bin/sh\necho two\n"})
			testenv.Git(t, r.dir, "tag", "-am", "second", "v2.0.0")
			outdated := p.Must(2, "outdated", "--exit-code", "--format", "json").Output()
			contains(t, outdated, `"held"`, second)
			review := p.Must(0, "update", "pack", "--ref", "^2", "--dry-run", "--diff").Output()
			contains(t, review, "v1.0.0 -> v2.0.0, 1 new commit", "+ "+second[:7], "Scripts that change", "b/dotpack.cue")
			lacks(t, outdated+review, password)
			same(t, p.tree(), before)

			p.Must(0, "update", "pack", "--ref", "^2")
			wantPinned(t, p, second, "Two.")
			r.server.Close()
			p.Must(0, "check") // a pinned range needs no network
			contains(t, p.Must(1, "outdated").Stdout, "failed")
			p.Must(0, "revert")
			same(t, p.tree(), before)
		})
	}
}

func TestARefChangesInALinkedUserDeclaration(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	r := newHTTPRemote(t)
	testenv.Git(t, r.dir, "tag", "v1.0.0")
	r.commit(tree{"commands/hi.md": "Two.\n"})
	declaration := "hosts: [\"claude-code\"]\noverlays: pack: {source: \"file://" + r.dir + "\", ref: \"v1.0.0\"}\n"
	p := newProject(t)
	home := p.home()
	home.write(tree{"dotfiles/dotpack.cue": declaration, ".agents/dotpack.cue@": "../dotfiles/dotpack.cue"})
	p.Must(0, "apply", "-g")
	p.Must(0, "update", "-g", "pack", "--ref", "")
	contains(t, home.read(".claude/commands/hi.md"), "Two.")
	lacks(t, home.read("dotfiles/dotpack.cue"), "ref:")
	home.edit("dotfiles/dotpack.cue", "hosts:", "// Mine.\nhosts:")
	p.Must(0, "revert", "-g")
	same(t, home.read("dotfiles/dotpack.cue"), "// Mine.\n"+declaration)
	p.Must(0, "check", "-g")
}
