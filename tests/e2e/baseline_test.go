package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const releaseSkill = ".claude/skills/release/SKILL.md"

// baselineExample returns the sources of one folder of examples/baseline.
func baselineExample(t *testing.T, folder string) tree {
	t.Helper()
	dir := filepath.Join(testenv.ModuleDir(), "examples/baseline", folder)
	if folder == "acme" {
		return testenv.Read(t, dir)
	}
	return tree{"dotpack.cue": testenv.ReadFile(t, dir, "dotpack.cue")} // not what someone's apply has written
}

// fleet is a published baseline, and a folder of clones that take it.
type fleet struct {
	project
	baseline project
}

func newFleet(t *testing.T) fleet {
	t.Helper()
	f := fleet{project: newProject(t).in(testenv.Dir(t))}
	url, _ := gitSource(t, baselineExample(t, "acme"))
	f.baseline = f.in(strings.TrimPrefix(url, "file://"))
	f.baseline.git("tag", "v1.0.0")
	f.git("config", "--global", "url."+url+".insteadOf", "https://github.com/acme/baseline.git")
	return f
}

// join commits a repository that has one of the example's declarations, with the published baseline as its source.
func (f fleet) join(name, example string, edits ...string) project {
	f.t.Helper()
	p := f.at(name)
	p.write(baselineExample(f.t, example))
	p.edit("dotpack.cue", append(edits, `source: "../acme"`, "source: \"github:acme/baseline\"\nref: \"^1\"")...)
	p.git("init", "-q")
	p.Must(0, "apply")
	p.commit()
	return p
}

func (f fleet) release(tag string) {
	f.t.Helper()
	f.baseline.edit("skills/release/SKILL.md", "2. Tag the commit.", "2. Tag the commit.\n3. Publish the checksums.")
	f.baseline.edit("overlay.cue", `deny: [`, `deny: ["Read(./.env)", `)
	f.baseline.edit("guard.sh", "--production", "--prod")
	f.baseline.commitAs("Platform", "2026-04-01", "Publish checksums, and guard secrets")
	f.baseline.git("tag", tag)
}

// behind returns the repositories for which the source has a newer version.
func (f fleet) behind() (names []string) {
	f.t.Helper()
	type outdated struct {
		Overlays []struct{ Project, State string }
	}
	for _, row := range decode[outdated](f.t, f.Must(0, "outdated", "-r", "--format", "json").Stdout).Overlays {
		if row.State != "current" {
			names = append(names, row.Project)
		}
	}
	return names
}

func TestBaselineIsRolledOutUpdatedAndRolledBack(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	f := newFleet(t)
	payments, storefront := f.join("payments", "payments"), f.join("storefront", "storefront")
	search := f.join("search", "storefront", `{team: "storefront", tracker: "linear"}`, `team: "search"`)
	contains(t, payments.read(releaseSkill), "team payments has no open blocker in jira", "Ask the on-call")
	contains(t, storefront.read(releaseSkill), "team storefront has no open blocker in linear")
	lacks(t, storefront.read(releaseSkill), "Ask the on-call")
	contains(t, search.read(".mcp.json"), `"jira-mcp"`, `"search"`)
	contains(t, storefront.read(".gemini/settings.json"), `"linear-mcp"`, `"storefront"`)
	contains(t, f.Must(0, "check", "-r").Stdout, "3 projects: 3 in step")
	contains(t, payments.Must(0, "why", "skill/release").Stdout, "patched")
	lacks(t, search.Must(0, "why", "skill/release").Stdout, "patched", "locked")
	containsWords(t, search.Must(0, "why", "hook/guard").Stdout, "locked by acme")
	same(t, f.behind(), nil)

	f.release("v2.0.0")
	same(t, f.behind(), []string{"payments", "search", "storefront"})
	f.Must(2, "outdated", "-r", "--exit-code")
	f.Must(0, "check", "-r")
	atV1 := search.tree(".dotpack/local")
	for _, p := range []project{payments, storefront, search} {
		p.Must(2, "can", "Read(.env)", "--expect", "deny")
		p.Must(0, "update", "acme", "--ref", "^2")
		for _, format := range []string{"text", "markdown"} {
			contains(t, p.Must(0, "diff", "HEAD", "--format", format).Stdout,
				"v1.0.0", "v2.0.0", "Publish checksums, and guard secrets", "skill/release", "Read(./.env)", "guard.sh")
		}
		p.Must(0, "can", "Read(.env)", "--expect", "deny")
		p.commit()
	}
	containsWords(t, payments.read(releaseSkill), "3. Publish the checksums. Ask the on-call")
	same(t, f.behind(), nil)

	search.git("revert", "--no-edit", "HEAD")
	same(t, search.tree(".dotpack/local"), atV1)
	same(t, f.behind(), []string{"search"})
	storefront.Must(0, "revert")
	lacks(t, storefront.read(releaseSkill), "checksums")
	same(t, f.behind(), []string{"search", "storefront"})
	contains(t, f.Must(0, "check", "-r").Stdout, "3 projects: 3 in step")
}

func TestBaselineExampleRunsWhereItIs(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := newProject(t, tree{".gitignore": testenv.ReadFile(t, testenv.ModuleDir(), "examples/.gitignore")})
	for _, folder := range []string{"acme", "payments", "storefront"} {
		p.at("baseline/" + folder).write(baselineExample(t, folder))
	}
	p.commit()
	p.Must(0, "apply", "-r")
	p.Must(0, "check", "-r")
	same(t, strings.TrimSpace(p.git("status", "--porcelain")), "")

	payments := p.at("baseline/payments")
	type settings struct {
		Hooks struct {
			PreToolUse []struct{ Hooks []struct{ Command string } }
		}
	}
	guard := decode[settings](t, payments.read(".claude/settings.json")).Hooks.PreToolUse[0].Hooks[0].Command
	payments.Env = []string{"CLAUDE_PROJECT_DIR=" + payments.Dir, "GUARD=" + guard}
	call := func(command string) testenv.Result {
		return payments.Exec("sh", "-c", `echo '{"tool_input": {"command": "`+command+`"}}' | sh -c "$GUARD"`)
	}
	same(t, call("make deploy ARGS=--staging").Code, 0)
	refused := call("make deploy ARGS=--production")
	same(t, refused.Code, 2)
	contains(t, refused.Stderr, "the team payments")

	payments.write(tree{"dotpack.cue": payments.read("dotpack.cue") + `mcp: docs: url: "https://docs.acme.test/mcp"`})
	payments.Must(0, "apply")
	payments.edit("dotpack.cue", "docs.acme.test", "docs.example.test")
	contains(t, payments.Must(2, "apply").Output(), "mcp-server/docs", "policy.cue")

	storefront := p.at("baseline/storefront")
	storefront.edit("dotpack.cue", "with:", "exclude: [\"skill/*\"]\nwith:")
	storefront.Must(0, "apply")
	containsWords(t, storefront.Must(0, "why", "skill/release").Stdout, "skill/release excluded")
}

// mockGH notes its calls, and knows of an open pull request once one was created.
const mockGH = `#!/bin/sh
echo "$1 $2 $3" >>"$HOME/gh.log"
for last; do :; done
case "$1 $2" in
"pr list") [ ! -f "$HOME/body.md" ] || echo 7 ;;
"pr create" | "pr edit") cp "$last" "$HOME/body.md" ;;
esac
`

func TestScheduledWorkflowOpensThePullRequest(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	testenv.Unix(t)
	testenv.Program(t, "bash")
	type step struct {
		ID, Run string
		Env     map[string]string
	}
	workflow := readYAML[struct {
		Jobs map[string]struct{ Steps []step }
	}](t, "examples/ci/github-update.yml")
	steps := workflow.Jobs["update"].Steps
	update := steps[len(steps)-1]
	f := newFleet(t)
	origin, home := f.join("payments", "payments"), f.home()
	home.write(tree{"bin/gh*": mockGH})
	run := func(name string) {
		runner := origin.clone(name)
		runner.Env = []string{"RUNNER_TEMP=" + testenv.Dir(t)}
		for variable, value := range update.Env {
			runner.Env = append(runner.Env, variable+"="+value)
		}
		runner.mustExec("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", "PATH=$HOME/bin:$PATH\n"+update.Run)
	}
	run("nothing-new")
	lacks(t, home.read("gh.log"), "pr ")
	lacks(t, origin.git("branch"), "dotpack/update")

	f.release("v1.1.0")
	run("first")
	contains(t, home.read("gh.log"), "pr create")
	contains(t, home.read("body.md"), "v1.1.0", "skill/release", "Read(./.env)")
	run("second")
	contains(t, home.read("gh.log"), "pr edit 7")
	same(t, strings.Count(home.read("gh.log"), "pr create"), 1)

	origin.git("merge", "--quiet", "dotpack/update")
	origin.Must(0, "check")
	contains(t, origin.read(releaseSkill), "Publish the checksums")
}

func TestScheduledWorkflowPassesActionlint(t *testing.T) {
	t.Parallel()
	linter := testenv.Program(t, "actionlint")
	newProject(t, tree{
		".github/workflows/update.yml": testenv.ReadFile(t, testenv.ModuleDir(), "examples/ci/github-update.yml"),
	}).mustExec(linter)
}
