package e2e

import (
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestRecursiveApplyAsksOnce(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := monorepo(t)
	p.write(tree{
		"apps/a/o/setup*": "#!/bin/sh\necho first script\n", "apps/b/o/setup*": "#!/bin/sh\necho second script\n",
	})
	if screen, code := onTerminal(t, p, "n", "apply", "-r"); code != 1 || p.tree()[".claude/commands/go.md"] != "" {
		t.Errorf("declined: exit code %d\n%s", code, screen)
	}
	screen, code := onTerminal(t, p, "y", "apply", "-r")
	first := strings.Index(screen, "first script")
	if code != 0 || strings.Count(screen, "Go ahead?") != 1 || first < 0 ||
		strings.Index(screen, "second script") < first {
		t.Errorf("exit code %d\n%s", code, screen)
	}
	p.Must(0, "check", "-r")
}
