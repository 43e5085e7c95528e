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
)

func TestAPlanIsNotSavedThroughALink(t *testing.T) {
	t.Parallel()
	r := withPack(t, "commit", oneResource("skill", "a", "v1"), tree{
		"../outside/canary": "canary", ".env": "secret", "old.plan": "open to all", "../mine@": "outside",
		"out.plan@": "../outside/canary", "in.plan@": ".env", "new.plan@": "../outside/new", "plans@": "../outside",
	})
	before := r.at("..").tree("project/.git")
	for _, name := range []string{"out.plan", "in.plan", "new.plan", "plans/canary", "plans/deep/new"} {
		contains(t, r.Must(1, "plan", "--out", name).Stderr, "is a link")
	}
	same(t, r.at("..").tree("project/.git"), before)
	for _, name := range []string{"old.plan", "../mine/next.plan"} {
		r.Must(0, "plan", "--out", name)
		same(t, r.mode(name), fs.FileMode(0o600))
	}
}

func TestAPlanThatCouldNotBeReadIsNotSaved(t *testing.T) {
	t.Parallel()
	const asset = "pack/skills/a/model.bin"
	r := withPack(t, "commit", oneResource("skill", "a", "v1"), tree{asset: ""})
	must(t, os.Truncate(filepath.Join(r.Dir, asset), 26<<20))
	contains(t, r.Must(1, "plan", "--out", planFile).Stderr, "limit of 64 MiB")
	same(t, r.has(planFile), false)
	must(t, os.Truncate(filepath.Join(r.Dir, asset), 1<<20))
	r.Must(0, "plan", "--out", planFile)
	r.Must(0, "apply", planFile)
}

func TestSavedPlanDoesWhatItShowed(t *testing.T) {
	eachOutput(t, func(t *testing.T, output string) {
		r := withPack(t, output, ownFiles(), everyKind("v1", "a"))
		r.commit()
		other := r.clone("other")
		r.Must(0, "plan", "--out", planFile)
		same(t, r.git("status", "--porcelain", "--ignored"), "")
		same(t, r.mode(planFile), 0o600)
		lacks(t, r.read(planFile), r.Dir)

		other.write(everyKind("v2", "a"))
		other.Must(0, "apply", planFile)
		r.Must(0, "apply")
		same(t, other.tree("pack"), r.tree("pack"))
		contains(t, other.Must(1, "apply", planFile).Stderr, "has changed since")
	})
}

func TestStalePlanIsRefused(t *testing.T) {
	t.Parallel()
	r := withPack(t, "commit", ownFiles(), everyKind("v1", "a"))
	r.applyAndCommit()
	r.write(everyKind("v1", "b"))
	r.commit()
	r.Must(0, "plan", "--out", planFile)
	for _, path := range []string{
		"AGENTS.md", installedSkill("b"), "dotpack.cue", "dotpack.local.cue", ".dotpack/ledger/skill.a.claims",
	} {
		r.write(tree{path: r.readOrEmpty(path) + "\n"})
		before := r.tree()
		contains(t, r.Must(1, "apply", planFile).Stderr, path+": has changed since")
		same(t, r.tree(), before)
		r.git("stash", "-qu")
	}
	r.Must(0, "apply", planFile)
	r.Must(0, "check")
}

func TestSavedPlanWithAPersonalDeclaration(t *testing.T) {
	t.Parallel()
	const exclude = ".git/info/exclude"
	r := withPack(t, "commit", oneResource("skill", "a", "v1"), tree{exclude: "own-line\n"})
	r.applyAndCommit()
	r.write(tree{"dotpack.local.cue": `hooks: mine: {event: "Stop", command: "mine"}`})
	r.Must(0, "plan", "--out", planFile)
	r.Must(0, "apply", planFile)
	r.wantSettled()
	written := r.read(exclude)
	contains(t, written, "own-line\n", "/dotpack.local.cue\n")

	r.Must(0, "revert")
	forged := strings.Replace(written, "own-line", "other-line", 1)
	r.edit(planFile, base64.StdEncoding.EncodeToString([]byte(written)), base64.StdEncoding.EncodeToString([]byte(forged)))
	r.edit(planFile, digest.Exact([]byte(written)), digest.Exact([]byte(forged)))
	contains(t, r.Must(1, "apply", planFile).Stderr, "only dotpack's own lines")
	same(t, r.read(exclude), "own-line\n")
}
