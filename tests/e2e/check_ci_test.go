package e2e

import (
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func readYAML[T any](t *testing.T, name string) (decoded T) {
	t.Helper()
	must(t, yaml.Unmarshal([]byte(testenv.ReadFile(t, testenv.ModuleDir(), name)), &decoded))
	return decoded
}

// ciExample returns examples/ci, applied in dir.
func ciExample(t *testing.T, dir string) project {
	t.Helper()
	testenv.Program(t, "bash")
	p := newProject(t)
	for _, name := range []string{"dotpack.cue", "overlay/rules/tests.md"} {
		p.at(dir).write(tree{name: testenv.ReadFile(t, testenv.ModuleDir(), "examples/ci", name)})
	}
	p.Must(0, "apply", "-r")
	return p
}

func TestGitLabJob(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	jobs := readYAML[map[string]struct{ Script []string }](t, "examples/ci/gitlab-ci.yml")
	script := strings.Join(jobs["dotpack"].Script, "\n")
	p := ciExample(t, ".")
	for _, want := range []struct {
		code   int
		report string
	}{{0, "Everything is in step"}, {2, "rule/tests: source changed"}} {
		if got := p.Exec("bash", "-ec", script); got.Code != want.code {
			t.Errorf("%+v, want exit code %d", got, want.code)
		}
		contains(t, p.read("dotpack.md"), want.report)
		p.write(tree{"overlay/rules/tests.md": "Changed.\n"})
	}
}

type githubAction struct {
	Inputs map[string]struct{ Default string }
	Runs   struct {
		Steps []struct {
			ID, Run string
			Env     map[string]string
		}
	}
}

// runAction runs the action's check as a runner would, and returns its log, summary and outputs.
func runAction(t *testing.T, p project, code int, with map[string]string) string {
	t.Helper()
	a, temp := readYAML[githubAction](t, "action.yml"), testenv.Dir(t)
	p.Env = []string{
		"RUNNER_TEMP=" + temp, "GITHUB_STEP_SUMMARY=" + temp + "/summary", "GITHUB_OUTPUT=" + temp + "/output",
	}
	var got testenv.Result
	for _, step := range a.Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			t.Errorf("step %s puts an expression into its script", step.ID)
		}
		for variable, expression := range step.Env {
			input := strings.TrimSuffix(strings.TrimPrefix(expression, "${{ inputs."), " }}")
			given, isGiven := with[input]
			if !isGiven {
				given = a.Inputs[input].Default
			}
			p.Env = append(p.Env, variable+"="+given)
		}
		if step.ID == "check" {
			got = p.Exec("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)
		}
	}
	if got.Code != code {
		t.Fatalf("%+v, want exit code %d", got, code)
	}
	return got.Stdout + testenv.ReadFile(t, temp, "summary") + testenv.ReadFile(t, temp, "output")
}

func TestAction(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := ciExample(t, "my app")
	contains(t, runAction(t, p, 0, map[string]string{"recursive": "true"}), "### dotpack check", "exit-code=0")
	contains(t, runAction(t, p, 1, nil), "::error", "exit-code=1")
	p.write(tree{"my app/overlay/rules/tests.md": "Changed.\n", "my app/$(false) policy.cue": `resources: "rule/x"!: _`})
	contains(t, runAction(t, p, 2, map[string]string{
		"working-directory": "my app", "policy": "$(false) policy.cue", "sarif-file": "out.sarif",
	}),
		"::error file=my app/AGENTS.md", "requires rule/x", "exit-code=2")
	contains(t, p.read("my app/out.sarif"), `"policy-breach"`)
}

func TestWorkflowPassesActionlint(t *testing.T) {
	t.Parallel()
	linter := testenv.Program(t, "actionlint")
	p := newProject(t, tree{
		".github/workflows/dotpack.yml": testenv.ReadFile(t, testenv.ModuleDir(), "examples/ci/github-workflow.yml"),
		"tools/dotpack/action.yml":      testenv.ReadFile(t, testenv.ModuleDir(), "action.yml"),
	})
	if got := p.Exec(linter); got.Code != 0 {
		t.Errorf("%+v", got)
	}
}
