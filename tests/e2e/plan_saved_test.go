//go:build !windows

package e2e

import (
	"encoding/base64"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestAPlanIsNotSavedThroughALink(t *testing.T) {
	t.Parallel()
	p := withPack(t, "commit", oneResource("skill", "a", "v1"), tree{
		"../outside/canary": "canary", ".env": "secret", "old.plan": "open to all", "../mine@": "outside",
		"out.plan@": "../outside/canary", "in.plan@": ".env", "new.plan@": "../outside/new", "plans@": "../outside",
	})
	before := p.at("..").tree("project/.git")
	for _, name := range []string{"out.plan", "in.plan", "new.plan", "plans/canary", "plans/deep/new"} {
		contains(t, p.Must(1, "plan", "--out", name).Stderr, "is a link")
	}
	same(t, p.at("..").tree("project/.git"), before)
	for _, name := range []string{"old.plan", "../mine/next.plan"} {
		p.Must(0, "plan", "--out", name)
		same(t, p.mode(name), fs.FileMode(0o600))
	}
}

func TestAPlanThatCouldNotBeReadIsNotSaved(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const asset = "pack/skills/a/model.bin"
	p := withPack(t, "commit", oneResource("skill", "a", "v1"), tree{asset: ""})
	must(t, os.Truncate(filepath.Join(p.Dir, asset), 26<<20))
	contains(t, p.Must(1, "plan", "--out", planFile).Stderr, "limit of 64 MiB")
	same(t, p.has(planFile), false)
	must(t, os.Truncate(filepath.Join(p.Dir, asset), 1<<20))
	p.Must(0, "plan", "--out", planFile)
	p.Must(0, "apply", planFile)
}

func TestSavedPlanDoesWhatItShowed(t *testing.T) {
	testenv.Slow(t)
	eachOutput(t, func(t *testing.T, output string) {
		p := withPack(t, output, ownFiles(), everyKind("v1", "a"))
		p.commit()
		other := p.clone("other")
		p.Must(0, "plan", "--out", planFile)
		same(t, p.git("status", "--porcelain", "--ignored"), "")
		same(t, p.mode(planFile), 0o600)
		lacks(t, p.read(planFile), p.Dir)

		other.write(everyKind("v2", "a"))
		other.Must(0, "apply", planFile)
		p.Must(0, "apply")
		same(t, other.tree("pack"), p.tree("pack"))
		contains(t, other.Must(1, "apply", planFile).Stderr, "has changed since")
	})
}

func TestStalePlanIsRefused(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := withPack(t, "commit", ownFiles(), everyKind("v1", "a"))
	p.applyAndCommit()
	p.write(everyKind("v1", "b"))
	p.commit()
	p.Must(0, "plan", "--out", planFile)
	for _, path := range []string{
		"AGENTS.md", installedSkill("b"), "dotpack.cue", "dotpack.local.cue", ".dotpack/ledger/skill.a.claims",
	} {
		p.write(tree{path: p.readOrEmpty(path) + "\n"})
		before := p.tree()
		contains(t, p.Must(1, "apply", planFile).Stderr, path+": has changed since")
		same(t, p.tree(), before)
		p.git("stash", "-qu")
	}
	p.Must(0, "apply", planFile)
	p.Must(0, "check")
}

func TestSavedPlanWithAPersonalDeclaration(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const exclude = ".git/info/exclude"
	p := withPack(t, "commit", oneResource("skill", "a", "v1"), tree{exclude: "own-line\n"})
	p.applyAndCommit()
	p.write(tree{"dotpack.local.cue": `hooks: mine: {event: "Stop", command: "mine"}`})
	p.Must(0, "plan", "--out", planFile)
	p.Must(0, "apply", planFile)
	p.wantSettled()
	written := p.read(exclude)
	contains(t, written, "own-line\n", "/dotpack.local.cue\n")

	p.Must(0, "revert")
	forged := strings.Replace(written, "own-line", "other-line", 1)
	p.edit(planFile, base64.StdEncoding.EncodeToString([]byte(written)), base64.StdEncoding.EncodeToString([]byte(forged)))
	p.edit(planFile, digest.Exact([]byte(written)), digest.Exact([]byte(forged)))
	contains(t, p.Must(1, "apply", planFile).Stderr, "only dotpack's own lines")
	same(t, p.read(exclude), "own-line\n")
}
