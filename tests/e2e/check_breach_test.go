package e2e

import (
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestTheBreachOfALockIsToldFromThatOfAPolicy(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const ofLock, ofPolicy = "The locks are not respected: 1 breach.", "The policy is not met: 1 breach."
	p := underLocalPolicy(t, onlyWiki, tree{"acme/overlay.cue": namesPolicy + "locked: [\"rule/style\"]\n"})
	p.commit()
	p.Must(0, "check")
	declareMore(p, "overlays: acme: exclude: [\"rule/style\"]\n")
	p.git("add", "dotpack.cue")
	for _, command := range [][]string{
		{"check"}, {"check", "-q"}, {"apply"}, {"plan", "--detailed-exitcode"}, {"check", "--format", "markdown"},
		{"check", "--format", "github"}, {"git-hooks", "run", "pre-commit"}, {"git-hooks", "run", "pre-commit", "--fix"},
	} {
		out := p.Must(2, command...).Stdout
		contains(t, out, ofLock, "rule/style")
		lacks(t, out, ofPolicy, "in step")
	}
	contains(t, p.Must(0, "git-hooks", "run", "post-merge").Stdout, ofLock)
	same(t, p.Must(0, "git-hooks", "run", "post-commit").Output(), "")

	declareMore(p, strayServer)
	p.Must(0, "plan", "--out", "../next.plan")
	contains(t, p.Must(2, "apply", "../next.plan").Stdout, ofLock, ofPolicy)
	contains(t, p.Must(2, "check", "--format", "sarif").Stdout, `"ruleId": "lock-breach"`, `"ruleId": "policy-breach"`)
	type breach struct{ Resource, Rule string }
	result := decode[struct{ Breaches []breach }](t, p.Must(2, "check", "--format", "json").Stdout)
	same(t, result.Breaches, []breach{{"rule/style", "lock"}, {"mcp-server/db", "policy"}})
}

func TestAnUpdateShowsWhatTheNewPolicyRefuses(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	source := testenv.DirWith(t, policyOverlay(""))
	testenv.Commit(t, source)
	p := newProject(t, tree{"dotpack.cue": hostsField("claude-code") + strayServer})
	p.Must(0, "add", "file://"+source, "--name", "acme", "--apply")
	testenv.Write(t, source, tree{"policy.cue": onlyWiki})
	testenv.Commit(t, source)
	p.Must(0, "check")
	contains(t, p.Must(0, "update", "--dry-run").Stdout, "breach: acme:policy.cue:1")
	contains(t, p.Must(2, "update").Stdout, "breach: acme:policy.cue:1")
	p.Must(2, "check")
}

func TestAnEditedPinDoesNotBringBackAWeakerPolicy(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	source := testenv.DirWith(t, policyOverlay(""))
	lenient := testenv.Commit(t, source)
	testenv.Git(t, source, "tag", "v1")
	testenv.Write(t, source, tree{"policy.cue": onlyWiki})
	strict := testenv.Commit(t, source)
	testenv.Git(t, source, "tag", "v2")
	p := newProject(t, tree{"dotpack.cue": hostsField("claude-code")})
	p.Must(0, "add", "file://"+source, "--name", "acme", "--ref", "v2", "--apply")
	p.Must(0, "check")
	p.edit(".dotpack/ledger/overlay.acme.pin", strict, lenient)
	contains(t, p.Must(2, "check").Stdout, "breach: .dotpack/ledger/overlay.acme.pin")
}
