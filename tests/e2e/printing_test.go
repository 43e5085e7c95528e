package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// outputByCommand returns all that the commands which look print, by command.
func outputByCommand(p project, more ...string) map[string]string {
	all := map[string]string{}
	for _, command := range append(more, "plan --diff -v", "check", "check --format github", "check --format markdown",
		"check --format sarif",
		"check --format json", "list -v", "list --unmanaged", "list --format json", "doctor -v", "import --dry-run -v",
		"apply -v", "why .mcp.json") {
		result := p.Run(strings.Fields(command)...)
		all[command] = result.Output()
	}
	return all
}

func TestNoTextOfASourceBecomesAWorkflowCommand(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const text = `x\n::notice::CANARY\n  ::notice::CANARY ##[error]CANARY \u001b[2J`
	p := newProject(t, tree{
		"dotpack.cue":              "hosts: [\"codex\"]\noverlays: o: source: \"./o\"\nagents: a: spec: \"./a.yaml\"\n",
		"a.yaml":                   `system: "` + text + `"`,
		"o/mcp-servers/a.mcp.json": `{"a": {"command": "` + text + `", "` + text + `": 1}}`,
		"o/memory/m.md":            "Text.\n",
		"AGENTS.md":                "::notice::CANARY\n",
	})
	obeyed := regexp.MustCompile(`(?m)^\s*::notice|##\[|\x1b`)
	seen := 0
	for command, output := range outputByCommand(p, "agent show a") {
		seen += strings.Count(output, "CANARY")
		if obeyed.MatchString(output) {
			t.Errorf("%s:\n%s", command, output)
		}
	}
	if seen == 0 {
		t.Error("the text was never printed")
	}
}

func TestNoPasswordOfAConnectionIsPrinted(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const dsn, login = "Server=shown;Uid=me;Pwd=CANARY;", "root:CANARY@tcp(db)/x"
	p := newProject(t, tree{
		".mcp.json": "{\"mcpServers\": {\n\"db\": {\"command\": \"x\", \"args\": [\"" + dsn +
			"\"], \"env\": {\"PWD\": \"/srv/app2\"}}\n}}\n",
		"dotpack.cue": fmt.Sprintf("hosts: [\"claude-code\"]\nmcp: w: {command: \"w\", args: [%q, %q]}\n"+
			"hooks: h: {event: \"Stop\", command: %q}\nagents: a: spec: \"./a.yaml\"\n",
			dsn, login, "./missing.sh '"+dsn+"'"),
		"a.yaml": "system: Use " + dsn,
	})
	all := outputByCommand(p, "agent show a")
	contains(t, all["plan --diff -v"], "Server=shown;Uid=me;Pwd=********;", "/srv/app2")
	p.Must(0, "check")
	p.write(tree{"dotpack.cue": "hosts: [\"codex\"]\nlossy: \"" + dsn + "\"\ndisable: [\"" + login + "\"]\n"})
	refused := outputByCommand(p)
	// The excerpt of a long line ends in the middle of the value.
	long := "root:CANARY" + strings.Repeat("4f9a7", 10) + "@tcp(db)/" + strings.Repeat("x", 200)
	p.write(tree{"dotpack.cue": "hosts: [\"codex\"]\ndisable: [\"" + long + "\"]\n"})
	for _, outputs := range []map[string]string{all, refused, {"a long line": p.Run("check").Output()}} {
		for command, output := range outputs {
			if strings.Contains(output, "CANARY") {
				t.Errorf("%s:\n%s", command, output)
			}
		}
	}
}

// everyOutput returns all that the commands which look at a project print, in each of their formats.
func everyOutput(t *testing.T, p project, why ...string) string {
	t.Helper()
	commands := [][]string{{"plan"}, {"plan", "-v", "--diff"}, {"plan", "-r"}, {"check"}, {"list", "--unmanaged"}}
	for _, query := range why {
		commands = append(commands, []string{"why", "-v", query}, []string{"why", query})
	}
	var all strings.Builder
	run := func(args ...string) {
		result := p.Run(args...)
		if result.Code == 1 {
			t.Errorf("%q failed: %s", args, result.Stderr)
		}
		all.WriteString(result.Output())
	}
	for _, command := range commands {
		run(command...)
		run(append(command, "--format", "json")...)
	}
	for _, format := range []string{"github", "markdown", "sarif"} {
		run("check", "--format", format)
	}
	return all.String()
}

func TestNoControlCodeReachesTheTerminal(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	testenv.Unix(t)
	const raw, escaped = "\x1b[2J\a\u009b\u202e\rx", `\u001b[2J\u0007\u009b\u202e\rx`
	p := newProject(t, tree{
		"dotpack.cue": localOverlay + `mcp: wiki: {command: "w` + escaped + `", args: ["` + escaped + `"]}
hooks: h: {event: "Stop", command: "echo ` + escaped + `\n::error::forged"}
`,
		"o/overlay.toml":                       `description = "` + escaped + `"`,
		"o/skills/a/SKILL.md":                  "---\nname: a\ndescription: \"" + escaped + "\"\n---\n" + raw + "\n",
		"o/agents/b.md":                        "---\ndescription: B.\n\"f" + escaped + "\\n::error::forged\": 1\n---\nB.\n",
		".claude/agents/n" + raw + ".md":       "Mine.\n",
		".claude/agents/n\n::error::forged.md": "Mine.\n",
		".mcp.json":                            `{"mcpServers": {"s` + escaped + `": {"command": "` + escaped + `"}}}`,
		"sub\u009b\u202e\x1b/dotpack.cue":      twoHosts,
	})
	out := everyOutput(t, p, ".", "skill/a") + fmt.Sprint(p.Must(1, "why", raw), p.Must(0, "apply", "-r"))
	p.write(tree{"o/skills/a/f" + raw: "\u202e\n", "o/rules/r" + raw + ".md": "R.\n"})
	for _, args := range [][]string{
		{"plan", "--diff"}, {"list"}, {"check", "--format", "github"}, {"check", "--format", "markdown"}, {"apply"},
	} {
		out += fmt.Sprint(p.Run(args...))
	}
	containsWords(t, out, "<U+001B>[2J")
	for line := range strings.Lines(out) {
		if strings.HasPrefix(line, "::error::forged") || strings.ContainsFunc(line, func(r rune) bool {
			return r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Cf)
		}) {
			t.Errorf("printed %q", line)
		}
	}
}
