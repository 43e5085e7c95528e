//go:build !windows

package gitops

import (
	"encoding/base64"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const planFile = "../next.plan"

func TestSavedPlanDoesWhatItShowed(t *testing.T) {
	eachOutput(t, func(t *testing.T, output string) {
		r := newRepo(t, output, ownFiles(), everyKind("v1", "a"))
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
	r := newRepo(t, "commit", ownFiles(), everyKind("v1", "a"))
	r.publish()
	r.write(everyKind("v1", "b"))
	r.commit()
	r.Must(0, "plan", "--out", planFile)
	for _, path := range []string{"AGENTS.md", installedSkill("b"), "dotpack.cue", "dotpack.local.cue", ".dotpack/ledger/skill.a.claims"} {
		r.write(testenv.Tree{path: r.read(path) + "\n"})
		before := r.tree()
		contains(t, r.Must(1, "apply", planFile).Stderr, path+": has changed since")
		same(t, r.tree(), before)
		r.git("stash", "-qu")
	}
	r.Must(0, "apply", planFile)
	r.Must(0, "check")
}

func TestSavedPlanWithAPersonalDeclaration(t *testing.T) {
	const exclude = ".git/info/exclude"
	r := newRepo(t, "commit", one("skill", "a", "v1"), testenv.Tree{exclude: "own-line\n"})
	r.publish()
	r.write(testenv.Tree{"dotpack.local.cue": `hooks: mine: {event: "Stop", command: "mine"}`})
	r.Must(0, "plan", "--out", planFile)
	r.Must(0, "apply", planFile)
	r.settled()
	written := r.read(exclude)
	contains(t, written, "own-line\n", "/dotpack.local.cue\n")

	r.Must(0, "revert")
	forged := strings.Replace(written, "own-line", "other-line", 1)
	r.replace(planFile, base64.StdEncoding.EncodeToString([]byte(written)), base64.StdEncoding.EncodeToString([]byte(forged)))
	r.replace(planFile, digest.Exact([]byte(written)), digest.Exact([]byte(forged)))
	contains(t, r.Must(1, "apply", planFile).Stderr, "only dotpack's own lines")
	same(t, r.read(exclude), "own-line\n")
}

// withPlacesOutOfBounds returns a project, and paths in it that lead to a file which dotpack may not write.
// Each such file holds what the installed skill does, so that a ledger's hash fits it.
func withPlacesOutOfBounds(t *testing.T) (repo, map[string]string) {
	r := newRepo(t, "commit", one("skill", "a", "v1"))
	r.git("init", "-q", "nested")
	_, skill := resource("skill", "a", "v1")
	r.write(testenv.Tree{
		"../outside/file": skill, ".git/hooks/file": skill, "nested/file": skill,
		"out@": "../outside", "link@": "../outside/file", "in-git@": ".git/hooks",
	})
	return r, map[string]string{
		"../outside/file": "plain relative", filepath.Join(r.Dir, "../outside/file"): "plain relative",
		".git/hooks/file": ".git", ".GIT/hooks/file": ".git", "$GIT_HOOKS/file": "$GIT_HOOKS", "in-git/file": ".git",
		"nested/file": "nested repository", "out/file": "leads out", "link": "leads out",
	}
}

// refuses requires an error that gives the reason, and no change in or around the project.
func (r repo) refuses(reason string, args ...string) {
	r.t.Helper()
	around := func() testenv.Tree { return r.at("..").tree("home", "project/.dotpack/local") }
	before := around()
	contains(r.t, r.Must(1, args...).Stderr, reason)
	same(r.t, around(), before)
}

func TestLedgerOutOfBoundsIsRefused(t *testing.T) {
	const record = ".dotpack/ledger/skill.a.claims"
	r, places := withPlacesOutOfBounds(t)
	r.Must(0, "apply")
	honest := r.read(record)
	for path, reason := range places {
		r.write(testenv.Tree{record: strings.Replace(honest, installedSkill("a"), path, 1)})
		r.refuses(reason, "apply", "--force")
		r.refuses(reason, "destroy", "--force")
	}
}

func TestSavedPlanOutOfBoundsIsRefused(t *testing.T) {
	r, places := withPlacesOutOfBounds(t)
	r.Must(0, "apply")
	r.write(one("skill", "a", "v2"))
	r.Must(0, "plan", "--out", planFile)
	honest := r.read(planFile)
	for path, reason := range places {
		r.write(testenv.Tree{planFile: strings.ReplaceAll(honest, installedSkill("a"), path)})
		r.refuses(reason, "apply", planFile)
	}
	r.write(testenv.Tree{planFile: honest[:len(honest)/2]})
	r.refuses("cut short", "apply", planFile)
}

func TestDeclarationOutOfBoundsIsRefused(t *testing.T) {
	r, _ := withPlacesOutOfBounds(t)
	r.Must(0, "apply")
	r.Must(0, "destroy")
	for _, name := range []string{"../../../outside/x", filepath.Join(r.Dir, "../outside/x"), "../../.git/hooks/x", "../../nested/x", ".."} {
		for _, field := range []string{`overlays: main: prefix: "NAME/"`, `overlays: "NAME": {source: "./pack", files: "dir"}`} {
			r.write(testenv.Tree{"dotpack.cue": declaration("commit", strings.Replace(field, "NAME", name, 1))})
			r.refuses("dotpack.cue:", "apply", "--force")
		}
	}
	r.write(testenv.Tree{"dotpack.cue": declaration("commit")})
	for target, reason := range map[string]string{"../outside": "leads out", ".git/hooks": ".git", "nested": "nested repository"} {
		r.write(testenv.Tree{".claude@": target})
		r.refuses(reason, "apply", "--force")
		r.remove(testenv.Tree{".claude": ""})
	}
}
