package e2e

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// onTerminal runs dotpack on a new pseudo-terminal, on which an answer is already typed.
func onTerminal(t *testing.T, p project, answer string, args ...string) (screen string, code int) {
	t.Helper()
	return onTerminalOf(t, 0, p, answer, args...)
}

// onTerminalOf is onTerminal with so many columns. With 0, the terminal gives no size.
func onTerminalOf(t *testing.T, columns int, p project, answer string, args ...string) (screen string, code int) {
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
	must(t, unix.IoctlSetWinsize(int(terminal.Fd()), unix.TIOCSWINSZ, &unix.Winsize{Row: 24, Col: uint16(columns)}))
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

const wideCommand = "./check.sh --理由 '需要 🚀 检查' /a/path/that/is/longer/than/any/of/the/lines/on/a/narrow/terminal / end"

func wideProject(t *testing.T) project {
	t.Helper()
	p := newProject(t, tree{
		"dotpack.cue": `hosts: ["claude-code", "codex", "gemini-cli"]
overlays: kit: source: "./kit"
hooks: guard: {event: "PreToolUse", matcher: "Bash", command: "` + wideCommand + `"}
permissions: allow: ["Bash(npm run ` + strings.Repeat("测试", 600) + ` last)"]
`,
		"kit/rules/代码审查规则.md": "---\ndescription: " + strings.Repeat("审查", 70) + "\n---\n" +
			strings.Repeat("🚀", 70) + "\n",
		"kit/skills/a-skill-with-a-name-that-is-rather-long/SKILL.md": "---\ndescription: Looks.\n---\nLook.\n",
	})
	return p
}

func TestOutputFitsTheTerminal(t *testing.T) {
	t.Parallel()
	p := wideProject(t)
	shown := func(columns int, args ...string) string {
		screen, _ := onTerminalOf(t, columns, p, "", append(args, "--no-color")...)
		screen = regexp.MustCompile(`.*\r\x1b\[K|\r`).ReplaceAllString(screen, "") // the meter, on a slow machine
		for line := range strings.SplitSeq(screen, "\n") {
			if text.Width(line) > columns {
				t.Errorf("dotpack %s in %d columns: %s", strings.Join(args, " "), columns, line)
			}
		}
		return screen
	}
	for _, columns := range []int{40, 60, 80, 120} {
		plan := shown(columns, "plan", "--diff")
		contains(t, regexp.MustCompile(`\n *↪`).ReplaceAllString(plan, ""), "runs: "+wideCommand+"\n")
		contains(t, strings.Join(strings.Fields(plan), ""), "widens:+allowBash(npmrun"+strings.Repeat("测试", 600)+"last)")
	}
	// A pipe gets whole lines, and so does JSON on a terminal.
	contains(t, p.Must(0, "plan").Stdout, "runs: "+wideCommand+"\n")
	screen, _ := onTerminalOf(t, 40, p, "", "plan", "--format", "json")
	contains(t, screen, wideCommand)

	p.Must(0, "apply")
	for command, want := range map[string]string{
		"list -v": "代码审查规则", "why .claude": "guard", "history": "代码审查规则", "doctor -v": "codex", "hosts": "PERM",
		"hosts codex": "AGENTS.md", "add ./kit --list": "审…", "add --help": "--trust", "plan --nope": "unknown flag",
	} {
		contains(t, shown(40, strings.Fields(command)...), want)
	}
}
