package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// canAnswers returns a line for each host: the decision, the enforcer, the rule and then the steps.
func canAnswers(t *testing.T, p *testenv.Project, args ...string) map[string]string {
	t.Helper()
	var report struct {
		Hosts map[string]struct {
			Decision, Rule, EnforcedBy string
			Steps                      []string
		}
	}
	out := p.Must(0, append([]string{"can", "--format", "json"}, args...)...).Stdout
	if err := json.Unmarshal([]byte(out), &report); err != nil || strings.Contains(out, "null") {
		t.Fatalf("%v\n%s", err, out)
	}
	lines := map[string]string{}
	for name, a := range report.Hosts {
		head := strings.TrimSpace(a.Decision + " " + a.EnforcedBy + " " + a.Rule)
		lines[name] = strings.Join(append([]string{head}, a.Steps...), "; ")
	}
	return lines
}

func TestCanGoesByTheFilesAsTheyStand(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := testenv.NewProject(t, testenv.Tree{"dotpack.cue": `hosts: ["claude-code", "codex", "pi"]
		permissions: deny: ["Bash(git push *)", "Read(./secrets/**)", "mcp__db__drop"]
		mcp: db: command: "db-mcp"`})
	path := "PATH=" + filepath.Dir(testenv.Program(t, "git"))
	p.Env = append(p.Env, path+string(os.PathListSeparator)+filepath.Dir(testenv.Binary(t)))
	want := func(call, claude, codex, pi string) {
		t.Helper()
		wanted := map[string]string{"claude-code": claude, "codex": codex, "pi": pi}
		if diff := cmp.Diff(wanted, canAnswers(t, p, call)); diff != "" {
			t.Errorf("%s:\n%s", call, diff)
		}
	}
	const push, aside = "Bash(git push origin main)", "Bash(git -C . push)"
	const byHost, byBridge = "deny host Bash(git push *)", "deny bridge Bash(git push *)"
	const trust, approve = "; start codex here and trust the project", "; start codex and approve each hook"

	want(push, "default", "default", "default")
	p.Must(2, "can", push, "--expect", "deny")
	p.Must(0, "apply", "--yes")
	p.Must(0, "can", push, "--expect", "deny")
	p.Must(2, "can", push, "--expect", "allow")
	want(push, byHost, byHost+trust, byBridge)
	want("Bash(git status)", "default", "default", "default")
	want("mcp__db__drop", "deny host mcp__db__drop", "deny host mcp__db__drop"+trust, "deny host")
	want("mcp__db__ping", "default", "default", "deny host")

	testenv.Write(t, p.Home, testenv.Tree{
		".codex/config.toml": fmt.Sprintf("[projects.%q]\ntrust_level = \"trusted\"\n", p.Dir),
	})
	want(aside, byBridge, byBridge+approve, byBridge)
	const secrets = " Read(./secrets/**)"
	want("Read(secrets/a)", "deny host"+secrets, "deny bridge"+secrets+approve, "deny bridge"+secrets)

	testenv.Write(t, p.Dir, testenv.Tree{
		".claude/settings.local.json": `{"disableAllHooks": true}`, ".codex/hooks.json": "{}",
		".codex/rules/dotpack.rules": "",
	})
	p.Env = append(p.Env, path)
	want(push, byHost, "default", byBridge+"; put dotpack on the PATH that the host starts with")
	text := p.Must(2, "can", aside, "--expect", "deny").Stdout
	if !strings.Contains(text, "disableAllHooks") || !strings.Contains(text, "2 of 3 hosts differ") {
		t.Errorf("the text does not say why:\n%s", text)
	}
	for line := range strings.SplitSeq(text, "\n") {
		if len(line) > 80 {
			t.Errorf("too long: %s", line)
		}
	}
}

func TestCanSeesTheUsersOwnRulesInEitherScope(t *testing.T) {
	t.Parallel()
	p := testenv.NewProject(t, testenv.Tree{"dotpack.cue": `hosts: ["claude-code"]`})
	testenv.Write(t, p.Home, testenv.Tree{".agents/dotpack.cue": `hosts: ["claude-code"]
		permissions: deny: ["Read(~/.ssh/**)"]`})
	p.Must(0, "apply", "--yes", "--scope", "user")
	for _, scope := range []string{"project", "user"} {
		got := canAnswers(t, p, "Bash(sh -c 'cat ~/.ssh/id')", "--scope", scope)["claude-code"]
		if !strings.HasPrefix(got, "deny bridge Read(~/.ssh/**)") {
			t.Errorf("in the %s scope: %s", scope, got)
		}
	}
}

func TestCanRefusesWhatIsNotOneCall(t *testing.T) {
	t.Parallel()
	p := testenv.NewProject(t, testenv.Tree{"dotpack.cue": `hosts: ["claude-code"]`})
	for call, fix := range map[string]string{
		"Bash(git push *)": "write the call in full", "Bash(ls": "close the bracket", "Read": "'Read(.env)'",
	} {
		if stderr := p.Must(1, "can", call).Stderr; !strings.Contains(stderr, fix) {
			t.Errorf("%s: %s", call, stderr)
		}
	}
	p.Must(1, "can", "Bash(ls)", "--expect", "denied")
}

// Each edit keeps a host from running the rule hook, which alone stops the call.
func TestCanSeesARuleHookThatIsEditedOrOff(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := testenv.NewProject(t, testenv.Tree{"dotpack.cue": `permissions: deny: ["Bash(git push *)"]
		hosts: ["claude-code", "codex", "copilot-cli", "gemini-cli", "opencode", "pi", "qwen-code"]`})
	p.Must(0, "apply", "--yes")
	const call = "Bash(git -C . push)"
	p.Must(0, "can", call, "--expect", "deny")
	read := func(name string) string {
		data, err := os.ReadFile(filepath.Join(p.Dir, name))
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	const claude, codex, gemini = ".claude/settings.json", ".codex/hooks.json", ".gemini/settings.json"
	const copilot, qwen = ".github/hooks/dotpack-rules.json", ".qwen/settings.json"
	const opencode, pi = ".opencode/plugins/dotpack-rules.js", ".pi/extensions/dotpack-rules.js"
	applied := testenv.Tree{}
	for _, name := range []string{claude, codex, gemini, copilot, qwen, opencode, pi} {
		applied[name] = read(name)
	}
	with := func(name, fields string) string {
		return strings.ReplaceAll(applied[name], `"type": "command"`, fields)
	}
	atTop := func(name, field string) string { return "{" + field + "," + applied[name][1:] }
	wantNone := func(files testenv.Tree) {
		t.Helper()
		testenv.Write(t, p.Dir, applied)
		testenv.Write(t, p.Dir, files)
		for host, answer := range canAnswers(t, p, call) {
			if answer != "default" {
				t.Errorf("%s: %s", host, answer)
			}
		}
	}
	wantNone(testenv.Tree{
		claude:   with(claude, `"type": "command", "if": "Bash(ls)"`),
		codex:    with(codex, `"type": "command", "async": true`),
		gemini:   with(gemini, `"type": "command", "timeout": 1`),
		copilot:  with(copilot, `"type": "command", "cwd": "/"`),
		qwen:     with(qwen, `"type": "prompt"`),
		opencode: applied[opencode] + "{",
		pi:       strings.Replace(applied[pi], `"event":"PreToolUse"`, `"event":"Stop"`, 1),
	})

	_, command, _ := strings.Cut(applied[gemini], `"command": `)
	command, _, _ = strings.Cut(command, "\n")
	testenv.Write(t, p.Home, testenv.Tree{".codex/config.toml": fmt.Sprintf("[hooks.state.%q]\nenabled = false\n",
		filepath.Join(p.Dir, codex)+":pre_tool_use:0:0")})
	wantNone(testenv.Tree{
		claude:                        atTop(claude, `"disableAllHooks": true`),
		".claude/settings.local.json": `{"disableAllHooks": false, "permissions": {"defaultMode": "no"}}`,
		gemini:                        atTop(gemini, `"hooksConfig": {"disabled": [`+command+`]}`),
		copilot:                       atTop(copilot, `"disableAllHooks": true`),
		qwen:                          atTop(qwen, `"disableAllHooks": true`),
		opencode:                      strings.Replace(applied[opencode], `"../../"`, `"../"`, 1),
		".pi/settings.json":           `{"extensions": ["-extensions/dotpack-rules.js"]}`,
	})
}

func TestCanDeniesNothingForAGapInAHostsDefinition(t *testing.T) {
	t.Parallel()
	p := testenv.NewProject(t, testenv.Tree{
		"dotpack.cue":             `hosts: ["heron", "pi"]`,
		".agents/hosts/heron.cue": "version: 1\nmemory: project: \"AGENTS.md\"\n",
	})
	want := map[string]string{"heron": "default", "pi": "deny host"}
	if diff := cmp.Diff(want, canAnswers(t, p, "mcp__db__drop")); diff != "" {
		t.Error(diff)
	}
}

func TestNoSecretOrFileOutsideTheProjectIsQuoted(t *testing.T) {
	t.Parallel()
	p := testenv.NewProject(t, testenv.Tree{
		"dotpack.cue":            `hosts: ["claude-code", "codex"]`,
		".codex/rules/own.rules": `prefix_rule(["psql", "postgres://u:private1@h/db"], "forbidden")`,
		".claude/keep":           "",
	})
	testenv.Write(t, p.Home, testenv.Tree{
		"notes":      "private2 words\nprefix_rule([\"rm\", [\"x\", \"private3\"]], \"forbidden\")\n",
		"notes.json": `{"note": "private4", "permissions": {"deny": ["Bash(rm *)", "private5("]}}`,
	})
	for link, target := range map[string]string{".codex/rules/a.rules": "notes", ".claude/settings.json": "notes.json"} {
		if err := os.Symlink(filepath.Join(p.Home, target), filepath.Join(p.Dir, link)); err != nil {
			t.Skip(err)
		}
	}
	var out string
	for _, args := range [][]string{
		{"can", "Bash(psql postgres://u:private1@h/db)"}, {"can", "Bash(rm x)"}, {"list", "--unmanaged"}, {"doctor"},
	} {
		result := p.Run(args...)
		out += result.Stdout + result.Stderr
	}
	if regexp.MustCompile(`private\d`).MatchString(out) || !strings.Contains(out, "Bash(psql") {
		t.Error(out)
	}
	p.Must(0, "can", "Bash(rm x)", "--expect", "deny") // the hosts do follow the links
}

func TestAPhraseHoldsWithOtherWordsBetween(t *testing.T) {
	t.Parallel()
	p := newProject(t, tree{"dotpack.cue": hostsField("factory-droid") + `bridge: "off"
permissions: deny: ["Bash(git push *)"]`})
	p.Must(0, "apply")
	p.Must(0, "can", "Bash(git -C . push)", "--expect", "deny")
	p.Must(2, "can", "Bash(git -C . pull)", "--expect", "deny")
}

// Only the bridge's table says how this host spells a server's tool.
func TestCanSeesTheBridgeDenyAWholeServer(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	testenv.Write(t, p.Home, tree{".agents/dotpack.cue": hostsField("hermes") + `permissions: deny: ["mcp__mail"]`})
	p.Must(0, "apply", "--scope", "user")
	p.Must(0, "can", "mcp__mail__send", "--scope", "user", "--expect", "deny")
	p.Must(2, "can", "mcp__wiki__find", "--scope", "user", "--expect", "deny")
}
