package e2e

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// onTerminal runs dotpack on a new pseudo-terminal, on which an answer is already typed.
func onTerminal(t *testing.T, p project, answer string, args ...string) (screen string, code int) {
	t.Helper()
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		testenv.Missing(t, "no pseudo-terminals")
	}
	defer keyboard.Close()
	must(t, unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(keyboard.Fd()), unix.TIOCGPTN)
	must(t, err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	must(t, err)
	cmd := p.command(args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = terminal, terminal, terminal
	must(t, cmd.Start())
	must(t, terminal.Close())
	_, err = keyboard.WriteString(answer + "\n\x04\x04") // any further question meets the end of input
	must(t, err)
	shown, _ := io.ReadAll(keyboard) // it ends in an error once the program has gone
	_ = cmd.Wait()
	return string(shown), cmd.ProcessState.ExitCode()
}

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
