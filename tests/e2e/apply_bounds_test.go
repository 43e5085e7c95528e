//go:build !windows

package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

// withPlacesOutOfBounds returns a project, and paths in it that lead to a file which dotpack may not write.
// Each such file holds what the installed skill does, so that a ledger's hash fits it.
func withPlacesOutOfBounds(t *testing.T) (project, map[string]string) {
	r := withPack(t, "commit", oneResource("skill", "a", "v1"))
	r.git("init", "-q", "nested")
	_, skill := sourceOf("skill", "a", "v1")
	r.write(tree{
		"../outside/file": skill, ".git/hooks/file": skill, "nested/file": skill,
		"out@": "../outside", "link@": "../outside/file", "in-git@": ".git/hooks",
	})
	return r, map[string]string{
		"../outside/file": "plain relative", filepath.Join(r.Dir, "../outside/file"): "plain relative",
		".git/hooks/file": ".git", ".GIT/hooks/file": ".git", "$GIT_HOOKS/file": "$GIT_HOOKS", "in-git/file": ".git",
		"nested/file": "nested repository", "out/file": "leads out", "link": "leads out",
	}
}

// failsUnchanged requires an error that gives the reason, and no change in or around the project.
func (r project) failsUnchanged(reason string, args ...string) {
	r.t.Helper()
	around := func() tree { return r.at("..").tree("home", "project/.dotpack/local") }
	before := around()
	contains(r.t, r.Must(1, args...).Stderr, reason)
	same(r.t, around(), before)
}

func TestLedgerOutOfBoundsIsRefused(t *testing.T) {
	t.Parallel()
	const record = ".dotpack/ledger/skill.a.claims"
	r, places := withPlacesOutOfBounds(t)
	r.Must(0, "apply")
	honest := r.read(record)
	for path, reason := range places {
		r.write(tree{record: strings.Replace(honest, installedSkill("a"), path, 1)})
		r.failsUnchanged(reason, "apply", "--force")
		r.failsUnchanged(reason, "destroy", "--force")
	}
}

func TestSavedPlanOutOfBoundsIsRefused(t *testing.T) {
	t.Parallel()
	r, places := withPlacesOutOfBounds(t)
	r.Must(0, "apply")
	r.write(oneResource("skill", "a", "v2"))
	r.Must(0, "plan", "--out", planFile)
	honest := r.read(planFile)
	for path, reason := range places {
		r.write(tree{planFile: strings.ReplaceAll(honest, installedSkill("a"), path)})
		r.failsUnchanged(reason, "apply", planFile)
	}
	r.write(tree{planFile: honest[:len(honest)/2]})
	r.failsUnchanged("cut short", "apply", planFile)
}

func TestDeclarationOutOfBoundsIsRefused(t *testing.T) {
	t.Parallel()
	r, _ := withPlacesOutOfBounds(t)
	r.Must(0, "apply")
	r.Must(0, "destroy")
	for _, name := range []string{
		"../../../outside/x", filepath.Join(r.Dir, "../outside/x"), "../../.git/hooks/x", "../../nested/x", "..",
	} {
		for _, field := range []string{
			`overlays: main: prefix: "NAME/"`, `overlays: "NAME": {source: "./pack", files: "dir"}`,
		} {
			r.write(tree{"dotpack.cue": packDeclaration("commit", strings.Replace(field, "NAME", name, 1))})
			r.failsUnchanged("dotpack.cue:", "apply", "--force")
		}
	}
	r.write(tree{"dotpack.cue": packDeclaration("commit")})
	for target, reason := range map[string]string{
		"../outside": "leads out", ".git/hooks": ".git", "nested": "nested repository",
	} {
		r.write(tree{".claude@": target})
		r.failsUnchanged(reason, "apply", "--force")
		r.removeFiles(tree{".claude": ""})
	}
}
