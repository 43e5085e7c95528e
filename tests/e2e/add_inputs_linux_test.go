package e2e

import (
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestAddAsksForRequiredInputsOnATerminal(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := newProject(t, tree{"dotpack.cue": `hosts: ["claude-code"]` + "\n", "kit/overlay.cue": `inputs: {
	// Who owns it.
	team!:   =~"^[a-z]+$"
	port!:   int
	tracker: *"jira" | "linear"
}
mcp: tickets: command: "\(inputs.team)-\(inputs.port)"
`})
	screen, code := onTerminal(t, p, "", "add", "kit", "--yes")
	if code != 1 || !strings.Contains(screen, "--with team=") {
		t.Errorf("with --yes: exit code %d\n%s", code, screen)
	}
	screen, code = onTerminal(t, p, "\nPay\npay\n80", "add", "kit")
	contains(t, screen, "Who owns it.", `team (required): =~"^[a-z]+$"`, "team needs a value", "must be =~")
	if code != 0 || strings.Contains(screen, "tracker") {
		t.Errorf("exit code %d\n%s", code, screen)
	}
	contains(t, p.tree()["dotpack.cue"], `{team: "pay", port: 80}`)
}
