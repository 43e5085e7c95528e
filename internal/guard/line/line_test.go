package line_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/dotpack/dotpack/internal/guard/line"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const (
	withPowerShell = line.Sh | line.PowerShell
	onWindows      = line.PowerShell | line.Cmd
	everywhere     = line.Sh | onWindows

	input = `{"text":"é $HOME ` + "`id`" + `"}` + "\n"
)

func TestMain(m *testing.M) {
	testenv.SeedProperties("100")
	m.Run()
}

func running(command string) line.Line {
	return line.Line{
		Spec: line.Spec{Host: "heron", Event: "PreToolUse", Run: command}, Fallback: line.Fallback{Command: command},
	}
}

func saying(f line.Fallback) line.Line {
	return line.Line{Spec: line.Spec{Host: "heron", Event: "PreToolUse", Rules: "r.json"}, Fallback: f}
}

// A change to the fixture voids every approval that users gave, so it needs a new protocol number.
func TestTheTextIsAsStored(t *testing.T) {
	full := running(`"${CLAUDE_PROJECT_DIR}"/it's.sh 100% #>`)
	full.Matcher, full.If, full.Timeout, full.PluginRoot = "Bash|Edit", "Bash(git push *)", "1.5", "~/p"
	full.Required, full.User, full.Indirect, full.Subdir = true, true, true, "a b"
	skipped := saying(line.Fallback{Answer: `{"ok":true}`})
	skipped.Skip, skipped.Owner, skipped.Piped = "OTHER", "OWN", true
	var got strings.Builder
	for _, l := range []line.Line{
		running("node guard.js"), full, skipped, saying(line.Fallback{}),
		saying(line.Fallback{Message: line.Refusal, Refuses: true}), saying(line.Fallback{Message: line.Notice}),
	} {
		for _, shells := range []line.Shells{line.Sh, line.PowerShell, withPowerShell, onWindows, everywhere} {
			fmt.Fprintf(&got, "%s\n\n", l.Text(shells))
		}
	}
	if diff := cmp.Diff(testenv.ReadFile(t, "testdata", "v1.txt"), got.String()); diff != "" {
		t.Errorf("(-stored +got)\n%s", diff)
	}
}

func anyText() *rapid.Generator[string] {
	pieces := []string{"a", " ", "'", `"`, `\`, "\n", "%", "$", "#>", "<#", "`", "&", "|", "^", "-", "é", "@", " 2>", "+"}
	return rapid.Map(rapid.SliceOf(rapid.SampledFrom(pieces)), func(all []string) string { return strings.Join(all, "") })
}

func TestFindGivesTheCallBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		l := running(anyText().Draw(t, "command"))
		l.Matcher = anyText().Draw(t, "matcher")
		for _, shells := range []line.Shells{line.Sh, line.PowerShell, withPowerShell, onWindows, everywhere} {
			if spec, found := line.Find(l.Text(shells)); !found || spec != l.Spec {
				t.Fatalf("%s\ngives %+v", l.Text(shells), spec)
			}
		}
	})
	for _, other := range []string{"", "./guard.sh", "dotpack bridge 2 heron Stop", "dotpack bridge 1 heron Stop new"} {
		if _, found := line.Find(other); found {
			t.Errorf("%q counts as a call", other)
		}
	}
}

// This goes by cmd's rules, since cmd cannot be run here: each double quote opens or closes, and nothing escapes one.
func TestCmdAndPowerShellSeeNothingOfTheCommandForSh(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := running(";" + anyText().Draw(t, "command")).Text(everywhere)
		forSh, _, _ := strings.Cut(text, " >nul & dotpack")
		parts := strings.Split(forSh, `"`)
		for i := 0; i < len(parts); i += 2 {
			if strings.ContainsAny(parts[i], "&|<>^") {
				t.Fatalf("cmd acts on %q", parts[i])
			}
		}
		if len(parts)%2 == 0 || strings.ContainsAny(text, "%\n") || strings.Count(text, "#>") != 1 {
			t.Fatalf("a quote is open, or a shell's part ends early: %s", text)
		}
	})
}

type result struct {
	Stdout string
	Code   int
}

// These stand for dotpack. The first shows what it was given.
const (
	present  = "#!/bin/sh\necho \"$*\"; cat\n"
	released = "#!/bin/sh\necho 'unknown command' >&2; exit 1\n"
	absent   = ""
)

// start runs a script in a folder with guard, which prints its input and exits with its argument.
func start(t *testing.T, shell []string, script, dotpack string, env ...string) (result, string) {
	t.Helper()
	dir := testenv.Dir(t)
	for name, content := range map[string]string{"guard": "#!/bin/sh\ncat; exit $1\n", "dotpack": dotpack} {
		if content != absent {
			install(t, filepath.Join(dir, name), content)
		}
	}
	cmd := exec.CommandContext(t.Context(), shell[0], append(shell[1:], script)...)
	var stdout, stderr strings.Builder
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, strings.NewReader(input), &stdout, &stderr
	cmd.Env = append([]string{
		"PATH=" + dir + ":/usr/bin:/bin", "HOME=" + dir, "LANG=C.UTF-8",
		"POWERSHELL_TELEMETRY_OPTOUT=1", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1",
	}, env...)
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	return result{stdout.String(), cmd.ProcessState.ExitCode()}, stderr.String()
}

func install(t *testing.T, location, script string) {
	t.Helper()
	if err := os.WriteFile(location, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
}

type effect struct {
	name    string
	line    line.Line
	dotpack string
	want    result
	stderr  string
	env     []string
}

func effectsInEveryShell() []effect {
	refusal := line.Fallback{Answer: `{"deny":"it's"}`, Message: line.Refusal, Refuses: true}
	skipped := saying(refusal)
	skipped.Skip, skipped.Owner = "OTHER", "OWN"
	bridged := result{"bridge 1 heron PreToolUse run=guard+2\n" + input, 0}
	return []effect{
		{name: "bridged", line: running("guard 2"), dotpack: present, want: bridged},
		{name: "blocks without dotpack", line: running("guard 2"), want: result{input, 2}},
		{name: "blocks with the released one", line: running("guard 2"), dotpack: released, want: result{input, 2}},
		{name: "passes", line: running("guard 0"), want: result{input, 0}},
		{name: "a failure does not block", line: running("guard 1"), want: result{input, 0}},
		{name: "skipped", line: saying(line.Fallback{}), dotpack: released},
		{name: "refused", line: saying(refusal), want: result{refusal.Answer + "\n", 0}},
		{
			name: "refused with no answer", line: saying(line.Fallback{Message: line.Refusal, Refuses: true}),
			want: result{"", 2}, stderr: line.Refusal + "\n",
		},
		{name: "on another host", line: skipped, env: []string{"OTHER=1"}},
		{
			name: "started by another host", line: skipped, env: []string{"OTHER=1", "OWN=1"},
			want: result{refusal.Answer + "\n", 0},
		},
	}
}

func (e effect) check(t *testing.T, shell []string, script string) {
	t.Helper()
	if got, stderr := start(t, shell, script, e.dotpack, e.env...); got != e.want || stderr != e.stderr {
		t.Errorf("%s, in %s: got %+v and %q, want %+v\n%s", e.name, shell[0], got, stderr, e.want, script)
	}
}

func TestInSh(t *testing.T) {
	testenv.Unix(t)
	effects := effectsInEveryShell()
	for command, want := range map[string]result{
		"guard 2 # a comment":                   {input, 2},
		"echo one\necho two; exit 2":            {"one\ntwo\n", 2},
		"cat <<E\n#> 100% é\nE":                 {"#> 100% é\n", 0},
		`printf '%s|' "it's" '"$A"' "$A" \\ \$`: {`it's|"$A"|a b|\|$|`, 0},
		"echo late &":                           {"late\n", 0},
		"exec 2>/dev/null; no-such-program":     {"", 0},
	} {
		effects = append(effects, effect{name: command, line: running(command), want: want, env: []string{"A=a b"}})
	}
	for _, name := range []string{"sh", "bash"} {
		shell := []string{testenv.Program(t, name), "-c"}
		for _, e := range effects {
			for _, shells := range []line.Shells{line.Sh, withPowerShell, everywhere} {
				e.check(t, shell, e.line.Text(shells))
			}
			// As a host does that gives the input in the command's text.
			e.line.Piped = true
			e.check(t, shell, "exec </dev/null; "+e.line.Text(withPowerShell)+" <<'END'\n"+input+"END")
		}
	}
}

func TestNoHostFindsAVariableToReplace(t *testing.T) {
	for _, shells := range []line.Shells{line.Sh, withPowerShell, everywhere} {
		text := running(`$GEMINI_CWD/a "${HOME}"`).Text(shells)
		if strings.Contains(text, "$GEMINI_CWD") || strings.Contains(text, "${HOME}") {
			t.Error(text)
		}
	}
}

func TestInPowerShell(t *testing.T) {
	testenv.Unix(t)
	testenv.Slow(t)
	shell := []string{testenv.Program(t, "pwsh"), "-NoProfile", "-NonInteractive", "-Command"}
	effects := append(effectsInEveryShell(),
		effect{name: "a missing program", line: running("no-such-program")},
		effect{name: "a command for sh", line: running("guard 2 '#>' || \"\n")})
	for _, e := range effects {
		e.check(t, shell, e.line.Text(everywhere))
	}
	for _, e := range effects[:2] {
		for _, shells := range []line.Shells{line.PowerShell, withPowerShell, onWindows} {
			// The second part is what Gemini CLI adds.
			e.check(t, shell, e.line.Text(shells)+"; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }")
		}
		e.line.Piped = true
		e.want.Stdout = strings.Replace(e.want.Stdout, input, "piped\n", 1)
		e.check(t, shell, "'piped' | & { $input | "+e.line.Text(withPowerShell)+" }")
		e.check(t, shell, "'piped' | & "+e.line.Text(withPowerShell))
	}
}

func TestSkippedIsTheReverseOfSkipping(t *testing.T) {
	variables, command := line.Skipped(line.Skipping([]string{"A", "B"}, "OWN", "./guard.sh"), "OWN")
	if strings.Join(variables, " ") != "A B" || command != "./guard.sh" {
		t.Errorf("got %q and %q", variables, command)
	}
	other := line.Skipping([]string{"(./other.sh)"}, "OWN", "./guard.sh")
	if _, command = line.Skipped(other, "OWN"); command != other {
		t.Errorf("hides a command: %s", command)
	}
}
