//go:build realhosts

package realhost_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/realhost"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestASpecSendsItsPromptAndThenItsModesLines(t *testing.T) {
	t.Parallel()
	project := newProject(t, testenv.Tree{
		"dotpack.cue":                      hostsField("claude-code") + "agents: planner: {}\n",
		".agents/agents/planner/spec.yaml": "description: Plans\nsystem: CANARY_SYSTEM is your name.\nmode: plan\n",
	})
	apply(t, project)
	result := realhost.Named(t, "claude-code").In(t, project).Subagent("planner")
	result.Want("CANARY_SYSTEM is your name.\n\n"+linesOf(project, "plan"), 1).Want(linesOf(project, "agent"), 0)
}

func TestLivePromptsFollowPlanMode(t *testing.T) {
	t.Parallel()
	project := newProject(t, testenv.Tree{"dotpack.cue": hostsField("claude-code") + "prompts: live: true\n"})
	agent, plan := linesOf(project, "agent"), linesOf(project, "plan")
	runner := realhost.Named(t, "claude-code").In(t, project).OnPath(testenv.Binary(t))
	before := systemPrompt(t, runner.Prompt("hello").Want(agent, 0))

	apply(t, project)
	runner.Plan("hello").Want(plan, 1).Want(agent, 0)
	after := systemPrompt(t, runner.Prompt("hello").Want(agent, 1).Want(plan, 0))
	if len(before) == 0 || !slices.Equal(before, after) {
		t.Errorf("the system prompt went from\n%s\nto\n%s", before, after)
	}
}

func linesOf(project *testenv.Project, mode string) string {
	return strings.TrimSpace(project.Must(0, "prompt", "--mode", mode).Stdout)
}

func systemPrompt(t *testing.T, result *realhost.Result) []struct{ Text string } {
	t.Helper()
	var body struct{ System []struct{ Text string } }
	if err := json.Unmarshal(result.Requests[len(result.Requests)-1].Body, &body); err != nil {
		t.Fatal(err)
	}
	return body.System
}
