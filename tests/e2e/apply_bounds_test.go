//go:build !windows

package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// withPlacesOutOfBounds returns a project, and paths in it that lead to a file which dotpack may not write.
// Each such file holds what the installed skill does, so that a ledger's hash fits it.
func withPlacesOutOfBounds(t *testing.T) (project, map[string]string) {
	p := withPack(t, "commit", oneResource("skill", "a", "v1"))
	p.git("init", "-q", "nested")
	_, skill := sourceOf("skill", "a", "v1")
	p.write(tree{
		"../outside/file": skill, ".git/hooks/file": skill, "nested/file": skill,
		"out@": "../outside", "link@": "../outside/file", "in-git@": ".git/hooks",
	})
	return p, map[string]string{
		"../outside/file": "plain relative", filepath.Join(p.Dir, "../outside/file"): "plain relative",
		".git/hooks/file": ".git", ".GIT/hooks/file": ".git", "$GIT_HOOKS/file": "$GIT_HOOKS", "in-git/file": ".git",
		"nested/file": "nested repository", "out/file": "leads out", "link": "leads out",
	}
}

// failsUnchanged requires an error that gives the reason, and no change in or around the project.
func (p project) failsUnchanged(reason string, args ...string) {
	p.t.Helper()
	around := func() tree { return p.at("..").tree("home", "project/.dotpack/local") }
	before := around()
	contains(p.t, p.Must(1, args...).Stderr, reason)
	same(p.t, around(), before)
}

func TestLedgerOutOfBoundsIsRefused(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const record = ".dotpack/ledger/skill.a.claims"
	p, places := withPlacesOutOfBounds(t)
	p.Must(0, "apply")
	honest := p.read(record)
	for path, reason := range places {
		p.write(tree{record: strings.Replace(honest, installedSkill("a"), path, 1)})
		p.failsUnchanged(reason, "apply", "--force")
		p.failsUnchanged(reason, "destroy", "--force")
	}
}

func TestSavedPlanOutOfBoundsIsRefused(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p, places := withPlacesOutOfBounds(t)
	p.Must(0, "apply")
	p.write(oneResource("skill", "a", "v2"))
	p.Must(0, "plan", "--out", planFile)
	honest := p.read(planFile)
	for path, reason := range places {
		p.write(tree{planFile: strings.ReplaceAll(honest, installedSkill("a"), path)})
		p.failsUnchanged(reason, "apply", planFile)
	}
	p.write(tree{planFile: honest[:len(honest)/2]})
	p.failsUnchanged("cut short", "apply", planFile)
}

func TestDeclarationOutOfBoundsIsRefused(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p, _ := withPlacesOutOfBounds(t)
	p.Must(0, "apply")
	p.Must(0, "destroy")
	for _, name := range []string{
		"../../../outside/x", filepath.Join(p.Dir, "../outside/x"), "../../.git/hooks/x", "../../nested/x", "..",
	} {
		for _, field := range []string{
			`overlays: main: prefix: "NAME/"`, `overlays: "NAME": {source: "./pack", files: "dir"}`,
		} {
			p.write(tree{"dotpack.cue": packDeclaration("commit", strings.Replace(field, "NAME", name, 1))})
			p.failsUnchanged("dotpack.cue:", "apply", "--force")
		}
	}
	p.write(tree{"dotpack.cue": packDeclaration("commit")})
	for target, reason := range map[string]string{
		"../outside": "leads out", ".git/hooks": ".git", "nested": "nested repository",
	} {
		p.write(tree{".claude@": target})
		p.failsUnchanged(reason, "apply", "--force")
		p.removeFiles(tree{".claude": ""})
	}
}
