//go:build realhosts

package realhost_test

import (
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/realhost"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// The other tests want each thing once, which proves little unless the harness can see it twice.
func TestHarnessSeesWhatComesTwice(t *testing.T) {
	t.Parallel()
	hook := `{"version": 1, "hooks": {"agentStop": [{"type": "command", "bash": "canary hook own"}]}}`
	result := realhost.Named(t, "copilot-cli").In(t, testenv.NewProject(t, testenv.Tree{
		"AGENTS.md": ownMemory, "CLAUDE.md": "Again: " + ownMemory,
		".github/hooks/own.json": hook, ".claude/settings.json": "{" + ownHook("Stop") + "}",
	})).Approve().Prompt("hello").Want("OWN_MEMORY", 2)
	if fired := result.Fired("own"); len(fired) != 2 {
		t.Errorf("the hook fired %d times, want 2", len(fired))
	}
}

func TestHarnessApprovalIsTiedToContent(t *testing.T) {
	t.Parallel()
	project := testenv.NewProject(t, testenv.Tree{".codex/hooks.json": "{" + ownHook("PreToolUse") + "}"})
	runner := realhost.Named(t, "codex").In(t, project).Approve()
	testenv.Write(t, project.Dir, testenv.Tree{".codex/hooks.json": "{" + ownHook("PostToolUse") + "}"})
	if hooks := runner.Shell().Hooks; len(hooks) > 0 {
		t.Errorf("an edited hook fired before approval: %+v", hooks)
	}
	runner.Approve().Shell().Hook("own")
}
